//! Many boards' values from those of their successors, for checks and counts.
//!
//! This shares no code with the sweeps, so that a fault in them can't vouch for itself.

use crate::{
    endgame::{
        Tables,
        index::{bare_board, rank},
    },
    game::{Board, Pit, ROW_PITS, Row},
};

/// Opponent's rows that go together. Their successors are neighbours, which fit the cache.
pub(super) const GROUP_ROWS: usize = 512;

/// Pits some opponent's rows against one mover's row after another.
pub(super) struct LookAhead<'a> {
    tables: &'a Tables,
    others: &'a [Row],
    seeds: u8,
    /// By the seeds that are sown, then by their pit.
    sowings: Vec<[Vec<Outcome>; ROW_PITS]>,
    halves: Vec<u8>,
}

/// The opponent's rows from which one sowing takes the same number of seeds.
struct Outcome {
    taken: u8,
    /// Each one's place in the group, and the rank of what is left of it.
    rows: Vec<(u32, u32)>,
}

impl<'a> LookAhead<'a> {
    /// For boards of `seeds` seeds. `others` must be of one size, and the layers must have passed a
    /// check of the whole.
    pub fn new(tables: &'a Tables, seeds: u8, others: &'a [Row]) -> Self {
        let sowings = (0..=seeds - others[0].seeds())
            .map(|sown| Pit::ALL.map(|pit| outcomes(tables, others, pit, sown)))
            .collect();
        Self { tables, others, seeds, sowings, halves: vec![0; others.len()] }
    }

    /// The half seeds that the mover takes with the best move, against each of the opponent's rows.
    pub fn halves_taken(&mut self, own: Row) -> &[u8] {
        let Self { tables, others, seeds, .. } = *self;
        let board = |other| bare_board(own, other, tables.rules());
        // First the fewest that the opponent takes.
        let halves = &mut self.halves[..];
        halves.fill(u8::MAX);
        for pit in own.occupied() {
            let own_after = board(others[0]).play(pit).other();
            for outcome in &self.sowings[usize::from(own.seeds_in(pit))][pit.index()] {
                let layer = tables.layer(seeds - outcome.taken);
                let (entries, start) =
                    (layer.entries(), layer.layout().matrix_row_start(own_after));
                for &(place, rank) in &outcome.rows {
                    let least = &mut halves[place as usize];
                    *least = entries.get(start + u64::from(rank)).min(*least);
                }
            }
        }
        if halves.iter().copied().max() <= Some(2 * seeds) {
            halves.iter_mut().for_each(|least| *least = 2 * seeds - *least);
            return halves;
        }
        for (least, &other) in halves.iter_mut().zip(others) {
            // Where no move leaves the opponent a seed, the rules of the ending decide.
            *least =
                (2 * seeds).checked_sub(*least).unwrap_or_else(|| plainly(tables, board(other)));
        }
        halves
    }
}

/// The same for one board, by the game's own list of moves.
fn plainly(tables: &Tables, board: Board) -> u8 {
    tables.look_ahead(board).expect("the layers have passed").halves_taken(board.seeds())
}

/// What `sown` seeds from `pit` do to each of `others`. The mover's other pits make no difference.
fn outcomes(tables: &Tables, others: &[Row], pit: Pit, sown: u8) -> Vec<Outcome> {
    let (mut pits, mut outcomes) = ([0; ROW_PITS], Vec::<Outcome>::new());
    pits[pit.index()] = sown;
    for (place, &other) in (0..).zip(others).filter(|_| sown > 0) {
        let after = bare_board(Row::new(pits, 0), other, tables.rules()).play(pit);
        if after.own().is_empty() {
            continue;
        }
        let (taken, row) = (after.other().store(), (place, rank(after.own()) as u32));
        match outcomes.iter_mut().find(|outcome| outcome.taken == taken) {
            Some(outcome) => outcome.rows.push(row),
            None => outcomes.push(Outcome { taken, rows: vec![row] }),
        }
    }
    outcomes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{control::Control, endgame::index::rows, game::Rules};

    #[test]
    fn it_agrees_with_the_list_of_moves_on_every_board() {
        for (rules, seeds) in [(Rules::Abapa, 13), (Rules::Abapa, 3), (Rules::Awari, 8)] {
            let tables = Tables::built_in(rules);
            tables.check_all(&Control::new()).unwrap();
            for other_seeds in 0..=seeds {
                let others: Vec<_> = rows(other_seeds).collect();
                let mut look_ahead = LookAhead::new(&tables, seeds, &others);
                for own in rows(seeds - other_seeds) {
                    let plain =
                        others.iter().map(|&it| plainly(&tables, bare_board(own, it, rules)));
                    assert!(plain.eq(look_ahead.halves_taken(own).iter().copied()));
                }
            }
        }
    }
}
