//! The only door to files, memory maps, locks and the machine's limits.

#[cfg(unix)]
mod bus_error;
mod host;
mod identity;
mod limits;
mod lock;
mod mapped;
mod memory;
mod outputs;
mod paced;
mod proofs;
mod scratch;
mod tables;
#[cfg(feature = "cli")]
mod vectors;

pub(crate) use identity::FileId;
pub(crate) use limits::{disk_taken, free_disk, free_memory, is_same_disk};
pub(crate) use lock::Lock;
pub(crate) use mapped::map;
pub(crate) use memory::{transposition_table, zeroed_pages};
pub use outputs::write_games;
pub(crate) use outputs::{
    Kind, Output, Outputs, remove_unfinished, write_atomically, write_stored,
};
pub(crate) use proofs::Journal;
pub(crate) use scratch::ScratchFile;
pub use tables::default_directory;
pub(crate) use tables::{build_command, open_layer, open_tables, write_layer};
#[cfg(feature = "cli")]
pub(crate) use vectors::vectorised;
