//! The endgame tables: their values, their files, and play from them.

mod boards;
mod duel;
mod files;
#[path = "../support/home.rs"]
mod home;
mod play;
mod solve;
mod values;
