//! The boards that can lead to a root's history, found by taking moves back.
//!
//! Most boards have few. From any other the history is out of reach, so its entry is exact, however
//! long a proof that went forward would be.

use rustc_hash::FxHashSet;

use super::{Root, meter::Meter};
use crate::game::{Board, Pit, ROW_PITS, Row};

const PITS: usize = 2 * ROW_PITS;

/// The history, and the boards that reach it through those that are `is_relevant`. `None` if there
/// are over `most`.
pub(super) fn ancestors(
    root: &Root,
    most: usize,
    is_relevant: impl Fn(Board, &mut Meter) -> bool,
    meter: &mut Meter,
) -> Option<FxHashSet<Board>> {
    let mut pending: Vec<_> = root.earlier.iter().copied().chain([root.board]).collect();
    let mut found: FxHashSet<_> = pending.iter().copied().collect();
    while let Some(board) = pending.pop() {
        if meter.spend(1) || found.len() > most {
            return None;
        }
        pending.extend(parents(board).filter(|&it| is_relevant(it, meter) && found.insert(it)));
    }
    Some(found)
}

/// The boards from which a move that captures nothing leads to `board`.
fn parents(board: Board) -> impl Iterator<Item = Board> {
    let (sower, opponent) = (board.other(), board.own());
    let emptied = Pit::ALL.into_iter().filter(move |&pit| sower.seeds_in(pit) == 0);
    emptied.flat_map(move |pit| {
        let mut rows = [sower.pits(), opponent.pits()];
        let sown = (0..PITS).cycle().skip(pit.index()).filter(move |&place| place != pit.index());
        let unsown = sown.map_while(move |place| {
            let pits = rows.as_flattened_mut();
            pits[place] = pits[place].checked_sub(1)?;
            pits[pit.index()] += 1;
            let (own, other) =
                (Row::new(rows[0], sower.store()), Row::new(rows[1], opponent.store()));
            Some(Board::new(own, other, !board.mover(), board.rules()))
        });
        unsown.filter(move |parent| parent.moves().contains(pit) && parent.play(pit) == board)
    })
}

#[cfg(test)]
mod tests {
    use rand::{SeedableRng, seq::IteratorRandom};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::game::{Position, Rules};

    #[test]
    fn every_quiet_move_can_be_taken_back() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for rules in Rules::ALL.into_iter().cycle().take(40) {
            let mut board = Position::start(rules).board();
            for _ in 0..300 {
                let Some(pit) = board.moves().choose(&mut random) else { break };
                let next = board.play(pit);
                assert_eq!(parents(next).any(|it| it == board), next.captured_since(board) == 0);
                board = next;
            }
        }
    }
}
