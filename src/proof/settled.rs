//! What a proof says of the positions that it passes through.

use rustc_hash::FxHashMap;

use super::{
    check::ProofError,
    file::{Claim, Proof},
};
use crate::{
    control::Control,
    endgame::Tables,
    game::{Board, Lead, Position, Value},
};

impl Proof {
    /// [Checks](Self::check) the proof, and gives what it proves of each of `positions`, taken with no
    /// history: a value for the mover with its bounds, or `None` if the proof doesn't come to it.
    pub fn check_positions(
        &self,
        positions: &[Position],
        tables: &Tables,
        control: &Control,
    ) -> Result<Vec<Option<Value>>, ProofError> {
        let mut claims: FxHashMap<Board, Vec<Claim>> =
            positions.iter().map(|position| (position.board(), Vec::new())).collect();
        let mut needs_history = false;
        self.walk(tables, control, &mut |claim, board, is_repeated| {
            needs_history |= is_repeated;
            if let Some(claims) = claims.get_mut(&board).filter(|claims| !claims.contains(&claim)) {
                claims.push(claim);
            }
        })?;
        let root = self.game.position().board();
        let value = |board: Board| {
            let span = match &claims[&board][..] {
                // Only a capture leaves the history behind.
                _ if needs_history && board.seeds() == root.seeds() => return None,
                _ if board == root => self.span(),
                [] => return None,
                claims => Claim::all_allow(claims.iter().copied(), board),
            };
            Some(Value::exact(Lead(0)).within(span))
        };
        Ok(positions.iter().map(|position| value(position.board())).collect())
    }
}
