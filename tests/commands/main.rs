//! The commands for people, for books and for training, run as a user would.

mod analyse;
mod book;
mod game_files;
mod gui;
#[path = "../support/home.rs"]
mod home;
mod notation;
mod overwriting;
mod play;
mod puzzles;
mod resuming;
mod review;
mod training;

/// South captures three seeds with its third move, and the game ends 24-24.
const GAME: &str = "DdFbEeBcCbAaFaAeAfAdAbFcBdCfDaAbBeEbDaBfCcEbFbDcEdF";
/// South has one move, and wins 25-23.
const ENDGAME: &str = "1-0-0-0-0-1-0-0-0-0-0-0-23-23-S";
