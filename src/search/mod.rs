//! Parallel alpha-beta search. It reads no input and prints nothing: it reports through a callback.

mod clock;
mod control;
mod info;
mod limits;
mod node;
mod ordering;
mod path;
mod report;
mod root;
mod score;
mod table;
mod threads;
mod units;
mod worker;

pub use control::Control;
pub use info::Info;
pub use limits::{Clock, Limits};
pub use table::exercise::TableExercise;
pub(crate) use table::{OutOfMemory, Table};
pub(crate) use threads::{Search, Tuning};
