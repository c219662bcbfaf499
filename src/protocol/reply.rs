//! What an engine says to a client.

use std::{fmt::Display, time::Duration};

use super::{dialect::Dialect, text::split_word};
use crate::{
    game::{Move, Wdl},
    notation::parse_moves,
    search::Info,
};

const NO_MOVE: &str = "0000";
/// Aualé shows the score after the line, and a longer line pushes it out of the window.
const MAX_UCI_PLIES: usize = 24;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    Name(String),
    Author(String),
    /// An option's declaration, from `name` on.
    Option(String),
    Greeted(Dialect),
    Ready,
    Info(Info),
    /// `info string`
    Note(String),
    BestMove {
        best: Option<Move>,
        ponder: Option<Move>,
    },
    /// A `bestmove` followed by this, which is neither a move nor `0000`.
    BadMove(String),
    Response(String),
    /// Anything else, which a client ignores.
    Other(String),
}

impl Reply {
    /// An error on one line, whatever its message holds.
    pub fn error(error: &impl Display) -> Self {
        Self::Note(format!("error: {error}").replace(char::is_control, " "))
    }

    /// Reads either dialect. Engines say all sorts of things, so no line is an error.
    pub fn parse(line: &str) -> Self {
        let other = || Self::Other(line.to_owned());
        let (keyword, rest) = split_word(line);
        match (keyword, split_word(rest)) {
            ("id", ("name", name)) => Self::Name(name.to_owned()),
            ("id", ("author", author)) => Self::Author(author.to_owned()),
            ("option", _) => Self::Option(rest.to_owned()),
            ("uciok", _) => Self::Greeted(Dialect::Uci),
            ("ugiok", _) => Self::Greeted(Dialect::Ugi),
            ("readyok", _) => Self::Ready,
            ("info", ("string", note)) => Self::Note(note.to_owned()),
            ("info", _) => parse_info(rest).map_or_else(other, Self::Info),
            ("bestmove", (best, rest)) => parse_best_move(best, rest),
            ("response", _) => Self::Response(rest.to_owned()),
            _ => other(),
        }
    }

    /// The line to send, without its line break.
    pub fn format(&self, dialect: Dialect) -> String {
        match self {
            Self::Name(name) => format!("id name {name}"),
            Self::Author(author) => format!("id author {author}"),
            Self::Option(declaration) => format!("option {declaration}"),
            Self::Greeted(greeting) => format!("{}ok", greeting.name()),
            Self::Ready => "readyok".into(),
            Self::Info(info) => format_info(info, dialect),
            Self::Note(note) => format!("info string {note}"),
            Self::BestMove { best: None, .. } => format!("bestmove {NO_MOVE}"),
            // UGI has no `ponder` here, and cutegames hangs on it.
            Self::BestMove { best: Some(best), ponder: Some(ponder) }
                if dialect == Dialect::Uci =>
            {
                format!("bestmove {best} ponder {ponder}")
            }
            Self::BestMove { best: Some(best), .. } => format!("bestmove {best}"),
            Self::BadMove(text) => format!("bestmove {text}"),
            Self::Response(answer) => format!("response {answer}"),
            Self::Other(line) => line.clone(),
        }
    }
}

fn parse_best_move(best: &str, rest: &str) -> Reply {
    let single = |word: &str| word.parse().ok().and_then(Move::from_letter);
    let ponder = match split_word(rest) {
        ("ponder", reply) => single(reply),
        _ => None,
    };
    match single(best) {
        None if best != NO_MOVE => Reply::BadMove(best.to_owned()),
        best => Reply::BestMove { best, ponder },
    }
}

/// Only a line with an exact score in `cp` is an [`Info`]. Unknown fields are skipped.
fn parse_info(text: &str) -> Option<Info> {
    let mut info = Info { rank: 1, ..Info::default() };
    let mut lead = None;
    let mut words = text.split_whitespace();
    while let Some(word) = words.next() {
        match word {
            "depth" => info.depth = words.next()?.parse().ok()?,
            "seldepth" => info.selective_depth = words.next()?.parse().ok()?,
            "multipv" => info.rank = words.next()?.parse().ok()?,
            "cp" => lead = words.next()?.parse().ok(),
            "nodes" => info.nodes = words.next()?.parse().ok()?,
            "wdl" => {
                let [win, draw, loss] = [(); 3].map(|()| words.next()?.parse().ok());
                info.wdl = Some(Wdl { win: win?, draw: draw?, loss: loss? });
            }
            "tbhits" => info.table_hits = words.next()?.parse().ok()?,
            "hashfull" => info.hash_full = words.next()?.parse().ok()?,
            "time" => info.time = Duration::from_millis(words.next()?.parse().ok()?),
            "pv" => {
                info.line = words.clone().map_while(|w| parse_moves(w).ok()).flatten().collect()
            }
            "lowerbound" | "upperbound" => return None,
            "string" => break,
            _ => {}
        }
    }
    Some(Info { lead: lead?, ..info })
}

fn format_info(info: &Info, dialect: Dialect) -> String {
    let Info {
        depth,
        selective_depth,
        rank,
        lead,
        wdl,
        nodes,
        table_hits,
        time,
        hash_full,
        line,
        ..
    } = info;
    let wdl =
        wdl.map_or_else(String::new, |Wdl { win, draw, loss }| format!(" wdl {win} {draw} {loss}"));
    let mut text = format!(
        "info depth {depth} seldepth {selective_depth} multipv {rank} score cp {lead}{wdl} \
         nodes {nodes} nps {} hashfull {hash_full} tbhits {table_hits} time {}",
        info.nodes_per_second(),
        time.as_millis(),
    );
    if !line.is_empty() {
        text += " pv ";
        let most = if dialect == Dialect::Uci { MAX_UCI_PLIES } else { line.len() };
        text += &dialect.format_moves(&line[..most.min(line.len())]);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_are_written_as_they_were_read() {
        for line in [
            "id name Some Engine 2",
            "option name Hash type spin default 16 min 1 max 9",
            "uciok",
            "info depth 3 seldepth 4 multipv 2 score cp -50 wdl 1 9 990 nodes 20 nps 40 hashfull 1 tbhits 7 time 500 pv FfB",
            "info string depth 3",
            "bestmove F ponder f",
            "bestmove 0000",
            "response p1win",
        ] {
            let reply = Reply::parse(line);
            assert!(!matches!(reply, Reply::Other(_) | Reply::BadMove(_)), "{line}");
            assert_eq!(reply.format(Dialect::Uci), line);
        }
    }

    #[test]
    fn a_long_line_is_cut_for_uci_alone() {
        let reply = Reply::parse(&format!("info score cp 0 pv {}", "Aa".repeat(20)));
        assert!(reply.format(Dialect::Uci).ends_with(&format!(" pv {}", "Aa".repeat(12))));
        assert!(reply.format(Dialect::Ugi).ends_with(&format!(" pv{}", " A a".repeat(20))));
    }

    #[test]
    fn a_best_move_that_is_no_move_is_told_apart() {
        for text in ["", "G", "Ff", "e2e4"] {
            assert_eq!(Reply::parse(&format!("bestmove {text}")), Reply::BadMove(text.into()));
        }
    }
}
