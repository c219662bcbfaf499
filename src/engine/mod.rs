//! The facade that the protocol, the commands and library users all drive.

mod bare;
mod bench;
mod confirm;
mod facade;
mod host;
mod opening;
mod options;
mod skill;
mod thinking;

pub use bare::{add_table, light_engine};
pub use bench::{BENCH_DEPTH, bench, bench_with};
pub use facade::Engine;
pub(crate) use facade::any_seed;
pub(crate) use host::Host;
pub use options::OptionError;
pub(crate) use options::{ProtocolOptions, Setting, TablePath, options};
pub(crate) use skill::SkillLevel;
pub use thinking::{Analysis, Event};
