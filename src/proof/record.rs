//! Gathers a proof from the prover's table, and proves again the parts that it has lost.

use rustc_hash::FxHashMap;

use super::{
    file::{Claim, Proof, Strategy, branch},
    goal::{Goal, GoalKey},
    prover::{Prover, Subject},
};
use crate::game::{Game, PitSet, Span};

impl Prover<'_> {
    /// The proof that the mover's final lead lies within `span`, for the game that the root is of.
    /// `None` if `should_stop`, which gets the nodes so far, ends a search that it needs.
    pub fn record(
        &mut self,
        game: &Game,
        span: Span,
        should_stop: &mut dyn FnMut(u64) -> bool,
    ) -> Option<Proof> {
        let (mut strategies, root) = (Vec::new(), self.leaves.root.board);
        for claim in Claim::both_ends(span, root.mover()) {
            let (branches, places, path) = Default::default();
            let recorder = Recorder { prover: self, claim, should_stop, branches, places, path };
            strategies.push(Strategy { claim, branches: recorder.run()? });
        }
        let table_seeds = self.leaves.table_seeds.min(root.seeds());
        Some(Proof { game: game.clone(), table_seeds, strategies })
    }
}

struct Recorder<'a, 'p> {
    prover: &'a mut Prover<'p>,
    claim: Claim,
    should_stop: &'a mut dyn FnMut(u64) -> bool,
    branches: Vec<u8>,
    /// Where each goal's branch is.
    places: FxHashMap<GoalKey, usize>,
    path: Vec<Step>,
}

struct Step {
    goal: Goal,
    place: usize,
    /// The moves that are left to follow.
    pits: PitSet,
}

impl Recorder<'_, '_> {
    fn run(mut self) -> Option<Vec<u8>> {
        match self.prover.goal(Subject::Position, self.claim) {
            (_, Some(holds)) => return holds.then(Vec::new),
            (goal, None) => self.enter(goal)?,
        }
        while let Some(Step { goal, pits, .. }) = self.path.last_mut() {
            let Some(pit) = pits.next() else {
                self.path.pop();
                continue;
            };
            let next = goal.after(pit);
            match self.prover.leaves.settle(goal.board, next) {
                Some(true) => {}
                Some(false) => return None,
                None => self.visit(next)?,
            }
        }
        Some(self.branches)
    }

    fn visit(&mut self, goal: Goal) -> Option<()> {
        let Some(&place) = self.places.get(&goal.key()) else { return self.enter(goal) };
        let Ok(depth) = self.path.binary_search_by_key(&place, |step| step.place) else {
            return Some(());
        };
        // A loop. One of its goals was lost, and proven again by one that had rested on it.
        self.path.drain(depth..).for_each(|step| self.prover.table.forget(step.goal.key()));
        self.places.retain(|_, other| *other < place);
        self.branches.truncate(place);
        (!(self.should_stop)(self.prover.nodes)).then(|| self.enter(goal))?
    }

    fn enter(&mut self, goal: Goal) -> Option<()> {
        let pits = match goal.is_claimants_turn() {
            true => PitSet::from_iter([self.prover.keeping_move(
                goal.board,
                self.claim.lead,
                self.should_stop,
            )?]),
            false => goal.board.moves(),
        };
        let place = self.branches.len();
        self.branches.push(branch(pits));
        self.places.insert(goal.key(), place);
        self.path.push(Step { goal, place, pits });
        Some(())
    }
}
