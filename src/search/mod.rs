//! Parallel alpha-beta search. It reads no input and prints nothing: it reports through a callback.

mod busy;
mod clock;
mod control;
mod info;
mod limits;
mod node;
mod ordering;
mod params;
mod path;
mod report;
mod root;
mod score;
mod selectivity;
mod table;
mod tabled;
mod threads;
mod units;
mod visit;
mod worker;

pub use control::Control;
pub use info::Info;
pub use limits::{Clock, Limits};
pub(crate) use report::forecast_along;
pub use table::exercise::TableExercise;
pub(crate) use table::{OutOfMemory, Table};
pub(crate) use threads::{Search, Tuning};
