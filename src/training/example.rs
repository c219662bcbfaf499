//! A board with what the network should say of it: from the tables, and packed for storing.

use std::array;

use bytemuck::{Pod, Zeroable};

use crate::{
    endgame::Tables,
    eval::Forecast,
    game::{ALL_SEEDS, Board, Ending, Lead, Pit, PitSet, ROW_PITS, Row, Rules, Side},
};

/// Every rule set's built-in tables answer for boards with this few seeds.
pub(super) const SOLVED_SEEDS: u8 = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Example {
    pub board: Board,
    /// How many of the seeds on the board the mover will take.
    pub share: Forecast,
    /// The best moves. It is empty if there is no move.
    pub best: PitSet,
}

impl Example {
    /// The exact answers, if the board is inside the tables or has no move.
    pub fn exact(board: Board, tables: &Tables) -> Option<Self> {
        Solved::new(board, tables).map(|solved| solved.example())
    }
}

/// A board with the exact lead of each move.
pub(super) struct Solved {
    board: Board,
    leads: [Lead; ROW_PITS],
    lead: Lead,
}

impl Solved {
    pub fn new(board: Board, tables: &Tables) -> Option<Self> {
        let mut leads = [Ending::NoMove.lead_from_pits(board); ROW_PITS];
        if !board.moves().is_empty() && board.seeds() > tables.max_seeds() {
            return None;
        }
        for pit in board.moves() {
            let next = board.play(pit);
            leads[pit.index()] = Lead::of(next.captured_since(board)) - tables.probe(next)?;
        }
        let lead = board.moves().map(|pit| leads[pit.index()]).max().unwrap_or(leads[0]);
        Some(Self { board, leads, lead })
    }

    /// The lead that a move gives away.
    pub fn cost(&self, pit: Pit) -> u8 {
        self.lead.0.abs_diff(self.leads[pit.index()].0)
    }

    pub fn example(&self) -> Example {
        let &Self { board, lead, .. } = self;
        let best = board.moves().filter(|&pit| self.cost(pit) == 0).collect();
        Example { board, share: Forecast::certain(board.seeds(), lead), best }
    }
}

/// An [`Example`] as it is stored.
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
    pub fn new(Example { board, share, best }: &Example) -> Self {
        let at_least = array::from_fn(|i| (255.0 * share.at_least(i as u8 + 1)).round() as u8);
        let best = best.fold(0, |bits, pit| bits | 1 << pit.index());
        Self { rows: [board.own().pits(), board.other().pits()], at_least, best }
    }

    pub fn board(&self) -> Board {
        let [own, other] = self.rows.map(|pits| Row::new(pits, 0));
        Board::new(own, other, Side::South, Rules::Abapa)
    }

    pub fn example(&self) -> Example {
        let chance = |target: u8| f32::from(self.at_least[usize::from(target) - 1]) / 255.0;
        let (board, is_best) = (self.board(), |pit: &Pit| self.best >> pit.index() & 1 == 1);
        let best = board.moves().filter(is_best).collect();
        Example { board, share: Forecast::new(board.seeds(), chance), best }
    }

    pub fn is_valid(&self) -> bool {
        let seeds: u32 = self.rows.as_flattened().iter().map(|&pit| u32::from(pit)).sum();
        (1..=ALL_SEEDS.into()).contains(&seeds)
    }
}
