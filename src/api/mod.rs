//! Answers the board's requests as JSON, alike for `bonduc gui` and for the WebAssembly worker. So
//! the board has no rule, notation or value of its own. web/types/core.d.ts lists the shapes.

mod exercises;
mod files;
mod page;
mod review;
mod scene;
mod service;
mod sitting;
mod tree;
mod values;

#[cfg(feature = "cli")]
pub(crate) use page::{APP, review_page};
pub use service::answer_board;
