//! `bonduc match` and `bonduc tally`, as a user runs them.

mod harness;
#[cfg(unix)]
mod misconduct;
mod play;
#[cfg(unix)]
mod signals;
mod stored;
mod usage;
