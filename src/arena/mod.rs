//! Matches between engines.
//!
//! `runner` plays the games that `settings` schedule and that the match's `folder` still lacks. In
//! each game a `referee` asks two `player`s for their moves. `report` sums the games up.

mod folder;
mod identity;
#[cfg(target_os = "linux")]
pub(crate) mod keeper;
mod limit;
mod openings;
mod pipes;
mod player;
mod process;
mod ratings;
mod referee;
mod report;
mod runner;
mod settings;
mod statistics;

pub(crate) use folder::{is_match_file, sum_runs};
pub(crate) use limit::{Limit, MAX_MILLISECONDS, TimeControl};
pub(crate) use openings::Openings;
pub(crate) use process::Log;
pub(crate) use report::{Report, Standing};
pub(crate) use runner::{Event, Match};
pub(crate) use settings::{Adjudication, EngineConfig, EngineOption, Format, Settings};
pub(crate) use statistics::{Elo, Sprt, SprtState};
