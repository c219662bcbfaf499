//! A person's games against the engine, whatever shows them.

mod opponent;
mod series;
mod sitting;

pub(crate) use opponent::Opponent;
pub(crate) use series::Series;
pub(crate) use sitting::Sitting;
