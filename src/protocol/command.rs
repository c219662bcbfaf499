//! Reads the commands that a client sends, in either dialect.

use std::{str::FromStr, time::Duration};

use super::wire::{Dialect, split_word};
use crate::{
    game::{Move, Position, Rules},
    notation::{parse_moves, quoted},
    search::{Clock, Limits},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Command {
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
    Debug,
    Draw,
    Help,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Query {
    #[strum(serialize = "p1turn")]
    SouthToMove,
    GameOver,
    Result,
}

/// An error is only ever shown to the client.
type Result<T> = std::result::Result<T, String>;

impl Command {
    pub fn parse(line: &str) -> Result<Self> {
        let (keyword, rest) = split_word(line);
        Ok(match keyword {
            "uci" => Self::Greet(Dialect::Uci),
            "ugi" => Self::Greet(Dialect::Ugi),
            "isready" => Self::IsReady,
            "ucinewgame" | "uginewgame" => Self::NewGame,
            "setoption" => parse_option(rest)?,
            "position" => parse_position(rest)?,
            "go" => Self::Go(parse_go(rest)?),
            "stop" => Self::Stop,
            "ponderhit" => Self::PonderHit,
            "query" => Self::Query(
                rest.parse().map_err(|_| expected(keyword, "p1turn, gameover or result", rest))?,
            ),
            "debug" if matches!(rest, "on" | "off") => Self::Debug,
            "debug" => return Err(expected(keyword, "on or off", rest)),
            "d" => Self::Draw,
            "help" => Self::Help,
            "quit" => Self::Quit,
            _ => return Err(format!("unknown command {}; try help", quoted(keyword))),
        })
    }
}

/// The value keeps its inner spaces, as a path needs.
fn parse_option(text: &str) -> Result<Command> {
    let ("name", mut rest) = split_word(text) else {
        return Err(expected("setoption", "name NAME value VALUE", text));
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

fn parse_position(text: &str) -> Result<Command> {
    let (start, rest) = match split_word(text) {
        ("startpos", rest) => (Position::start(Rules::default()), rest),
        ("fen", rest) => {
            let (position, rest) = split_word(rest);
            (position.parse::<Position>().map_err(|error| error.to_string())?, rest)
        }
        (word, _) => return Err(expected("position", "startpos or fen", word)),
    };
    match split_word(rest) {
        ("moves" | "", moves) => Ok(Command::Position {
            start,
            moves: parse_moves(moves).map_err(|error| error.to_string())?,
        }),
        (word, _) => Err(expected("position", "moves", word)),
    }
}

/// The search that a malformed `go` gets when none of its limits can be read.
const FALLBACK_TIME: Duration = Duration::from_millis(100);
const GO_KEYWORDS: [&str; 15] = [
    "infinite",
    "ponder",
    "depth",
    "nodes",
    "movestogo",
    "movetime",
    "wtime",
    "btime",
    "winc",
    "binc",
    "p1time",
    "p2time",
    "p1inc",
    "p2inc",
    "searchmoves",
];

fn parse_go(text: &str) -> Result<Limits> {
    let (limits, errors) = read_go(text);
    if errors.is_empty() { Ok(limits) } else { Err(errors.join("; ")) }
}

/// The limits that can be read in a malformed `go`, or a brief one if there are none. It must still
/// be answered with a move, and soon, or the client loses the game.
pub(super) fn salvage_go(text: &str) -> Limits {
    let (mut limits, _) = read_go(text);
    if !(limits.has_bound() || limits.infinite || limits.ponder) {
        limits.move_time = Some(FALLBACK_TIME);
    }
    limits
}

/// Reads each keyword with the words up to the next one, so that a mistake spoils no other limit.
fn read_go(text: &str) -> (Limits, Vec<String>) {
    /// More would only lengthen the message.
    const MAX_ERRORS: usize = 4;
    let (mut arguments, mut errors) = (GoArguments::default(), Vec::new());
    let words: Vec<_> = text.split_whitespace().collect();
    for clause in words.chunk_by(|_, next| !GO_KEYWORDS.contains(next)) {
        let result = arguments.read_clause(clause[0], &clause[1..]);
        errors.extend(result.err().filter(|_| errors.len() < MAX_ERRORS));
    }
    (arguments.into_limits(), errors)
}

#[derive(Default)]
struct GoArguments {
    limits: Limits,
    /// South's and North's.
    times: [Option<Duration>; 2],
    increments: [Option<Duration>; 2],
}

impl GoArguments {
    fn read_clause(&mut self, keyword: &str, values: &[&str]) -> Result<()> {
        let mut values = values.iter().copied();
        let mut value = || values.next().unwrap_or_default();
        let limits = &mut self.limits;
        match keyword {
            "infinite" => limits.infinite = true,
            "ponder" => limits.ponder = true,
            "depth" => limits.depth = Some(count(keyword, value())?),
            "nodes" => limits.nodes = Some(count(keyword, value())?),
            "movestogo" => limits.moves_to_go = Some(count(keyword, value())?),
            "movetime" => limits.move_time = Some(time(keyword, value())?),
            "wtime" | "p1time" => self.set_clock(0, time(keyword, value()))?,
            "btime" | "p2time" => self.set_clock(1, time(keyword, value()))?,
            "winc" | "p1inc" => self.increments[0] = Some(time(keyword, value())?),
            "binc" | "p2inc" => self.increments[1] = Some(time(keyword, value())?),
            "searchmoves" => {
                for word in [value()].into_iter().chain(&mut values) {
                    let moves = parse_moves(word).ok().filter(|moves| !moves.is_empty());
                    let error = || expected("go searchmoves", "moves", word);
                    limits.search_moves.extend(moves.ok_or_else(error)?);
                }
            }
            _ => return Err(unknown(keyword)),
        }
        values.next().map_or(Ok(()), |word| Err(unknown(word)))
    }

    /// A clock that can't be read counts as nearly spent. Left out, it would be taken to equal the
    /// opponent's.
    fn set_clock(&mut self, side: usize, time: Result<Duration>) -> Result<()> {
        self.times[side] = Some(*time.as_ref().unwrap_or(&FALLBACK_TIME));
        time.map(drop)
    }

    fn into_limits(self) -> Limits {
        let Self { mut limits, times, increments } = self;
        // An increment counts as a clock only if no side has a real one.
        let times = if times == [None; 2] { increments } else { times };
        [limits.south_clock, limits.north_clock] = [0, 1].map(|side| {
            times[side].map(|time| Clock { time, increment: increments[side].unwrap_or_default() })
        });
        limits
    }
}

fn count<T: FromStr>(keyword: &str, value: &str) -> Result<T> {
    let error = |_| expected(&format!("go {keyword}"), "a whole number in range", value);
    value.parse().map_err(error)
}

/// Clients send a negative time once a flag has fallen; it counts as none left.
fn time(keyword: &str, value: &str) -> Result<Duration> {
    count::<i64>(keyword, value).map(|ms| Duration::from_millis(ms.max(0).cast_unsigned()))
}

fn expected(after: &str, wanted: &str, found: &str) -> String {
    let found = if found.is_empty() { "nothing".to_owned() } else { quoted(found) };
    format!("{after}: expected {wanted}, found {found}")
}

fn unknown(word: &str) -> String {
    expected("go", "a limit such as depth or movetime", word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_keeps_the_spaces_in_its_name_and_value() {
        for (line, name, value) in [
            ("setoption name Clear Hash", "Clear Hash", ""),
            ("setoption name Path value /my  tables/value x", "Path", "/my  tables/value x"),
        ] {
            let expected = Command::SetOption { name: name.into(), value: value.into() };
            assert_eq!(Command::parse(line), Ok(expected));
        }
    }

    #[test]
    fn both_dialects_give_the_same_clocks() {
        let limits = parse_go("wtime 10 winc 1 btime 20 binc 2 movestogo 3").unwrap();
        let [time, increment] = [20, 2].map(Duration::from_millis);
        assert_eq!(
            (limits.north_clock, limits.moves_to_go),
            (Some(Clock { time, increment }), Some(3))
        );
        assert_eq!(parse_go("p1time 10 p1inc 1 p2time 20 p2inc 2 movestogo 3"), Ok(limits));
    }

    #[test]
    fn a_mistake_spoils_no_other_limit() {
        for (malformed, meant) in [
            ("depth 2 fancy", "depth 2"),
            ("mate 3 nodes 7", "nodes 7"),
            ("depth movetime 9", "movetime 9"),
            ("depth 5 depth -1", "depth 5"),
            ("searchmoves e2e4 depth 2", "depth 2"),
            ("infinite please", "infinite"),
            ("ponder 1", "ponder"),
            ("fancy", "movetime 100"),
            ("movetime 2.5", "movetime 100"),
            ("movestogo 3 searchmoves A z", "movestogo 3 searchmoves A movetime 100"),
            ("wtime 1e4 btime 60000 winc x", "wtime 100 btime 60000"),
        ] {
            assert!(parse_go(malformed).is_err(), "{malformed}");
            assert_eq!(salvage_go(malformed), parse_go(meant).unwrap(), "{malformed}");
        }
    }
}
