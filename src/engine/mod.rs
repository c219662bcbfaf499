//! The facade that the protocol, the commands and library users all drive.

mod bench;
mod facade;
mod host;
mod options;
mod play;
mod skill;
mod traps;

pub use bench::{BENCH_DEPTH, bench};
pub use facade::Engine;
pub(crate) use facade::any_seed;
pub(crate) use host::Host;
pub use options::OptionError;
pub(crate) use options::{ProtocolOptions, Setting, TablePath, options};
pub use play::{Analysis, Event};
pub(crate) use skill::SkillLevel;
