//! The order in which a node's moves are tried: the table's move, then by the look of each child.

use arrayvec::ArrayVec;

use super::{
    score::Score,
    units::Ply,
    visit::Node,
    worker::{Aborted, Worker},
};
use crate::game::{Board, Pit, ROW_PITS};

/// A priority holds its pit in these bits, and the move's merit above them.
const PIT_BITS: u32 = 3;
const FAVOURITE: i32 = 1 << 20;
const VISITED: i32 = -1;

/// Hands out a node's children, visiting as few as it can, since a visit may run the network.
pub(super) struct Picker {
    /// By pit, as are the priorities.
    boards: [Board; ROW_PITS],
    priorities: [i32; ROW_PITS],
    /// Visited children that have not been handed out.
    waiting: ArrayVec<(Pit, Node), ROW_PITS>,
}

impl Picker {
    #[inline(always)]
    pub fn new(board: Board, favourite: Option<Pit>, worker: &Worker<'_>) -> Self {
        let (mut boards, mut priorities) = ([board; ROW_PITS], [VISITED; ROW_PITS]);
        for pit in board.moves() {
            let child = board.play(pit);
            worker.shared.table.prefetch(child.key());
            let is_favourite = i32::from(favourite == Some(pit));
            let merit = i32::from(worker.history.merit(board, pit)) << PIT_BITS;
            boards[pit.index()] = child;
            priorities[pit.index()] = (is_favourite * FAVOURITE) | merit | pit.index() as i32;
        }
        Self { boards, priorities, waiting: ArrayVec::new() }
    }

    /// The next child, which is at `ply`. One that promises `enough` is handed out at once.
    #[inline(always)]
    pub fn next(
        &mut self,
        worker: &mut Worker<'_>,
        enough: Score,
        ply: Ply,
    ) -> Result<Option<(Pit, Node)>, Aborted> {
        loop {
            let priority = self.priorities.into_iter().fold(VISITED, i32::max);
            let Some(pit) = Pit::new(priority as usize % (1 << PIT_BITS)) else { break };
            self.priorities[pit.index()] = VISITED;
            let child = worker.visit(self.boards[pit.index()], ply)?;
            if priority >= FAVOURITE || -child.guess >= enough {
                return Ok(Some((pit, child)));
            }
            self.waiting.push((pit, child));
        }
        let best = (0..self.waiting.len()).min_by_key(|&place| self.waiting[place].1.guess);
        Ok(best.map(|place| self.waiting.swap_remove(place)))
    }
}
