//! Counts the leaves of the game tree, to check and time move generation.

#[cfg(feature = "cli")]
use rayon::prelude::*;

use super::{Board, PitSet, Position};

impl Position {
    /// The number of ways to play `depth` plies from here. A game that a store has decided has no
    /// moves, and repetition is ignored.
    ///
    /// ```
    /// use bonduc::{Position, Rules};
    ///
    /// assert_eq!(Position::start(Rules::Abapa).perft(2), 36);
    /// ```
    pub fn perft(self, depth: u8) -> u64 {
        match depth {
            0 => 1,
            1 => moves(self.board()).len() as u64,
            _ => count(self.board(), depth),
        }
    }
}

/// [`Position::perft`] on rayon's current pool.
#[cfg(feature = "cli")]
pub(crate) fn perft(position: Position, depth: u8) -> u64 {
    /// Subtrees this shallow take a few milliseconds, so sharing them out would gain nothing.
    const SERIAL_DEPTH: u8 = 9;
    if depth <= SERIAL_DEPTH {
        return position.perft(depth);
    }
    divide(position, depth).iter().map(|(_, leaves)| leaves).sum()
}

/// [`perft`] for each first move. `depth` is at least 1.
#[cfg(feature = "cli")]
pub(crate) fn divide(position: Position, depth: u8) -> Vec<(super::Move, u64)> {
    let children: Vec<_> =
        position.successors().filter(|_| !position.board().is_decided()).collect();
    children.into_par_iter().map(|(first, child)| (first, perft(child, depth - 1))).collect()
}

fn moves(board: Board) -> PitSet {
    if board.is_decided() { PitSet::EMPTY } else { board.moves() }
}

/// The last ply is counted without being played, so `depth` is at least 2.
fn count(board: Board, depth: u8) -> u64 {
    let children = moves(board).map(|pit| board.play(pit));
    if depth == 2 {
        children.map(|child| moves(child).len() as u64).sum()
    } else {
        children.map(|child| count(child, depth - 1)).sum()
    }
}
