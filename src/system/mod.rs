//! The only door to files, memory maps, locks and the machine's limits.

#[cfg(unix)]
mod bus_error;
mod host;
mod identity;
mod limits;
mod lock;
mod memory;
mod outputs;
mod paced;
mod read;
mod scratch;
mod tables;
#[cfg(feature = "cli")]
mod vectors;

pub(crate) use identity::FileId;
pub(crate) use limits::{disk_taken, free_disk, free_memory, is_same_disk};
pub(crate) use lock::Lock;
pub(crate) use memory::{transposition_table, zeroed_pages};
pub(crate) use outputs::{
    Kind, Output, Outputs, remove_unfinished, write_atomically, write_stored,
};
pub(crate) use read::map;
pub(crate) use scratch::ScratchFile;
pub use tables::default_directory;
pub(crate) use tables::{build_command, open_layer, open_tables, write_layer};
#[cfg(feature = "cli")]
pub(crate) use vectors::vectorised;
