//! UCI, in Aualé's dialect, and UGI: parsed and formatted in both directions, and served.

mod command;
mod dialect;
mod error;
mod go;
mod output;
mod reply;
mod searcher;
mod session;
mod text;

pub(crate) use command::Command;
pub(crate) use dialect::Dialect;
pub(crate) use reply::Reply;
pub use session::serve;
pub(crate) use text::{TextLine, read_line};
