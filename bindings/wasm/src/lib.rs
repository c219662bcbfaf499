//! Bonduc for JavaScript. This crate only converts types: the game lives in `bonduc`.

mod checks;
mod engine;

pub use checks::{bench, check_kernels};
pub use engine::{Engine, SearchResult};
