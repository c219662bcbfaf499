//! What a coach hands to a pupil: a file of puzzles, or a repertoire with the side that drills it.

use serde::Serialize;

use super::tree::{Refusal, Tree};
use crate::{
    analysis::Puzzle,
    game::{Move, Side},
    notation::{NodeId, ReadOptions, Record, decoded, joined, read_games},
};

/// The tag that makes a game's variations a drill. Its value is the pupil's side.
const DRILL: &str = "Drill";
/// A browser keeps a set whole.
const MAX_EXERCISES: usize = 2000;

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Exercises {
    Puzzles(Vec<Puzzle>),
    Drills(Vec<Drill>),
}

/// One line of a repertoire, which begins and ends with a move of the pupil's.
#[derive(Serialize)]
pub(super) struct Drill {
    rules: &'static str,
    position: String,
    /// The opponent's move from there, if that comes first.
    before: String,
    line: String,
    /// The repertoire's moves at each of the pupil's turns.
    accepted: Vec<String>,
    /// On the line's last move.
    comment: String,
}

/// The exercises of a file, or `None` if it is of another kind. `count` picks so many puzzles.
pub(super) fn read(file: &[u8], count: Option<usize>) -> Result<Option<Exercises>, Refusal> {
    let text = std::io::read_to_string(decoded(file)).unwrap_or_default();
    // A game may begin with a brace too, that of a comment.
    let first_line = text.trim_start().lines().next().unwrap_or_default();
    let (size, exercises) = if first_line.starts_with('{') && first_line.contains("\"format\"") {
        let puzzles = Puzzle::read_all(&text)?;
        let puzzles = match count {
            Some(count) if count < puzzles.len() => {
                let chosen = Puzzle::spread(puzzles.into_iter().enumerate().collect(), count);
                chosen.into_iter().map(|(_, puzzle)| puzzle).collect()
            }
            _ => puzzles,
        };
        (puzzles.len(), Exercises::Puzzles(puzzles))
    } else {
        let Some(Ok(game)) = read_games(file, ReadOptions::default()).next() else {
            return Ok(None);
        };
        let Some(name) = game.record.tags().get(DRILL) else { return Ok(None) };
        let is_named = |side: &Side| side.to_string().eq_ignore_ascii_case(name.trim());
        let side = [Side::South, Side::North].into_iter().find(is_named);
        let drills = drills(&game.record, side.ok_or("the Drill tag must be South or North")?)?;
        (drills.len(), Exercises::Drills(drills))
    };
    match size {
        0 => Err("there is no move in it to drill".into()),
        1..=MAX_EXERCISES => Ok(Some(exercises)),
        _ => Err(format!("a set holds no more than {MAX_EXERCISES} exercises").into()),
    }
}

/// A line to each move of `side` that no other move of theirs follows. Their errors are left out.
fn drills(record: &Record, side: Side) -> Result<Vec<Drill>, Refusal> {
    Tree::check_size(Tree::of(record).moves())?;
    let is_own = |id: NodeId| record[id].last_move().map(Move::side) == Some(side);
    let is_error = |id: NodeId| {
        is_own(id) && record[id].annotation().marks.iter().any(|it| it.to_string().starts_with('?'))
    };
    let next = |id: NodeId| record[id].children().iter().copied().filter(|&it| !is_error(it));
    let letters = |ids: &mut dyn Iterator<Item = NodeId>| {
        joined(&ids.filter_map(|id| record[id].last_move()).collect::<Vec<_>>())
    };
    let start = record.game().start();
    let first_turn = usize::from(start.mover() != side);
    let (mut drills, mut path, mut open) = (Vec::new(), Vec::new(), vec![(record.root(), 0)]);
    while let Some((id, ply)) = open.pop().filter(|_| drills.len() <= MAX_EXERCISES) {
        path.truncate(ply);
        path.push(id);
        open.extend(next(id).rev().map(|child| (child, ply + 1)));
        if is_own(id) && next(id).flat_map(next).next().is_none() {
            let turns = path[first_turn..ply].iter().step_by(2);
            drills.push(Drill {
                rules: start.rules().name(),
                position: start.to_string(),
                before: letters(&mut path[..=first_turn].iter().copied()),
                line: letters(&mut path[first_turn + 1..].iter().copied()),
                accepted: turns.map(|&turn| letters(&mut next(turn))).collect(),
                comment: record[id].annotation().comment.clone(),
            });
        }
    }
    Ok(drills)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value as Json, json};

    use super::*;

    fn drills(side: &str, moves: &str) -> Result<Json, Refusal> {
        let read = read(format!("[Drill \"{side}\"]\n{moves}").as_bytes(), None)?;
        let brief = |it: &Json| json!([it["before"], it["line"], it["accepted"]]);
        Ok(json!(read).as_array().unwrap().iter().map(brief).collect())
    }

    #[test]
    fn each_line_ends_with_the_pupils_move_and_takes_any_of_the_repertoires() {
        let moves = "1. F f (1... c 2. A a) (1... a?) (1... b) 2. B (2. C) (2. D?? a 3. A) *";
        let south =
            json!([["", "FfB", ["F", "BC"]], ["", "FfC", ["F", "BC"]], ["", "FcA", ["F", "A"]]]);
        assert_eq!(drills("South", moves).unwrap(), south);
        let north =
            json!([["F", "fDa", ["fcb", "a"]], ["F", "cAa", ["fcb", "a"]], ["F", "b", ["fcb"]]]);
        assert_eq!(drills("north", moves).unwrap(), north);
        assert!(drills("North", "1. F *").is_err() && drills("East", moves).is_err());
        assert!(read(br#"{"a comment"} 1. F f"#, None).unwrap().is_none());
    }
}
