//! Single calls into the private parts.

use std::sync::Arc;

use crate::{
    eval::Network,
    game::{Move, Position, ROW_PITS, Wdl},
};

/// What a network makes of a position with no search, for its mover.
#[derive(Clone, Copy, Debug)]
pub struct Evaluation {
    /// The expected final lead in seeds.
    pub lead: f32,
    /// The chances of each result.
    pub chances: Wdl,
    /// For each of the mover's pits, the chance that it is the best move.
    pub policy: [f32; ROW_PITS],
}

/// Asks a network about a position.
pub fn evaluate(network: &Network, position: Position) -> Evaluation {
    let board = position.board();
    let (forecast, policy) = network.forecast_with_moves(board);
    Evaluation { lead: forecast.expected_lead(board), chances: forecast.wdl(board), policy }
}

/// The network that is part of the program.
pub fn built_in_network() -> Arc<Network> {
    Network::built_in()
}

/// The move from the pit with this number among A to f, from 0.
#[inline]
pub fn move_at(place: usize) -> Option<Move> {
    Move::from_place(place)
}

/// The number of a move's pit among A to f, from 0.
#[inline]
pub const fn place_of(chosen: Move) -> usize {
    chosen.place()
}
