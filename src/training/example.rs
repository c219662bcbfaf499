//! A board and what the network should say of it.

use crate::{
    endgame::Tables,
    eval::Forecast,
    game::{Board, Ending, Lead, PitSet, ROW_PITS},
};

#[derive(Clone, Copy, Debug)]
pub(super) struct Example {
    pub board: Board,
    pub share: Forecast,
    /// Empty if there is no move.
    pub best: PitSet,
}

impl Example {
    /// The exact answers, if the board is inside the tables or has no move.
    pub fn known(board: Board, endgames: &Tables) -> Option<Self> {
        let mut leads = [Ending::NoMove.lead_from_pits(board); ROW_PITS];
        if !board.moves().is_empty() && board.seeds() > endgames.max_seeds() {
            return None;
        }
        for pit in board.moves() {
            let next = board.play(pit);
            leads[pit.index()] = Lead::of(next.captured_since(board)) - endgames.probe(next)?;
        }
        let lead = board.moves().map(|pit| leads[pit.index()]).max().unwrap_or(leads[0]);
        let best = board.moves().filter(|pit| leads[pit.index()] == lead).collect();
        Some(Self { board, share: Forecast::certain(board.seeds(), lead), best })
    }
}
