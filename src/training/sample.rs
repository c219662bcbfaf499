//! A labelled board, packed for storing.

use std::array;

use bytemuck::{Pod, Zeroable};

use super::example::Example;
use crate::{
    eval::Forecast,
    game::{ALL_SEEDS, Board, Pit, ROW_PITS, Row, Rules, Side},
};

/// A board and its label, as stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sample {
    /// The mover's row, then the opponent's.
    rows: [[u8; ROW_PITS]; 2],
    /// In 255ths, the chance that the mover takes at least one seed, two, and so on.
    at_least: [u8; ALL_SEEDS as usize],
    /// A bit for each pit that is a best move.
    best: u8,
}

impl Sample {
    pub(super) fn new(Example { board, share, best }: &Example) -> Self {
        let at_least = array::from_fn(|i| (255.0 * share.at_least(i as u8 + 1)).round() as u8);
        let best = best.fold(0, |bits, pit| bits | 1 << pit.index());
        Self { rows: [board.own().pits(), board.other().pits()], at_least, best }
    }

    pub(super) fn board(&self) -> Board {
        let [own, other] = self.rows.map(|pits| Row::new(pits, 0));
        Board::new(own, other, Side::South, Rules::Abapa)
    }

    pub(super) fn example(&self) -> Example {
        let chance = |target: u8| f32::from(self.at_least[usize::from(target) - 1]) / 255.0;
        let (board, is_best) = (self.board(), |pit: &Pit| self.best >> pit.index() & 1 == 1);
        let best = board.moves().filter(is_best).collect();
        Example { board, share: Forecast::new(board.seeds(), chance), best }
    }

    pub(super) fn is_valid(&self) -> bool {
        let seeds: u32 = self.rows.as_flattened().iter().map(|&pit| u32::from(pit)).sum();
        (1..=ALL_SEEDS.into()).contains(&seeds)
    }
}
