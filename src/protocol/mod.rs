//! UCI, in Aualé's dialect, and UGI: parsed and formatted in both directions, and served.

mod command;
mod go;
mod lines;
mod output;
mod reply;
mod searcher;
mod session;

pub(crate) use command::{Command, Query};
pub(crate) use lines::{Line, read_line};
pub(crate) use reply::Reply;
pub(crate) use session::serve;

use crate::{
    game::Move,
    notation::{joined, spaced},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Dialect {
    #[default]
    Uci,
    Ugi,
}

impl Dialect {
    /// The greeting, which also begins `…ok` and `…newgame`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Uci => "uci",
            Self::Ugi => "ugi",
        }
    }

    /// UGI is for match runners, which bring their own openings.
    fn expects_book(self) -> bool {
        self == Self::Uci
    }

    /// Aualé reads only joined letters, and UGI runners only spaced ones.
    fn format_moves(self, moves: &[Move]) -> String {
        match self {
            Self::Uci => joined(moves),
            Self::Ugi => spaced(moves),
        }
    }
}

/// The first word of `text`, and the rest without the space around it.
fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
