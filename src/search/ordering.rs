//! The order in which a node's moves are tried: the table's move, then by the network's doubts
//! about each move and the look of each child.

use arrayvec::ArrayVec;

use super::{
    params,
    score::Score,
    units::Ply,
    visit::Node,
    worker::{Aborted, Worker},
};
use crate::{
    eval::Doubt,
    game::{Board, Pit, ROW_PITS},
};

/// A turn holds its pit in these bits, and the doubt above them.
const PIT_BITS: u32 = 3;
const FAVOURITE: Doubt = Doubt(-1);
const VISITED: i32 = i32::MAX;

/// A move, and a first look at where it leads.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub pit: Pit,
    pub doubt: Doubt,
    pub child: Node,
}

impl Candidate {
    /// For the side that plays the move.
    fn promise(&self) -> Score {
        -self.child.guess - self.doubt.0 * params::ORDER_DOUBT
    }
}

/// Hands out a node's children, visiting as few as it can, since a visit may run the network.
pub(super) struct Picker {
    /// By pit, as are the turns.
    boards: [Board; ROW_PITS],
    /// The least is visited first.
    turns: [i32; ROW_PITS],
    /// Visited children that have not been handed out, the most promising last.
    waiting: ArrayVec<Candidate, ROW_PITS>,
    /// Moves that were handed out and given back.
    put_off: ArrayVec<Candidate, ROW_PITS>,
    is_last_round: bool,
    /// That of the first turn, which any tolerance admits, so that there is always a move.
    least_doubt: Doubt,
}

impl Picker {
    #[inline(always)]
    pub fn new(node: &Node, favourite: Option<Pit>, worker: &Worker<'_>) -> Self {
        let (mut boards, mut turns) = ([node.board; ROW_PITS], [VISITED; ROW_PITS]);
        for pit in node.board.moves() {
            let child = node.board.play(pit);
            worker.shared.table.prefetch(child.key());
            let doubt = if favourite == Some(pit) { FAVOURITE } else { node.doubts.of(pit) };
            boards[pit.index()] = child;
            turns[pit.index()] = doubt.0 << PIT_BITS | pit.index() as i32;
        }
        let least_doubt = Doubt(turns.into_iter().fold(VISITED, i32::min) >> PIT_BITS);
        Self {
            boards,
            turns,
            waiting: ArrayVec::new(),
            put_off: ArrayVec::new(),
            is_last_round: false,
            least_doubt,
        }
    }

    /// Takes a move back, to come again after all others. It refuses once those have been tried.
    pub fn put_off(&mut self, candidate: &Candidate) -> bool {
        !self.is_last_round && self.put_off.try_push(*candidate).is_ok()
    }

    /// The next move of those within `tolerance`, whose child is at `ply`. Once one promises
    /// about `enough`, the others can wait to be visited.
    #[inline(always)]
    pub fn next(
        &mut self,
        worker: &mut Worker<'_>,
        enough: Score,
        tolerance: Doubt,
        ply: Ply,
    ) -> Result<Option<Candidate>, Aborted> {
        loop {
            let turn = self.turns.into_iter().fold(VISITED, i32::min);
            let doubt = Doubt(turn >> PIT_BITS);
            let pit = Pit::new(turn as usize % (1 << PIT_BITS))
                .filter(|_| doubt <= tolerance.max(self.least_doubt));
            let will_do =
                |best: &Candidate| best.promise() + doubt.0 * params::EAGER_DOUBT >= enough;
            let Some(pit) = pit.filter(|_| !self.waiting.last().is_some_and(will_do)) else {
                self.is_last_round |= self.waiting.is_empty();
                return Ok(self.waiting.pop().or_else(|| self.put_off.pop_at(0)));
            };
            self.turns[pit.index()] = VISITED;
            let child = worker.visit(self.boards[pit.index()], ply)?;
            let candidate = Candidate { pit, doubt: doubt.max(Doubt::NONE), child };
            if doubt == FAVOURITE {
                return Ok(Some(candidate));
            }
            let worse = self.waiting.iter().filter(|other| other.promise() < candidate.promise());
            self.waiting.insert(worse.count(), candidate);
        }
    }
}
