//! What the estimate of a proof's size is told about a goal.

use std::f32::consts::LOG2_E;

use super::{cost::doubled, goal::Goal};
use crate::{
    eval::Network,
    game::{Board, ROW_PITS},
};

const PITS: usize = 2 * ROW_PITS;
/// Each clue is a number below this, and larger ones count as the largest.
pub(crate) const CLUE_VALUES: usize = 64;
pub(crate) const CLUES: usize = PITS + 12;

/// The pits, the way to the tables, the captures on offer, and the network's odds of the goal and
/// of harder ones. Those tell how many seeds the claimant can give away to reach the tables sooner.
#[derive(Clone, Copy)]
pub(crate) struct Clues {
    values: [u8; CLUES],
    is_claimants_turn: bool,
    /// The log-odds of the goal, in 64ths.
    odds: i32,
}

impl Clues {
    /// For a goal that is open, with tables to `table_seeds`.
    #[inline]
    pub fn of(goal: Goal, network: &Network, table_seeds: u8) -> Self {
        let (board, needed) = (goal.board, goal.seeds_needed());
        let (seeds, is_claimants_turn) = (board.seeds(), goal.is_claimants_turn());
        let above = seeds.saturating_sub(table_seeds).max(1);
        let targets = [0, 1, 3, above + 1].map(|spare| needed + spare);
        let odds = match is_claimants_turn {
            true => network.odds(board, targets),
            false => {
                network.odds(board, targets.map(|t| (seeds + 1).saturating_sub(t))).map(|o| -o)
            }
        };
        // The share that is left of the way, so that one entry means "this ends it".
        let capture = |board| match largest_capture(board) {
            0 => 0,
            taken => 8 * taken.min(7) + above.saturating_sub(taken).min(7),
        };
        let passed = Board::new(board.other(), board.own(), !board.mover(), board.rules());

        let pits = [board.own().pits(), board.other().pits()];
        let pits = pits.as_flattened();
        let mut values = [0; CLUES];
        for (pit, &heap) in pits.iter().enumerate() {
            let landing = (pit + 1 + (usize::from(heap) + PITS - 2) % (PITS - 1)) % PITS;
            values[pit] = 4 * heap.min(15) + pits[landing].min(3);
        }
        let [a, b, c, d] = odds.map(|odds| (odds / 32 + 24).clamp(0, 48) as u8);
        let (own, moves) = (board.own().seeds(), board.moves().len() as u8);
        let rest = [
            a,
            b,
            c,
            d,
            above,
            seeds / 2,
            needed,
            own,
            seeds - own,
            moves,
            capture(board),
            capture(passed),
        ];
        values[PITS..].copy_from_slice(&rest);
        Self { values, is_claimants_turn, odds: odds[0] }
    }

    /// Which of the estimate's two networks applies.
    pub fn turn(&self) -> usize {
        self.is_claimants_turn.into()
    }

    /// The inputs that are on, one for each clue.
    #[inline]
    pub fn inputs(&self) -> impl Iterator<Item = usize> {
        let input = |(clue, &value): (usize, &u8)| {
            clue * CLUE_VALUES + usize::from(value).min(CLUE_VALUES - 1)
        };
        self.values.iter().enumerate().map(input)
    }

    pub const fn is_likely(&self) -> bool {
        self.odds > 0
    }

    /// The factor on a proof's size for the risk that there is none.
    #[inline]
    pub fn doubt(&self) -> f32 {
        1.0 + doubled(1.0 - LOG2_E * self.odds as f32 / 64.0)
    }
}

#[inline]
fn largest_capture(board: Board) -> u8 {
    board.own().occupied().map(|pit| board.play(pit).captured_since(board)).max().unwrap_or(0)
}
