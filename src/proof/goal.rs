//! What is left to prove at one board, and what that is expected to cost.

use crate::game::{Board, Ending, Lead, Pit, Side};

/// The boards that a proof is expected to need still, raised by any doubt that there is one.
pub(super) type Cost = f32;

pub(super) const PROVEN: Cost = 0.0;
/// Not worth another try. That is no refutation: it may come of a repetition.
pub(super) const HOPELESS: Cost = Cost::INFINITY;

/// The cost of a goal that is known to hold, or to fail.
pub(super) const fn settled(holds: bool) -> Cost {
    if holds { PROVEN } else { HOPELESS }
}

/// "From this board, the claimant takes at least so many of the seeds in the pits."
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Goal {
    pub board: Board,
    pub claimant: Side,
    /// In half seeds, which only Awari needs. It may be none, or more than there are.
    halves: i16,
}

/// A goal, without loss: two that are the same here have the same proofs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct GoalKey {
    /// The pits in unary, then a bit each for the mover and the claimant. It is never zero.
    pub board: u64,
    pub halves: u8,
}

impl Goal {
    /// That the claimant's final lead is at least `lead`, stores included.
    pub fn new(board: Board, claimant: Side, lead: Lead) -> Self {
        let stores = Lead::in_stores(board);
        let stores = if board.mover() == claimant { stores } else { -stores };
        let halves = i16::from(board.seeds()) + i16::from(lead.0) - i16::from(stores.0);
        let step = i16::from(Lead::step(board.rules()).0);
        Self { board, claimant, halves: halves + halves.rem_euclid(step) }
    }

    pub fn is_claimants_turn(self) -> bool {
        self.board.mover() == self.claimant
    }

    #[inline]
    pub fn after(self, pit: Pit) -> Self {
        let board = self.board.play(pit);
        let taken = if self.is_claimants_turn() { board.captured_since(self.board) } else { 0 };
        Self { board, halves: self.halves - 2 * i16::from(taken), ..self }
    }

    /// The whole seeds that the claimant still needs.
    pub fn seeds_needed(self) -> u8 {
        (self.halves.max(0) as u8).div_ceil(2)
    }

    /// The least final lead with which the opponent refutes it, at the opponent's turn.
    pub fn refuting_lead(self) -> Lead {
        let conceded = Lead::from_halves_taken(self.halves as u8, self.board.seeds());
        Lead::in_stores(self.board) - conceded + Lead::step(self.board.rules())
    }

    /// Whether it holds, if the stores alone settle that.
    #[inline]
    pub fn by_stores(self) -> Option<bool> {
        let is_met = self.halves <= 0;
        (is_met || self.halves > 2 * i16::from(self.board.seeds())).then_some(is_met)
    }

    /// Whether it holds, if the game ends here.
    #[inline]
    pub fn by_ending(self, is_repeated: impl FnOnce() -> bool) -> Option<bool> {
        let ending = Ending::past_majority(self.board, is_repeated)?;
        Some(self.is_met_by(ending.lead_from_pits(self.board)))
    }

    /// Whether it holds when the mover comes out `lead` ahead from the pits.
    #[inline]
    pub fn is_met_by(self, lead: Lead) -> bool {
        let lead = if self.is_claimants_turn() { lead } else { -lead };
        i16::from(lead.halves_taken(self.board.seeds())) >= self.halves
    }

    /// For a goal that the stores leave open.
    #[inline]
    pub(super) fn key(self) -> GoalKey {
        let unary = self.board.pits().iter().fold(0, |bits: u64, seeds| (bits << 1 | 1) << seeds);
        let board = unary << 2 | (self.board.mover() as u64) << 1 | self.claimant as u64;
        GoalKey { board, halves: self.halves as u8 }
    }
}

impl GoalKey {
    #[inline]
    pub const fn hash(self) -> u64 {
        let word = self.board ^ (self.halves as u64).wrapping_mul(0x243F_6A88_85A3_08D3);
        let product = word as u128 * 0x9E37_79B9_7F4A_7C15;
        (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x1319_8A2E_0370_7345)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Position, Rules};

    #[test]
    fn a_lead_between_two_possible_ones_means_the_higher() {
        let position: Position = "1-0-0-0-0-1-1-0-0-0-0-1-21-23-N".parse().unwrap();
        let goal = |position: Position, lead| Goal::new(position.board(), Side::South, Lead(lead));
        assert_eq!(goal(position, 1), goal(position, 2));
        assert_eq!(goal(position, 2).seeds_needed(), 4);
        let awari = position.with_rules(Rules::Awari);
        assert_ne!(goal(awari, 1), goal(awari, 2));
    }

    #[test]
    fn a_full_board_fits_in_a_key() {
        let board = Position::start(Rules::Abapa).board();
        assert_eq!(Goal::new(board, Side::South, Lead(0)).key().board.leading_zeros(), 2);
    }
}
