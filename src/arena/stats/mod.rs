//! Statistics of game pairs: Elo with its interval, and the sequential test.

mod elo;
mod sprt;

pub(crate) use elo::{Elo, Pentanomial};
pub(crate) use sprt::{Hypothesis, Sprt, SprtState};
