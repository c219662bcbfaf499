//! The endgame tables: their values, their files, and play from them.

mod boards;
mod damage;
mod duel;
mod files;
mod formats;
#[path = "../support/home.rs"]
mod home;
mod memory;
mod packed;
mod play;
mod probe;
mod signals;
mod solve;
mod upgrade;
mod values;
