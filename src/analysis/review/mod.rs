//! A game gone through move by move: what each was worth, what was better, and where it turned.

mod annotate;
mod counts;
mod json;
mod judgement;
mod played_on;
mod report;
mod reviewed_move;
mod scorecard;
mod search;
mod story;

pub use counts::{MoveCounts, PlayCounts};
pub use judgement::Judgement;
pub use report::{PlayerSummary, Review};
pub use reviewed_move::ReviewedMove;
pub use scorecard::{OpeningScore, PlayerScore, Results, Scorecard};
