//! The only door to files, memory maps, locks and the machine's limits.

#[cfg(unix)]
mod bus_error;
mod host;
mod identity;
mod limits;
mod lock;
mod memory;
mod read;
mod tables;
mod write;

pub(crate) use identity::FileId;
pub(crate) use limits::{free_disk, free_memory};
pub(crate) use lock::Lock;
pub(crate) use memory::{transposition_table, zeroed_pages};
pub(crate) use read::map;
pub use tables::default_directory;
pub(crate) use tables::{build_command, open_layer, open_tables, write_layer};
pub(crate) use write::{remove_unfinished, write_atomically, write_stored};
