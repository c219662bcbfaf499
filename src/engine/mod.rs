//! The facade that the protocol, the commands and library users all drive.

#[cfg(not(feature = "system"))]
mod bare;
mod bench;
mod facade;
mod host;
mod opening;
mod options;
mod skill;

pub use bench::{BENCH_DEPTH, bench};
pub(crate) use facade::any_seed;
pub use facade::{Analysis, Engine, Event};
pub(crate) use host::Host;
pub use options::OptionError;
pub(crate) use options::{ProtocolOptions, Setting, TablePath, options};
pub(crate) use skill::SkillLevel;
