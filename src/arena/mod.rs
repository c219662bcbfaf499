//! Engine matches: processes, the referee, schedules, saved games and statistics.

mod game_file;
mod limit;
mod log;
mod openings;
mod player;
mod process;
mod referee;
mod report;
mod result;
mod runner;
mod schedule;
mod settings;
mod stats;
mod store;
mod table;
mod tally;
mod venue;

pub(crate) use limit::{Limit, MAX_MILLISECONDS, TimeControl};
pub(crate) use log::Log;
pub(crate) use openings::Openings;
#[cfg(target_os = "linux")]
pub(crate) use process::keeper;
pub(crate) use report::{EngineReport, Report, Standing};
use result::{Cause, GameResult, Thinking};
pub(crate) use runner::{Event, Match, Run};
use schedule::{EngineId, Fixture, GameNumber, Schedule};
pub(crate) use settings::{Adjudication, EngineOption, Entrant, Format, Settings};
pub(crate) use stats::{Elo, Hypothesis, Sprt, SprtState};
pub(crate) use store::sum_runs;
use tally::Score;
pub(crate) use tally::Tally;
