//! The opening book: a graph of positions with values for their moves. books/README.md describes it.

mod browse;
mod calibration;
mod entry;
mod file;
mod openings;
mod outlook;
mod packed;
mod preference;
mod repertoire;

pub use browse::{BookMove, BookPage};
pub(crate) use calibration::calibrated;
pub(crate) use entry::Entry;
pub use file::{Book, BookError};
pub(crate) use openings::TooFewOpenings;
pub(crate) use outlook::Outlook;
pub(crate) use repertoire::Repertoire;
