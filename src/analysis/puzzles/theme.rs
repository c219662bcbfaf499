//! What a puzzle is about, by tests on its solution.

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use crate::game::{Board, Ending, Game, Pit, ROW_PITS};

/// A pit with so many seeds sows right round the board.
const LARGE_PIT: u8 = 2 * ROW_PITS as u8;

/// What the solution of a [`Puzzle`](super::Puzzle) is about. It displays as in JSON, such as `large-pit`.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    VariantArray,
)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Theme {
    /// The point is a capture, at once or at the end of a combination.
    Capture,
    /// The first move threatens a capture, or is the only one that parries the opponent's.
    Threat,
    /// The game ends with the opponent's row empty, and the solver keeps the seeds that are left.
    Starving,
    /// The solver holds a pit back, and later captures by sowing 12 seeds or more from it.
    LargePit,
    /// A move that would take all of a side's seeds, and so takes none, is a trap or a shield.
    GrandSlam,
    /// A quiet move that reaches the goal only because the opponent may not pass.
    Tempo,
}

impl Theme {
    /// Every theme.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The first whose test the solution passes. `is_zugzwang` says whether the goal would be out
    /// of reach if the opponent could pass after the first move.
    pub(super) fn of(solution: &Game, is_zugzwang: impl FnOnce() -> bool) -> Option<Self> {
        let boards: Vec<Board> = solution.positions().iter().map(|at| at.board()).collect();
        let (start, after) = (boards[0], boards[1]);
        let sown = |ply: usize| (boards[ply], solution.moves()[ply].pit());
        let plies = 0..solution.moves().len();
        let mut captures = plies.clone().step_by(2).filter(|&ply| solution.captured_at(ply) > 0);
        let is_from_large_pit = |(board, pit): (Board, Pit)| board.own().seeds_in(pit) >= LARGE_PIT;

        Some(if plies.map(|ply| boards[ply]).any(has_grand_slam) {
            Self::GrandSlam
        } else if starves(solution) {
            Self::Starving
        } else if captures.clone().filter(|&ply| ply > 0).map(sown).any(is_from_large_pit) {
            Self::LargePit
        } else if solution.captured_at(0) > 0 {
            Self::Capture
        } else if after.passed().largest_capture() > start.largest_capture() || parries(solution) {
            Self::Threat
        } else if is_zugzwang() {
            Self::Tempo
        } else {
            captures.next().map(|_| Self::Capture)?
        })
    }
}

/// Whether the opponent threatens a capture, and of three moves or more, only the first move of
/// `solution` prevents it.
pub(super) fn parries(solution: &Game) -> bool {
    let (start, first) = (solution.start().board(), solution.moves()[0].pit());
    let is_safe = |pit| start.play(pit).largest_capture() == 0;
    start.moves().len() >= 3
        && start.passed().largest_capture() > 0
        && start.moves().all(|pit| is_safe(pit) == (pit == first))
}

fn has_grand_slam(board: Board) -> bool {
    board.own().occupied().any(|pit| board.is_grand_slam(pit))
}

fn starves(solution: &Game) -> bool {
    let has_no_move = solution.outcome().is_some_and(|end| end.ending() == Ending::NoMove);
    has_no_move && !solution.position().row(solution.start().mover()).is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::ReadOptions;

    #[test]
    fn each_theme_has_its_test() {
        for (position, line, is_zugzwang, theme) in [
            ("0-0-1-0-0-1-1-0-0-0-3-0-21-21-S", "F", false, Some(Theme::Capture)),
            ("0-0-0-0-1-0-1-0-0-3-0-0-22-21-S", "E", true, Some(Theme::Threat)),
            ("0-0-1-0-1-3-0-0-3-0-0-1-20-19-S", "C", false, None),
            ("0-0-1-0-1-3-0-0-3-0-0-1-20-19-S", "C", true, Some(Theme::Tempo)),
            ("1-0-0-0-0-3-0-0-3-0-0-1-20-20-S", "A", false, None),
            ("0-0-0-0-0-1-0-3-0-0-0-0-22-22-S", "F", false, None),
            ("1-0-3-0-0-0-0-0-0-0-0-1-22-21-S", "Af", false, Some(Theme::Starving)),
            ("1-0-0-0-0-12-0-0-0-3-3-0-15-14-S", "AeF", false, Some(Theme::LargePit)),
            ("1-0-0-0-0-1-1-0-0-0-0-0-23-22-S", "A", false, Some(Theme::GrandSlam)),
        ] {
            let solution =
                Game::read(&format!("{position} {line}"), ReadOptions::default()).unwrap();
            assert_eq!(Theme::of(&solution, || is_zugzwang), theme, "{position} {line}");
        }
    }
}
