//! The order in which a node's moves are tried.

use super::units::Depth;
use crate::game::{Board, Pit, ROW_PITS};

/// How often sowing so many seeds from a pit has caused a cutoff, for each side.
pub(super) struct History([[[i32; 16]; ROW_PITS]; 2]);

impl History {
    const LIMIT: i32 = 8192;

    pub const fn new() -> Self {
        Self([[[0; 16]; ROW_PITS]; 2])
    }

    fn slot(&mut self, board: Board, pit: Pit) -> &mut i32 {
        let seeds = usize::from(board.own().seeds_in(pit).min(15));
        &mut self.0[board.mover() as usize][pit.index()][seeds]
    }

    /// Rewards the move that caused a cutoff, and marks down those tried before it.
    pub fn learn(&mut self, board: Board, tried: &[Candidate], depth: Depth) {
        let bonus = (depth.0 * depth.0).min(Self::LIMIT / 8);
        for (index, candidate) in tried.iter().enumerate() {
            let change = if index + 1 == tried.len() { bonus } else { -bonus };
            let slot = self.slot(board, candidate.pit);
            *slot += change - *slot * bonus / Self::LIMIT;
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub pit: Pit,
    pub child: Board,
    priority: i32,
}

/// A node's moves, most promising first: the table's move, captures by size, then by history.
pub(super) struct Candidates {
    sorted: [Candidate; ROW_PITS],
    len: usize,
}

impl Candidates {
    #[inline]
    pub fn new(board: Board, table_move: Option<Pit>, history: &mut History) -> Self {
        let filler = Candidate { pit: Pit::ALL[0], child: board, priority: 0 };
        let mut candidates = Self { sorted: [filler; ROW_PITS], len: 0 };
        for pit in board.moves() {
            let child = board.play(pit);
            let priority = if table_move == Some(pit) {
                i32::MAX
            } else {
                i32::from(child.captured_since(board)) * History::LIMIT + *history.slot(board, pit)
            };
            candidates.insert(Candidate { pit, child, priority });
        }
        candidates
    }

    fn insert(&mut self, candidate: Candidate) {
        let mut place = self.len;
        while place > 0 && self.sorted[place - 1].priority < candidate.priority {
            self.sorted[place] = self.sorted[place - 1];
            place -= 1;
        }
        self.sorted[place] = candidate;
        self.len += 1;
    }

    pub fn as_slice(&self) -> &[Candidate] {
        &self.sorted[..self.len]
    }
}
