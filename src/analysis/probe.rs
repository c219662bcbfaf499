//! What the tables say of a position and of its moves, with no search.

use std::cmp::Reverse;

use serde::Serialize;

use super::Problem;
use crate::{
    endgame::Tables,
    game::{Lead, Move, ROW_PITS},
    notation::as_text,
};

/// The entries of a position with no history. Its JSON is that of `bonduc probe`.
#[derive(Debug, Serialize)]
pub(crate) struct Probe<'a> {
    #[serde(serialize_with = "as_text")]
    pub position: &'a Problem,
    /// The mover's final lead, stores included and playing on past 25.
    pub lead: i8,
    /// Whether the repetition rule may give a move another value than its entry.
    pub in_loop: bool,
    /// Best first.
    pub moves: Vec<ProbedMove>,
}

/// A move, and the entry of the position after it from the mover's side.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct ProbedMove {
    #[serde(rename = "move", serialize_with = "as_text")]
    pub chosen: Move,
    pub lead: i8,
}

impl<'a> Probe<'a> {
    /// `None` if the position is beyond the tables, or meets damage in them.
    pub fn new(tables: &Tables, problem: &'a Problem) -> Option<Self> {
        let board = problem.game().position().board();
        let after = |pit| board.play(pit);
        board.moves().for_each(|pit| tables.prefetch(after(pit)));
        let (entry, stores) = (tables.probe(board)?, problem.lead_in_stores());
        let mut moves = Vec::with_capacity(ROW_PITS);
        for pit in board.moves() {
            let from_pits =
                Lead::of(after(pit).captured_since(board)) - tables.probe(after(pit))?;
            moves.push(ProbedMove {
                chosen: Move::new(board.mover(), pit),
                lead: (stores + from_pits).0,
            });
        }
        moves.sort_by_key(|probed| Reverse(probed.lead));
        let in_loop = tables.tangle(board).is_some();
        Some(Self { position: problem, lead: (stores + entry).0, in_loop, moves })
    }
}
