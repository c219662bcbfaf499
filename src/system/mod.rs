//! The only door to files, memory maps, locks and the machine's limits.

#[cfg(unix)]
mod bus_error;
mod folders;
mod host;
mod identity;
mod lock;
mod machine;
mod mapped;
mod outputs;
mod paced;
mod proofs;
mod puzzles;
mod scratch;
mod tables;

pub use folders::game_files;
pub(crate) use folders::{file_or_folder, files_in};
pub(crate) use identity::FileId;
pub(crate) use lock::Lock;
pub(crate) use machine::{
    disk_taken, free_disk, free_memory, is_same_disk, resized_pages, transposition_table,
    zeroed_pages,
};
#[cfg(feature = "cli")]
pub(crate) use machine::{for_each_in_eights, vectorised};
pub(crate) use mapped::map;
pub use outputs::write_games;
pub(crate) use outputs::{Kind, Output, Outputs, remove_unfinished, write_stored};
pub(crate) use proofs::Journal;
pub use puzzles::write_puzzles;
pub(crate) use scratch::ScratchFile;
pub use tables::default_directory;
pub(crate) use tables::{build_command, open_layer, open_tables, write_layer};
