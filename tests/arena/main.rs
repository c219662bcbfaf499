//! `bonduc match` and `bonduc tally`, as a user runs them.

mod copies;
mod harness;
#[path = "../support/home.rs"]
mod home;
#[cfg(unix)]
mod misconduct;
mod play;
#[cfg(unix)]
mod replaced;
#[cfg(unix)]
mod signals;
mod stored;
mod usage;
