//! A board with its history, and the boards from which play can come back to that history.

use rustc_hash::FxHashSet;

use crate::game::{Board, Ending, Game, Lead, PITS, Pit, PitSet, Row};

/// The most ancestors to look at for a quick answer.
const FEW_ANCESTORS: usize = 1 << 12;

/// Where solving starts. Unlike a [`Game`], it plays on past a majority, and its stores may be empty.
#[derive(Clone, Debug)]
pub(crate) struct Root {
    pub board: Board,
    /// The boards before it since the last capture.
    pub earlier: Vec<Board>,
}

impl Root {
    pub fn of(game: &Game) -> Self {
        Self { board: game.position().board(), earlier: game.repeatable_boards().collect() }
    }

    pub fn play(&mut self, pit: Pit) {
        let next = self.board.play(pit);
        if next.captured_since(self.board) == 0 {
            self.earlier.push(self.board);
        } else {
            self.earlier.clear();
        }
        self.board = next;
    }

    /// The mover's lead from the pits, if play has ended.
    pub fn ending(&self) -> Option<Lead> {
        let ending = Ending::past_majority(self.board, || self.earlier.contains(&self.board))?;
        Some(ending.lead_from_pits(self.board))
    }

    /// The legal moves: none if play has ended.
    pub fn moves(&self) -> PitSet {
        if self.ending().is_some() { PitSet::EMPTY } else { self.board.moves() }
    }

    /// Whether play after a move may come to the root or an earlier board. If not, what holds of the
    /// next board with no history holds here too. In doubt it says yes.
    pub fn may_repeat_after(&self, pit: Pit) -> bool {
        self.board.play(pit).captured_since(self.board) == 0
            && self.moves_that_may_repeat().contains(pit)
    }

    /// All the moves of which that holds.
    pub fn moves_that_may_repeat(&self) -> PitSet {
        let found = ancestors(self, FEW_ANCESTORS, |_| true);
        let may_repeat = |next: Board| {
            next.captured_since(self.board) == 0
                && found.as_ref().is_none_or(|found| found.contains(&next))
        };
        self.board.moves().filter(|&pit| may_repeat(self.board.play(pit))).collect()
    }
}

/// The root's history, and the boards that lead to it through those that are `is_relevant`. `None` if
/// there are over `most`.
///
/// Most histories have few ancestors. From any other board the history is out of reach, so its entry
/// is exact, however long a proof that went forward would be.
pub(super) fn ancestors(
    root: &Root,
    most: usize,
    mut is_relevant: impl FnMut(Board) -> bool,
) -> Option<FxHashSet<Board>> {
    let mut pending: Vec<_> = root.earlier.iter().copied().chain([root.board]).collect();
    let mut found: FxHashSet<_> = pending.iter().copied().collect();
    while let Some(board) = pending.pop() {
        if found.len() > most {
            return None;
        }
        pending.extend(parents(board).filter(|&it| is_relevant(it) && found.insert(it)));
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
    fn only_a_board_on_a_circle_may_repeat() {
        let root = |text: &str| Root::of(&Game::new(text.parse().unwrap()));
        assert!(root("1-0-0-0-0-1-0-0-0-0-0-0-23-23-S").may_repeat_after(Pit::ALL[5]));
        assert!(!root("0-1-0-0-0-1-0-0-0-0-0-0-23-23-S").may_repeat_after(Pit::ALL[5]));
    }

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
