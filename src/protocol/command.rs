//! What a client says to an engine.

use super::{dialect::Dialect, error::CommandError, go, text::split_word};
use crate::{
    game::{Move, Position, Rules},
    notation::{parse_moves, quoted},
    search::Limits,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Greet(Dialect),
    IsReady,
    NewGame,
    SetOption {
        name: String,
        value: String,
    },
    /// The rules are not on the wire, so a parsed `start` has the default ones.
    Position {
        start: Position,
        moves: Vec<Move>,
    },
    Go(Limits),
    Stop,
    PonderHit,
    Query(Query),
    /// Part of UCI, so it is accepted, though it changes nothing.
    Debug(bool),
    Draw,
    Help,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Query {
    SouthToMove,
    GameOver,
    Result,
}

impl Query {
    const ALL: [Self; 3] = [Self::SouthToMove, Self::GameOver, Self::Result];

    const fn name(self) -> &'static str {
        match self {
            Self::SouthToMove => "p1turn",
            Self::GameOver => "gameover",
            Self::Result => "result",
        }
    }
}

impl Command {
    /// Reads either dialect.
    pub fn parse(line: &str) -> Result<Self, CommandError> {
        let (keyword, rest) = split_word(line);
        Ok(match keyword {
            "uci" => Self::Greet(Dialect::Uci),
            "ugi" => Self::Greet(Dialect::Ugi),
            "isready" => Self::IsReady,
            "ucinewgame" | "uginewgame" => Self::NewGame,
            "setoption" => parse_option(rest)?,
            "position" => parse_position(rest)?,
            "go" => Self::Go(go::parse(rest)?),
            "stop" => Self::Stop,
            "ponderhit" => Self::PonderHit,
            "query" => Self::Query(parse_query(rest)?),
            "debug" if matches!(rest, "on" | "off") => Self::Debug(rest == "on"),
            "debug" => return Err(CommandError::expected(keyword, "on or off", rest)),
            "d" => Self::Draw,
            "help" => Self::Help,
            "quit" => Self::Quit,
            _ => return Err(CommandError::Unknown(quoted(keyword))),
        })
    }

    /// The line to send, without its line break.
    pub fn format(&self, dialect: Dialect) -> String {
        match self {
            Self::Greet(greeting) => greeting.name().into(),
            Self::IsReady => "isready".into(),
            Self::NewGame => format!("{}newgame", dialect.name()),
            Self::SetOption { name, value } if value.is_empty() => format!("setoption name {name}"),
            Self::SetOption { name, value } => format!("setoption name {name} value {value}"),
            Self::Position { start, moves } => format_position(*start, moves, dialect),
            Self::Go(limits) => go::format(limits, dialect),
            Self::Stop => "stop".into(),
            Self::PonderHit => "ponderhit".into(),
            Self::Query(query) => format!("query {}", query.name()),
            Self::Debug(on) => format!("debug {}", if *on { "on" } else { "off" }),
            Self::Draw => "d".into(),
            Self::Help => "help".into(),
            Self::Quit => "quit".into(),
        }
    }
}

/// The value keeps its inner spaces, as a path needs.
fn parse_option(text: &str) -> Result<Command, CommandError> {
    let ("name", mut rest) = split_word(text) else {
        return Err(CommandError::expected("setoption", "name NAME value VALUE", text));
    };
    let mut name = Vec::new();
    loop {
        let word;
        (word, rest) = split_word(rest);
        if matches!(word, "value" | "") {
            return Ok(Command::SetOption { name: name.join(" "), value: rest.to_owned() });
        }
        name.push(word);
    }
}

fn parse_position(text: &str) -> Result<Command, CommandError> {
    let (start, rest) = match split_word(text) {
        ("startpos", rest) => (Position::start(Rules::default()), rest),
        ("fen", rest) => {
            let (position, rest) = split_word(rest);
            (position.parse()?, rest)
        }
        (word, _) => return Err(CommandError::expected("position", "startpos or fen", word)),
    };
    match split_word(rest) {
        ("moves" | "", moves) => Ok(Command::Position { start, moves: parse_moves(moves)? }),
        (word, _) => Err(CommandError::expected("position", "moves", word)),
    }
}

fn format_position(start: Position, moves: &[Move], dialect: Dialect) -> String {
    let mut line = if start == Position::start(start.rules()) {
        "position startpos".to_owned()
    } else {
        format!("position fen {start}")
    };
    if !moves.is_empty() {
        line += " moves ";
        line += &dialect.format_moves(moves);
    }
    line
}

fn parse_query(text: &str) -> Result<Query, CommandError> {
    let query = Query::ALL.into_iter().find(|query| query.name() == text);
    query.ok_or_else(|| CommandError::expected("query", "p1turn, gameover or result", text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_written_as_they_were_read() {
        let uci = [
            "uci",
            "ucinewgame",
            "setoption name Clear Hash",
            "setoption name Path value /my  tables/value x",
            "position startpos",
            "position fen 1-0-0-0-0-1-1-0-0-0-0-0-22-23-S moves AaB",
            "go ponder wtime 10 winc 1 btime 20 binc 0 movestogo 3",
            "go infinite depth 3 nodes 4 movetime 5 searchmoves AF",
        ];
        let ugi = [
            "uginewgame",
            "position startpos moves F f B",
            "go p1time 10 p1inc 1 p2time 20 p2inc 2",
            "query p1turn",
        ];
        for (dialect, lines) in [(Dialect::Uci, &uci[..]), (Dialect::Ugi, &ugi[..])] {
            for line in lines {
                assert_eq!(Command::parse(line).unwrap().format(dialect), *line);
            }
        }
    }
}
