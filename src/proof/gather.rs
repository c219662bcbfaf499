//! Gathers a proof from the prover's table, and proves again the parts that it has lost.

use rustc_hash::FxHashSet;

use super::{
    file::{Claim, Proof, Strategy},
    goal::Goal,
    prover::{Prover, Subject},
};
use crate::game::{Game, Pit, PitSet, Span};

/// Boards between two reports of progress.
const REPORT_INTERVAL: usize = 1 << 14;

/// How the caller follows the work.
pub(crate) struct Gathering<'a> {
    /// Gets the nodes so far, before each search.
    pub should_stop: &'a mut dyn FnMut(u64) -> bool,
    /// Hears now and then that so many more boards are gathered.
    pub on_boards: &'a mut dyn FnMut(usize),
}

impl Prover<'_> {
    /// The proof that the mover's final lead lies within `span`, and after each of `moves` within its own,
    /// for the game that the root is of. `None` if a search that it needs is stopped.
    pub fn gather_proof(
        &mut self,
        game: &Game,
        span: Span,
        moves: &[(Pit, Span)],
        gathering: &mut Gathering,
    ) -> Option<Proof> {
        let root = self.leaves.root.board;
        // A position is worth as much as its best move, so what follows from that is left out.
        let [floor, ceiling] = Claim::both_ends(span, root.mover());
        let has_floor = moves.iter().any(|(_, of_move)| of_move.low >= span.low);
        let mut claims = Vec::from_iter((!has_floor).then_some((None, floor)));
        claims.push((None, ceiling));
        for &(pit, of_move) in moves {
            let [floor, ceiling] = Claim::both_ends(of_move, root.mover());
            claims.push((Some(pit), floor));
            claims.extend((of_move.high < span.high).then_some((Some(pit), ceiling)));
        }
        let strategy = |(first, claim)| self.strategy(first, claim, gathering);
        let strategies = claims.into_iter().map(strategy).collect::<Option<_>>()?;
        let table_seeds = self.leaves.table_seeds.min(root.seeds());
        Some(Proof { game: game.clone(), table_seeds, strategies, lists_replies: false })
    }

    /// Walks one claim's proof depth first.
    fn strategy(
        &mut self,
        first: Option<Pit>,
        claim: Claim,
        gathering: &mut Gathering,
    ) -> Option<Strategy> {
        let (mut walk, mut next) = (Walk::default(), None);
        match (self.goal(Subject::Position, claim), first) {
            ((root, _), Some(pit)) => walk.enter(root, PitSet::from_iter([pit])),
            ((_, Some(false)), None) => return None,
            ((_, Some(true)), None) => {}
            ((root, None), None) => next = Some(root),
        }
        loop {
            if let Some(goal) = next.take() {
                if goal.is_claimants_turn() {
                    let pit = self.keeping_move(goal.board, claim.lead, gathering.should_stop)?;
                    walk.enter(goal, PitSet::from_iter([pit]));
                    walk.branches.push(1 << pit.index());
                } else {
                    walk.enter(goal, goal.board.moves());
                    self.leaves.prefetch_captures(goal);
                    goal.board.moves().for_each(|pit| self.table.prefetch(goal.after(pit).key()));
                }
                if walk.boards.len().is_multiple_of(REPORT_INTERVAL) {
                    (gathering.on_boards)(REPORT_INTERVAL);
                }
            }
            let Some(Step { goal, pits, .. }) = walk.path.last_mut() else {
                let (boards, branches) = (walk.boards.len(), walk.branches);
                return Some(Strategy { claim, first, boards, branches });
            };
            let Some(child) = pits.next().map(|pit| goal.after(pit)) else {
                walk.path.pop();
                continue;
            };
            match self.leaves.settle(goal.board, child) {
                Some(true) => continue,
                Some(false) => return None,
                None => {}
            }
            if walk.seen.contains(&child.board.packed()) {
                let Some(depth) = walk.depth_of(child) else { continue };
                // A loop: the table lost a goal, which was then proven from one that rested on it.
                // So the goals of the loop are forgotten, and proven afresh.
                walk.path[depth..].iter().for_each(|step| self.table.forget(step.goal.key()));
                walk.go_back_before(depth);
                if (gathering.should_stop)(self.nodes) {
                    return None;
                }
            }
            next = Some(child);
        }
    }
}

#[derive(Default)]
struct Walk {
    /// Those that it has come to, packed, in that order.
    boards: Vec<u64>,
    seen: FxHashSet<u64>,
    branches: Vec<u8>,
    path: Vec<Step>,
}

/// A goal on the walk's path.
struct Step {
    goal: Goal,
    /// The moves that are left to follow.
    pits: PitSet,
    boards_before: usize,
    branches_before: usize,
}

impl Walk {
    fn enter(&mut self, goal: Goal, pits: PitSet) {
        let (boards_before, branches_before) = (self.boards.len(), self.branches.len());
        self.path.push(Step { goal, pits, boards_before, branches_before });
        self.boards.push(goal.board.packed());
        self.seen.insert(goal.board.packed());
    }

    /// Where a goal is on the path, if it is.
    fn depth_of(&self, goal: Goal) -> Option<usize> {
        self.path.iter().position(|step| step.goal.board == goal.board)
    }

    /// Undoes all that it has done since it came to the goal at `depth`.
    fn go_back_before(&mut self, depth: usize) {
        let Step { boards_before, branches_before, .. } = self.path[depth];
        self.boards.drain(boards_before..).for_each(|board| _ = self.seen.remove(&board));
        self.branches.truncate(branches_before);
        self.path.truncate(depth);
    }
}
