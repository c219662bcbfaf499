//! The arguments of `go`.

use std::{str::FromStr, time::Duration};

use super::{dialect::Dialect, error::CommandError};
use crate::{
    notation::parse_moves,
    search::{Clock, Limits},
};

/// The search that a malformed `go` gets when none of its limits can be read.
const BRIEF: Duration = Duration::from_millis(100);
const KEYWORDS: [&str; 15] = [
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

pub(super) fn parse(text: &str) -> Result<Limits, CommandError> {
    let (limits, errors) = read(text);
    if errors.is_empty() { Ok(limits) } else { Err(CommandError::Several(errors)) }
}

/// The limits that can be read in a malformed `go`, or a brief one if there are none. It must still
/// be answered with a move, and soon, or the client loses the game.
pub(super) fn salvage(text: &str) -> Limits {
    let (mut limits, _) = read(text);
    if !(limits.has_bound() || limits.infinite || limits.ponder) {
        limits.move_time = Some(BRIEF);
    }
    limits
}

/// Reads each keyword with the words up to the next one, so that a mistake spoils no other limit.
fn read(text: &str) -> (Limits, Vec<CommandError>) {
    /// More would only lengthen the message.
    const MAX_ERRORS: usize = 4;
    let (mut arguments, mut errors) = (Arguments::default(), Vec::new());
    let words: Vec<_> = text.split_whitespace().collect();
    for clause in words.chunk_by(|_, next| !KEYWORDS.contains(next)) {
        let result = arguments.read_clause(clause[0], &clause[1..]);
        errors.extend(result.err().filter(|_| errors.len() < MAX_ERRORS));
    }
    (arguments.into_limits(), errors)
}

#[derive(Default)]
struct Arguments {
    limits: Limits,
    /// South's and North's.
    times: [Option<Duration>; 2],
    increments: [Option<Duration>; 2],
}

impl Arguments {
    fn read_clause(&mut self, keyword: &str, values: &[&str]) -> Result<(), CommandError> {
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
                    let error = || CommandError::expected("go searchmoves", "moves", word);
                    limits.search_moves.extend(moves.ok_or_else(error)?);
                }
            }
            _ => return Err(unknown(keyword)),
        }
        values.next().map_or(Ok(()), |word| Err(unknown(word)))
    }

    /// A clock that can't be read counts as nearly spent. Left out, it would be taken to equal the
    /// opponent's.
    fn set_clock(
        &mut self,
        side: usize,
        time: Result<Duration, CommandError>,
    ) -> Result<(), CommandError> {
        self.times[side] = Some(*time.as_ref().unwrap_or(&BRIEF));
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

fn count<T: FromStr>(keyword: &str, value: &str) -> Result<T, CommandError> {
    let error =
        |_| CommandError::expected(&format!("go {keyword}"), "a whole number in range", value);
    value.parse().map_err(error)
}

/// Clients send a negative time once a flag has fallen; it counts as none left.
fn time(keyword: &str, value: &str) -> Result<Duration, CommandError> {
    count::<i64>(keyword, value).map(|ms| Duration::from_millis(ms.max(0).cast_unsigned()))
}

fn unknown(word: &str) -> CommandError {
    CommandError::expected("go", "a limit such as depth or movetime", word)
}

pub(super) fn format(limits: &Limits, dialect: Dialect) -> String {
    let mut words = vec!["go".to_owned()];
    words.extend(limits.infinite.then(|| "infinite".to_owned()));
    words.extend(limits.ponder.then(|| "ponder".to_owned()));
    let sides = match dialect {
        Dialect::Uci => ["w", "b"],
        Dialect::Ugi => ["p1", "p2"],
    };
    for (side, clock) in sides.into_iter().zip([limits.south_clock, limits.north_clock]) {
        words.extend(clock.map(|Clock { time, increment }| {
            format!("{side}time {} {side}inc {}", time.as_millis(), increment.as_millis())
        }));
    }
    words.extend(limits.moves_to_go.map(|moves| format!("movestogo {moves}")));
    words.extend(limits.depth.map(|depth| format!("depth {depth}")));
    words.extend(limits.nodes.map(|nodes| format!("nodes {nodes}")));
    words.extend(limits.move_time.map(|time| format!("movetime {}", time.as_millis())));
    if !limits.search_moves.is_empty() {
        words.push(format!("searchmoves {}", dialect.format_moves(&limits.search_moves)));
    }
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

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
            assert!(parse(malformed).is_err(), "{malformed}");
            assert_eq!(salvage(malformed), parse(meant).unwrap(), "{malformed}");
        }
    }
}
