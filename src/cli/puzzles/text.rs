//! Puzzles in words.

use super::selection::Numbered;
use crate::{
    analysis::{Puzzle, PuzzleLine},
    cli::table::plain_table,
    game::{ALL_SEEDS, GameResult, Lead, Total},
    notation::{Diagram, spaced},
};

const KEY: &str = "A move with ! is the only one that keeps the result.";

/// A list, or a lone puzzle in full.
pub(super) fn of(puzzles: &[Numbered]) -> String {
    match puzzles {
        [] => "No puzzles.".to_owned(),
        [(number, puzzle)] => {
            let (position, task) = (puzzle.position(), task(*number, puzzle));
            format!("{task}\n\n{}\n\nPosition: {position}\n{}", Diagram(position), answer(puzzle))
        }
        _ => {
            let header = ["No.", "Position", "Goal", "Theme", "Difficulty", "Solution", "From"];
            let row = |(number, puzzle): &Numbered| {
                [
                    number.to_string(),
                    puzzle.position().to_string(),
                    puzzle.goal().to_string(),
                    puzzle.theme().to_string(),
                    format!("{:.1} {}", puzzle.difficulty(), puzzle.grade()),
                    solution(puzzle),
                    origin(puzzle),
                ]
            };
            let table = plain_table(header, &[1, 2, 3, 4, 5, 6], puzzles.iter().map(row));
            format!("{table}\n\n{}. {KEY}", count(puzzles.len()))
        }
    }
}

pub(super) fn count(puzzles: usize) -> String {
    format!("{puzzles} puzzle{}", if puzzles == 1 { "" } else { "s" })
}

pub(super) fn task(number: usize, puzzle: &Puzzle) -> String {
    let goal = if puzzle.goal() == GameResult::Win { "win" } else { "save the game" };
    let (mover, grade) = (puzzle.position().mover(), puzzle.grade());
    format!("Puzzle {number} ({grade}): {mover} to move and {goal}.")
}

/// The solution and each wrong move, with their lines and scores.
pub(super) fn answer(puzzle: &Puzzle) -> String {
    let wrong = puzzle.wrong().iter().map(|line| [verdict(puzzle, line), spaced(line.moves())]);
    let rows = [[verdict(puzzle, puzzle.solution()), solution(puzzle)]].into_iter().chain(wrong);
    format!(
        "Theme: {}. Difficulty: {:.1} of 10. From {}.\n\n{}\n\n{KEY} Scores count play past 25.",
        puzzle.theme(),
        puzzle.difficulty(),
        origin(puzzle),
        plain_table(["With best play", "Line"], &[0, 1], rows),
    )
}

/// Such as `C loses 22-26`, with the solver's seeds first.
pub(super) fn verdict(puzzle: &Puzzle, line: &PuzzleLine) -> String {
    let first = line.moves()[0];
    let Some(lead) = line.lead().map(|lead| Lead(lead.clamp(-48, 48) as i8)) else {
        return match (line == puzzle.solution(), puzzle.goal()) {
            (true, GameResult::Win) => format!("{first} wins"),
            (true, _) => format!("{first} draws at least"),
            (false, GameResult::Win) => format!("{first} does not win"),
            (false, _) => format!("{first} loses"),
        };
    };
    let result = match GameResult::of(lead) {
        GameResult::Win => "wins",
        GameResult::Draw => "draws",
        GameResult::Loss => "loses",
    };
    let [own, other] = [lead, -lead].map(|lead| Total::of(0, ALL_SEEDS, lead));
    format!("{first} {result} {own}-{other}")
}

fn solution(puzzle: &Puzzle) -> String {
    let written = puzzle
        .steps()
        .map(|(chosen, is_only)| format!("{chosen}{}", if is_only { "!" } else { "" }));
    written.collect::<Vec<_>>().join(" ")
}

fn origin(puzzle: &Puzzle) -> String {
    let game = puzzle.game().map_or(String::new(), |name| format!("{}, ", name.escape_debug()));
    let missed = puzzle.played().filter(|&played| played != puzzle.solution().moves()[0]);
    let missed = missed.map_or(String::new(), |played| format!(", where {played} was played"));
    format!("{game}ply {}{missed}", puzzle.ply())
}
