//! A game gone through move by move: what each was worth, what was better, and where it turned.

mod annotate;
mod json;
mod judgement;
mod page;
mod played_on;
mod report;
mod search;
mod story;

pub use judgement::{Judgement, ReviewedMove};
pub use report::{PlayerSummary, Review};
