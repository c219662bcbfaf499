//! The arguments of `go`.

use std::time::Duration;

use super::{dialect::Dialect, error::CommandError};
use crate::{
    notation::parse_moves,
    search::{Clock, Limits},
};

pub(super) fn parse(text: &str) -> Result<Limits, CommandError> {
    let mut limits = Limits::default();
    let (mut times, mut increments) = ([None; 2], [None; 2]);
    let mut words = text.split_whitespace().peekable();
    while let Some(word) = words.next() {
        let mut value = || words.next().unwrap_or_default();
        match word {
            "infinite" => limits.infinite = true,
            "ponder" => limits.ponder = true,
            "depth" => limits.depth = Some(count(word, value())?),
            "nodes" => limits.nodes = Some(count(word, value())?),
            "movestogo" => limits.moves_to_go = Some(count(word, value())?),
            "movetime" => limits.move_time = Some(time(word, value())?),
            "wtime" | "p1time" => times[0] = Some(time(word, value())?),
            "btime" | "p2time" => times[1] = Some(time(word, value())?),
            "winc" | "p1inc" => increments[0] = Some(time(word, value())?),
            "binc" | "p2inc" => increments[1] = Some(time(word, value())?),
            "searchmoves" => {
                // No keyword is made of pit letters alone.
                while let Some(moves) = words.peek().and_then(|word| parse_moves(word).ok()) {
                    limits.search_moves.extend(moves);
                    words.next();
                }
                if limits.search_moves.is_empty() {
                    let found = words.next().unwrap_or_default();
                    return Err(CommandError::expected("go searchmoves", "moves", found));
                }
            }
            _ => {
                return Err(CommandError::expected(
                    "go",
                    "a limit such as depth or movetime",
                    word,
                ));
            }
        }
    }
    // An increment counts as a clock only if no side has a real one.
    let times = if times == [None; 2] { increments } else { times };
    [limits.south_clock, limits.north_clock] = [0, 1].map(|side| {
        times[side].map(|time| Clock { time, increment: increments[side].unwrap_or_default() })
    });
    Ok(limits)
}

fn count<T: std::str::FromStr>(name: &str, value: &str) -> Result<T, CommandError> {
    value.parse().map_err(|_| bad_number(name, value))
}

/// Clients send a negative time once a flag has fallen; it counts as none left.
fn time(name: &str, value: &str) -> Result<Duration, CommandError> {
    count::<i64>(name, value).map(|ms| Duration::from_millis(ms.max(0).cast_unsigned()))
}

fn bad_number(name: &str, value: &str) -> CommandError {
    CommandError::expected(&format!("go {name}"), "a whole number in range", value)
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
