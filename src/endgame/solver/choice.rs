//! The moves of one root, narrowed down target by target.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{
    Root,
    meter::Meter,
    region::{Finding, Region},
};
use crate::{
    endgame::loops::Player,
    game::{Lead, Pit, Span},
};

/// What is known of a move: its mover's lead from the pits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub pit: Pit,
    pub proven: Span,
    /// Within `proven`.
    pub likely: Lead,
    /// The plies of the proof of the low bound.
    distance: u16,
    captured: u8,
}

impl Candidate {
    pub fn new(root: &Root, pit: Pit, meter: &mut Meter) -> Self {
        let mut next = root.clone();
        next.play(pit);
        let (captured, ending) = (next.board.captured_since(root.board), next.ending());
        let likely = Lead::of(captured) - ending.unwrap_or_else(|| meter.probe(next.board));
        let is_exact = captured > 0 || ending.is_some();
        let proven = if is_exact { Span::exactly(likely) } else { Span::any(root.board.seeds()) };
        Self { pit, proven, likely, distance: 0, captured }
    }

    /// Least for the best. Among equals, a proof comes first, and then the quickest way on.
    pub fn rank(&self) -> impl Ord + use<> {
        let is_proven = self.proven.low == self.likely;
        let distance = if is_proven { self.distance } else { u16::MAX };
        (Reverse(self.likely), distance, Reverse(self.captured))
    }

    pub fn cap(&mut self, most: Lead) {
        self.proven.high = self.proven.high.min(most).max(self.proven.low);
        self.likely = self.likely.min(self.proven.high);
    }

    fn learn(&mut self, finding: Finding, target: Lead, short_of_it: Lead) {
        match finding {
            Finding::Proven { winner: Player::Attacker, distance } => {
                (self.proven.low, self.distance) = (target, distance);
                self.likely = self.likely.max(target);
            }
            Finding::Proven { winner: Player::Defender, .. } => self.cap(short_of_it),
            Finding::Likely(Player::Attacker) => self.likely = self.likely.max(target),
            Finding::Likely(Player::Defender) => self.likely = self.likely.min(short_of_it),
        }
    }
}

/// Proves things about a root's moves, and keeps each target's region for the next question.
pub(super) struct Chooser<'a> {
    root: &'a Root,
    regions: BTreeMap<Lead, Region>,
}

impl<'a> Chooser<'a> {
    pub fn new(root: &'a Root) -> Self {
        Self { root, regions: BTreeMap::new() }
    }

    /// Works until the best of `moves` is proven to be worth its lead and no move more, or no
    /// more can be done. Then sorts them, best first.
    pub fn choose(&mut self, moves: &mut [Candidate], meter: &mut Meter) {
        let best = |moves: &[Candidate]| moves.iter().map(|candidate| candidate.likely).max();
        let step = Lead::step(self.root.board.rules());
        while let Some(lead) = best(moves) {
            let went_on = self.ask(lead, moves, meter);
            let is_steady = best(moves) == Some(lead);
            if !(is_steady && self.ask(lead + step, moves, meter) || went_on) {
                break;
            }
        }
        moves.sort_by_key(Candidate::rank);
    }

    /// The regions that hold the mover to `lead` from below and from above, if there are any.
    pub fn proofs_of(&self, lead: Lead) -> [Option<&Region>; 2] {
        let above = lead + Lead::step(self.root.board.rules());
        [lead, above].map(|target| self.regions.get(&target))
    }

    /// Takes a step on whether any of `moves` reaches `target`, if that is open and work is left.
    fn ask(&mut self, target: Lead, moves: &mut [Candidate], meter: &mut Meter) -> bool {
        let reaches = |candidate: &Candidate| candidate.proven.reaches(target);
        let open = moves.iter().filter(|candidate| reaches(candidate).is_none());
        let open: Vec<_> = open.map(|candidate| candidate.pit).collect();
        let is_reached = moves.iter().any(|candidate| reaches(candidate) == Some(true));
        if is_reached || open.is_empty() || meter.is_stopped() {
            return false;
        }
        let region =
            self.regions.entry(target).or_insert_with(|| Region::new(self.root, target, meter));
        if region.is_spent() {
            return false;
        }
        let short_of_it = target - Lead::step(self.root.board.rules());
        for (pit, finding) in region.advance(self.root, &open, meter) {
            let asked = moves.iter_mut().filter(|candidate| candidate.pit == pit);
            asked.for_each(|candidate| candidate.learn(finding, target, short_of_it));
        }
        true
    }
}
