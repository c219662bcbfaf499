//! Gathers a proof from the prover's table, and proves again the parts that it has lost.

use rustc_hash::FxHashMap;

use super::{
    file::{Claim, Proof, Strategy},
    goal::Goal,
    prover::{Prover, Subject},
};
use crate::game::{Game, PitSet, Span};

impl Prover<'_> {
    /// The proof that the mover's final lead lies within `span`, for the game that the root is of.
    /// `None` if `should_stop`, which gets the nodes so far, ends a search that it needs.
    pub fn gather_proof(
        &mut self,
        game: &Game,
        span: Span,
        should_stop: &mut dyn FnMut(u64) -> bool,
    ) -> Option<Proof> {
        let (mut strategies, root) = (Vec::new(), self.leaves.root.board);
        for claim in Claim::both_ends(span, root.mover()) {
            strategies.push(Strategy { claim, branches: self.branches(claim, should_stop)? });
        }
        let table_seeds = self.leaves.table_seeds.min(root.seeds());
        Some(Proof { game: game.clone(), table_seeds, strategies })
    }

    /// Walks one claim's proof depth first.
    fn branches(
        &mut self,
        claim: Claim,
        should_stop: &mut dyn FnMut(u64) -> bool,
    ) -> Option<Vec<u8>> {
        let mut next = match self.goal(Subject::Position, claim) {
            (_, Some(holds)) => return holds.then(Vec::new),
            (goal, None) => Some(goal),
        };
        let (mut branches, mut path) = (Vec::new(), Vec::<Step>::new());
        // Where each goal's branch is.
        let mut places = FxHashMap::default();
        loop {
            if let Some(goal) = next.take() {
                let pits = match goal.is_claimants_turn() {
                    true => {
                        let pit = self.keeping_move(goal.board, claim.lead, should_stop)?;
                        PitSet::from_iter([pit])
                    }
                    false => goal.board.moves(),
                };
                places.insert(goal.key(), branches.len());
                path.push(Step { goal, place: branches.len(), pits });
                branches.push(pits.map(|pit| 1 << pit.index()).sum());
            }
            let Some(Step { goal, pits, .. }) = path.last_mut() else { return Some(branches) };
            let Some(child) = pits.next().map(|pit| goal.after(pit)) else {
                path.pop();
                continue;
            };
            match self.leaves.settle(goal.board, child) {
                Some(true) => continue,
                Some(false) => return None,
                None => {}
            }
            if let Some(&place) = places.get(&child.key()) {
                let Ok(depth) = path.binary_search_by_key(&place, |step| step.place) else {
                    continue;
                };
                // A loop: the table lost a goal, which was then proven from one that rested on it.
                // So the goals of the loop are forgotten, and proven afresh.
                path.drain(depth..).for_each(|step| self.table.forget(step.goal.key()));
                places.retain(|_, other| *other < place);
                branches.truncate(place);
                if should_stop(self.nodes) {
                    return None;
                }
            }
            next = Some(child);
        }
    }
}

/// A goal on the walk's path.
struct Step {
    goal: Goal,
    /// The index of its branch.
    place: usize,
    /// The moves that are left to follow.
    pits: PitSet,
}
