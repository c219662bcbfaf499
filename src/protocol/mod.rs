//! The engine's side of UCI, in Aualé's dialect, and of UGI. The client's side is `arena::player`.

mod command;
mod searcher;
mod session;
mod wire;

pub(crate) use searcher::error_line;
pub use session::serve;
pub(crate) use wire::{Dialect, TextLine, read_line, split_word};
