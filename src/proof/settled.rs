//! What a proof says of the moves that it passes through.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    check::ProofError,
    file::{Claim, Proof},
};
use crate::{
    control::Control,
    endgame::Tables,
    game::{Board, Lead, Move, Position, Value},
};

/// A claim that holds of a board, and the board that the walk came from.
type Arrival = (Claim, Option<Board>);

impl Proof {
    /// [Checks](Self::check) the proof, and gives what it proves of the moves of `positions`, each
    /// taken with no history: the moves that it bears on, with a value that has their bounds.
    pub fn check_moves(
        &self,
        positions: &[Position],
        tables: &Tables,
        control: &Control,
    ) -> Result<Vec<(Position, Move, Value)>, ProofError> {
        let moves = || positions.iter().flat_map(|&at| at.successors().map(move |it| (at, it)));
        let boards = moves().flat_map(|(at, (_, next))| [at.board(), next.board()]);
        let mut arrivals: FxHashMap<Board, FxHashSet<Arrival>> =
            boards.map(|board| (board, FxHashSet::default())).collect();
        let mut needs_history = false;
        self.walk(tables, control, &mut |claim, parent, board, is_repeated| {
            needs_history |= is_repeated;
            arrivals.get_mut(&board).map(|arrivals| arrivals.insert((claim, parent)));
        })?;

        let root = self.game.position().board();
        let value = |board: Board, next: Board| {
            // A claim holds of the move unless its proof may lead back to the board. No proof loops,
            // but the walk doesn't see where play goes from an entry of the tables.
            let avoids_board = |claim| {
                next.seeds() > self.table_seeds && arrivals[&board].iter().all(|it| it.0 != claim)
            };
            let holds = |&&(claim, parent): &&Arrival| {
                parent == Some(board) || next.captured_since(board) > 0 || avoids_board(claim)
            };
            // Only a capture leaves the proof's own history behind.
            let is_in_doubt = needs_history && next.seeds() == root.seeds();
            let mut claims = arrivals[&next].iter().filter(holds).map(|it| it.0).peekable();
            claims.peek().filter(|_| !is_in_doubt)?;
            Some(-Value::exact(Lead(0)).within(Claim::all_allow(claims, next)))
        };
        let valued = |(at, (chosen, next)): (Position, (Move, Position))| {
            Some((at, chosen, value(at.board(), next.board())?))
        };
        Ok(moves().filter_map(valued).collect())
    }
}
