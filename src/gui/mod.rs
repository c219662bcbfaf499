//! The local server for the board. It serves the app from the binary, and never touches a file.

mod guard;
mod lanes;
mod server;

pub(crate) use lanes::Lanes;
pub(crate) use server::serve;
