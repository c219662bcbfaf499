//! Answers the board's requests as JSON, alike for `bonduc gui` and for the WebAssembly worker. So
//! the board has no rule, notation or value of its own. web/types/core.d.ts lists the shapes.

mod files;
mod page;
mod proving;
mod request;
mod review;
mod scene;
mod service;
mod tree;
mod values;

pub use service::answer_board;
