//! Statistics of game pairs: Elo with its interval, ratings on one scale, and the sequential test.

mod elo;
mod ratings;
mod sprt;

pub(crate) use elo::{Elo, Pentanomial};
pub(crate) use ratings::{Encounter, Ratings};
pub(crate) use sprt::{Hypothesis, Sprt, SprtState};
