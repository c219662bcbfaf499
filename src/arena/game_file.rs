//! A match's game as a record. Its tags carry the whole result, so that saving a game is one
//! atomic write and a match resumes from its game files alone.

use std::time::{Duration, SystemTime};

use super::{
    referee::Played,
    result::{BySide, Cause, GameSummary, SIDES, Thinking},
    schedule::Fixture,
};
use crate::notation::{Record, Tags, joined};

const NO_WINNER: &str = "-";

/// A tag that is missing or makes no sense.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("its {0} tag is missing or wrong")]
pub(crate) struct TagError(String);

pub(super) fn describe(
    played: Played,
    fixture: Fixture,
    names: &[String],
) -> (GameSummary, Record) {
    let Played { mut record, ruling, thinking, opening_plies } = played;
    let (winner, cause) = (ruling.winner, ruling.cause);
    let name = |side| &names[fixture.engine(side).0];
    let termination = match winner {
        Some(winner) => format!("{} ({}) lost by {cause}", !winner, name(!winner)),
        None => format!("Drawn by {cause}"),
    };
    let opening = joined(&record.game().moves()[..opening_plies]);
    let tags = &mut record.tags;
    tags.set("Event", "Bonduc match");
    tags.set("Date", today());
    tags.set("Round", fixture.number.0);
    for side in SIDES {
        tags.set(&side.to_string(), name(side));
    }
    match ruling.detail {
        Some(detail) => tags.set("Termination", format!("{termination}: {detail}")),
        None => tags.set("Termination", termination),
    }
    tags.set("Opening", opening);
    tags.set("Winner", winner.map_or(NO_WINNER.to_owned(), |side| side.to_string()));
    tags.set("Ending", cause);
    for side in SIDES {
        tags.set(&format!("{side}Thinking"), write_thinking(thinking[side]));
    }
    let (moves, end) = (record.game().moves()[opening_plies..].to_vec(), record.game().position());
    (GameSummary { fixture, winner, cause, thinking, moves, end }, record)
}

pub(super) fn read_result(record: &Record, fixture: Fixture) -> Result<GameSummary, TagError> {
    let (tags, game) = (&record.tags, record.game());
    read(tags, "Round", |text| (text.parse() == Ok(fixture.number.0)).then_some(()))?;
    let winner = read(tags, "Winner", |text| match text {
        NO_WINNER => Some(None),
        _ => SIDES.into_iter().find(|side| side.to_string() == text).map(Some),
    })?;
    let cause = read(tags, "Ending", |text| Cause::ALL.into_iter().find(|c| c.name() == text))?;
    let [south, north] = SIDES.map(|side| read(tags, &format!("{side}Thinking"), read_thinking));
    let thinking = BySide([south?, north?]);
    let moves = read(tags, "Opening", |opening| Some(game.moves().get(opening.len()..)?.to_vec()))?;
    Ok(GameSummary { fixture, winner, cause, thinking, moves, end: game.position() })
}

fn read<T>(tags: &Tags, name: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, TagError> {
    tags.get(name).and_then(parse).ok_or_else(|| TagError(name.to_owned()))
}

fn write_thinking(Thinking { moves, total, longest }: Thinking) -> String {
    format!("{moves} moves, {} us, longest {} us", total.as_micros(), longest.as_micros())
}

fn read_thinking(text: &str) -> Option<Thinking> {
    let (moves, times) = text.strip_suffix(" us")?.split_once(" moves, ")?;
    let (total, longest) = times.split_once(" us, longest ")?;
    let time = |micros: &str| micros.parse().ok().map(Duration::from_micros);
    Some(Thinking { moves: moves.parse().ok()?, total: time(total)?, longest: time(longest)? })
}

/// The date in UTC, as `2026.12.25`.
fn today() -> String {
    let now = humantime::format_rfc3339(SystemTime::now()).to_string();
    now[.."YYYY-MM-DD".len()].replace('-', ".")
}
