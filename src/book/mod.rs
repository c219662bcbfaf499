//! The opening book: a graph of positions with values for their moves. books/README.md describes it.

mod browse;
mod entry;
mod file;
mod old_formats;
mod record;

pub(crate) use browse::reachable;
pub use browse::{BookMove, BookPage};
pub(crate) use entry::{Entry, bounded, just_below};
pub use file::Book;
pub(crate) use record::{Effort, Tally};
