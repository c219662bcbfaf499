//! Engine matches: processes, the referee, schedules, saved games and statistics.

mod entrant;
mod error;
mod game_file;
mod identity;
mod limit;
mod log;
mod openings;
mod player;
mod pool;
mod process;
mod referee;
mod report;
mod result;
mod runner;
mod schedule;
mod settings;
mod slot;
mod stats;
mod store;
mod tally;

pub(crate) use entrant::{EngineOption, Entrant, check_name, split_command};
pub(crate) use limit::{Limit, MAX_MILLISECONDS, TimeControl};
pub(crate) use openings::Openings;
#[cfg(target_os = "linux")]
pub(crate) use process::keeper;
pub(crate) use report::{Report, Standing};
pub(crate) use runner::{Event, Match, Run};
pub(crate) use settings::{Adjudication, Format, Settings};
pub(crate) use stats::{Elo, Hypothesis, Sprt, SprtState};
pub(crate) use store::sum_runs;
