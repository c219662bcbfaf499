//! The `bonduc` program, driven as GUIs, match runners and scripts drive it.

mod client;
mod commands;
mod dialects;
mod pitfalls;
