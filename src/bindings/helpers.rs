//! Single calls into the private parts.

use std::sync::Arc;

use crate::{
    book::Book,
    eval::Network,
    game::{Game, IllegalMove, Move, Position, ROW_PITS, Rules, ValuedMove, Wdl},
    notation::{Diagram, NodeId, ReadError, ReadOptions, Record, read_noted_position},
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

/// The moves of [`Book::look_up`], without the slow count of what lies behind them.
pub fn book_moves(book: &Book, game: &Game) -> Vec<ValuedMove> {
    book.moves(game)
}

/// A position, moves or both, in any notation. Numbered pits count 0 to 11.
pub fn read_game(text: &str, rules: Rules) -> Result<Game, ReadError> {
    Ok(read_noted_position(text, ReadOptions::default().with_rules(rules).without_guessing())?.1)
}

/// The board drawn in text.
pub fn diagram(position: Position) -> String {
    Diagram(position).to_string()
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

/// Like [`Record::play`], but it adds a child even if another has the same move, as a file may.
pub fn add_variation(
    record: &mut Record,
    node: NodeId,
    chosen: Move,
) -> Result<NodeId, IllegalMove> {
    record.add_child(node, chosen)
}
