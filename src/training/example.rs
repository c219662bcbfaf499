//! A board and what the network should say of it.

use crate::{
    endgame::Tables,
    eval::Forecast,
    game::{Board, Ending, Lead, Pit, PitSet, ROW_PITS},
};

/// Every rule set's built-in tables answer for boards with this few seeds.
pub(super) const SOLVED_SEEDS: u8 = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Example {
    pub board: Board,
    pub share: Forecast,
    /// Empty if there is no move.
    pub best: PitSet,
}

impl Example {
    /// The exact answers, if the board is inside the tables or has no move.
    pub fn known(board: Board, endgames: &Tables) -> Option<Self> {
        Solved::new(board, endgames).map(|solved| solved.example())
    }
}

/// A board with the exact lead of each move.
pub(super) struct Solved {
    board: Board,
    leads: [Lead; ROW_PITS],
    lead: Lead,
}

impl Solved {
    pub fn new(board: Board, endgames: &Tables) -> Option<Self> {
        let mut leads = [Ending::NoMove.lead_from_pits(board); ROW_PITS];
        if !board.moves().is_empty() && board.seeds() > endgames.max_seeds() {
            return None;
        }
        for pit in board.moves() {
            let next = board.play(pit);
            leads[pit.index()] = Lead::of(next.captured_since(board)) - endgames.probe(next)?;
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
