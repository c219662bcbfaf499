//! Counts the leaves of the game tree, to check and time move generation.

use rayon::prelude::*;

use super::{Board, Move, PitSet, Position};

/// Subtrees this shallow take a few milliseconds, so sharing them out would gain nothing.
const SERIAL_DEPTH: u8 = 9;

/// The number of ways to play `depth` plies, on rayon's current pool. Repetition is ignored.
pub fn perft(position: Position, depth: u8) -> u64 {
    count_in_parallel(position.board(), depth)
}

/// [`perft`] split by the first move.
pub fn divide(position: Position, depth: u8) -> Vec<(Move, u64)> {
    let board = position.board();
    let Some(below) = depth.checked_sub(1) else { return Vec::new() };
    moves_unless_decided(board)
        .map(|pit| (Move::new(board.mover(), pit), count_in_parallel(board.play(pit), below)))
        .collect()
}

fn moves_unless_decided(board: Board) -> PitSet {
    if board.is_decided() { PitSet::EMPTY } else { board.moves() }
}

fn count_in_parallel(board: Board, depth: u8) -> u64 {
    match depth {
        0 => 1,
        1 => moves_unless_decided(board).len() as u64,
        2..=SERIAL_DEPTH => count(board, depth),
        _ => {
            let children: Vec<_> = moves_unless_decided(board).map(|pit| board.play(pit)).collect();
            children.into_par_iter().map(|child| count_in_parallel(child, depth - 1)).sum()
        }
    }
}

/// The last ply is counted without being played, so `depth` is at least 2.
fn count(board: Board, depth: u8) -> u64 {
    let children = moves_unless_decided(board).map(|pit| board.play(pit));
    if depth == 2 {
        children.map(|child| moves_unless_decided(child).len() as u64).sum()
    } else {
        children.map(|child| count(child, depth - 1)).sum()
    }
}
