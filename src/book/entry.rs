//! A position with the values of its moves, and its record in a file.

use std::cmp::Reverse;

use super::Value;
use crate::game::{Move, Position, ROW_PITS, Rules, Side};

const KEY_BYTES: usize = 8;
pub(super) const RECORD_BYTES: usize = KEY_BYTES + 3 * ROW_PITS;
pub(super) type Record = [u8; RECORD_BYTES];

/// A position with a value for at least one move. A leaf has only that of its best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub position: Position,
    /// By pit. Those of illegal moves mean nothing.
    values: [Option<Value>; ROW_PITS],
}

impl Entry {
    /// `value` is given each legal move and the position after it.
    pub(super) fn new(
        position: Position,
        mut value: impl FnMut(Move, Position) -> Option<Value>,
    ) -> Self {
        let mut values = [None; ROW_PITS];
        for (chosen, next) in position.successors() {
            values[chosen.pit().index()] = value(chosen, next);
        }
        Self { position, values }
    }

    pub(super) fn value_of(&self, chosen: Move) -> Option<Value> {
        self.values[chosen.pit().index()]
    }

    pub(super) fn is_proven(&self, chosen: Move) -> bool {
        self.value_of(chosen).is_some_and(|value| value.is_proven)
    }

    fn valued_moves(&self) -> impl Iterator<Item = (Move, Value)> {
        self.position.legal_moves().filter_map(|chosen| Some((chosen, self.value_of(chosen)?)))
    }

    /// The moves that have a value, best first.
    pub fn ranked_moves(&self) -> Vec<(Move, Value)> {
        let mut moves: Vec<_> = self.valued_moves().collect();
        moves.sort_by_key(|&(_, value)| Reverse(value));
        moves
    }

    /// The best move's value. Short of a win, it is proven only if no other move could be better.
    pub(super) fn value(&self) -> Value {
        let best = self.valued_moves().map(|(_, value)| value).max().unwrap_or_default();
        let is_sure = best.is_proven_win()
            || self.position.legal_moves().all(|chosen| self.is_proven(chosen));
        if is_sure { best } else { best.unproven() }
    }

    pub(super) fn encode(&self) -> Record {
        let mut record = [0; RECORD_BYTES];
        record[..KEY_BYTES].copy_from_slice(&key(self.position).to_le_bytes());
        record[KEY_BYTES..].copy_from_slice(self.values.map(Value::encode).as_flattened());
        record
    }

    /// `None` unless the record is of a position where the game goes on, with a move to play.
    pub(super) fn decode(record: &Record, rules: Rules) -> Option<Self> {
        let position = position_of(key_in(record), rules)?;
        let (board, values) = (position.board(), record[KEY_BYTES..].as_chunks().0);
        let values = std::array::from_fn(|pit| Value::decode(values[pit]));
        let entry = Self { position, values };
        (!board.is_decided() && entry.valued_moves().next().is_some()).then_some(entry)
    }
}

pub(super) fn key_in(record: &Record) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|i| record[i]))
}

/// The whole position, so that no two collide: a bit for North to move, then for each pit and
/// store a one, followed by a zero for each of its seeds.
pub(super) fn key(position: Position) -> u64 {
    let stores = [Side::South, Side::North].map(|side| position.store(side));
    let mover = u64::from(position.mover() == Side::North);
    position.pits().into_iter().chain(stores).fold(mover, |key, seeds| (key << 1 | 1) << seeds)
}

fn position_of(mut key: u64, rules: Rules) -> Option<Position> {
    let mut counts = [0; 2 * ROW_PITS + 2];
    for seeds in counts.iter_mut().rev() {
        *seeds = key.trailing_zeros() as u8;
        key = key.checked_shr(key.trailing_zeros() + 1)?;
    }
    let [pits @ .., south, north] = counts;
    let mover = *[Side::South, Side::North].get(usize::try_from(key).ok()?)?;
    Position::new(pits, [south, north], mover, rules).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::Wdl;

    fn entry(values: [Wdl; 2]) -> Entry {
        let position = "0-0-0-0-0-30-1-0-0-0-0-1-7-9-N".parse().unwrap();
        Entry::new(position, |chosen, _| Some(Value::new(values[chosen.pit().index() / 5], 0)))
    }

    #[test]
    fn a_record_holds_the_whole_entry() {
        let entry = entry([Wdl::certain(1), Wdl { win: 1, draw: 0, loss: 999 }]);
        assert_eq!(Entry::decode(&entry.encode(), Rules::Abapa), Some(entry));
        assert_eq!(Entry::decode(&[0; RECORD_BYTES], Rules::Abapa), None);
    }

    #[test]
    fn a_proven_draw_is_no_proof_while_another_move_is_open() {
        let open = Wdl { win: 100, draw: 100, loss: 800 };
        assert!(entry([Wdl::certain(1), open]).value().is_proven);
        assert!(!entry([Wdl::certain(0), open]).value().is_proven);
        let mut settled = entry([Wdl::certain(0), Wdl::certain(-1)]);
        assert!(settled.value().is_proven);
        settled.values[5] = None;
        assert!(!settled.value().is_proven);
        let mut refuted = entry([Wdl::certain(-1), open]);
        refuted.values[5] = None;
        assert_eq!((refuted.value().points, refuted.value().is_proven), (1, false));
    }
}
