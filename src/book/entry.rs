//! A position with the values of its moves, and its record in a file.

use std::cmp::Reverse;

use super::{
    Outlook,
    packed::{Packed, UNKNOWN, pack, unpack},
};
use crate::game::{Move, Position, ROW_PITS, Rules, Side, Value};

const KEY_BYTES: usize = 8;
/// Up to format 2, a record ended here, with no outlook.
pub(super) const VALUES_END: usize = KEY_BYTES + 3 * ROW_PITS;
pub(super) const RECORD_BYTES: usize = VALUES_END + 2;
pub(super) type Record = [u8; RECORD_BYTES];

/// A position with a value for at least one move. A leaf has only that of its best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub position: Position,
    /// By pit. Those of illegal moves mean nothing.
    values: [Packed; ROW_PITS],
    pub outlook: Option<Outlook>,
}

impl Entry {
    /// `value` is given each legal move and the position after it.
    pub fn new(position: Position, mut value: impl FnMut(Move, Position) -> Option<Value>) -> Self {
        let mut values = [UNKNOWN; ROW_PITS];
        for (chosen, next) in position.successors() {
            values[chosen.pit().index()] = value(chosen, next).map_or(UNKNOWN, pack);
        }
        Self { position, values, outlook: None }
    }

    /// The same position and outlook, with values as for [`new`](Self::new).
    pub fn revalued(self, value: impl FnMut(Move, Position) -> Option<Value>) -> Self {
        Self { outlook: self.outlook, ..Self::new(self.position, value) }
    }

    /// The same position and values.
    pub const fn with_outlook(self, outlook: Option<Outlook>) -> Self {
        Self { outlook, ..self }
    }

    pub fn value_of(&self, chosen: Move) -> Option<Value> {
        unpack(self.values[chosen.pit().index()], self.position.rules())
    }

    pub fn is_proven(&self, chosen: Move) -> bool {
        self.value_of(chosen).is_some_and(|value| value.result().is_some())
    }

    /// The same, with only estimates for the moves that `is_in_doubt`.
    pub(super) fn doubting(self, is_in_doubt: impl Fn(Move) -> bool) -> Self {
        if !self.position.legal_moves().any(|chosen| self.is_proven(chosen)) {
            return self;
        }
        self.revalued(|chosen, _| {
            let value = self.value_of(chosen)?;
            Some(if self.is_proven(chosen) && is_in_doubt(chosen) {
                value.unproven()
            } else {
                value
            })
        })
    }

    fn valued_moves(&self) -> impl Iterator<Item = (Move, Value)> {
        self.position.legal_moves().filter_map(|chosen| Some((chosen, self.value_of(chosen)?)))
    }

    pub fn unvalued_moves(&self) -> impl Iterator<Item = Move> {
        self.position.legal_moves().filter(|&chosen| self.value_of(chosen).is_none())
    }

    /// The moves that have a value, best first.
    pub fn ranked_moves(&self) -> Vec<(Move, Value)> {
        let mut moves: Vec<_> = self.valued_moves().collect();
        moves.sort_by_key(|&(_, value)| Reverse(value.rank()));
        moves
    }

    /// The position's own value.
    pub fn value(&self) -> Value {
        let values = || self.position.legal_moves().map(|chosen| self.value_of(chosen));
        let best = values().flatten().max_by_key(|value| value.rank());
        best.expect("an entry has a move with a value").among(values())
    }

    pub(super) fn encode(&self) -> Record {
        let mut record = [0; RECORD_BYTES];
        record[..KEY_BYTES].copy_from_slice(&key(self.position).to_le_bytes());
        record[KEY_BYTES..VALUES_END].copy_from_slice(self.values.as_flattened());
        record[VALUES_END..].copy_from_slice(&Outlook::encode(self.outlook));
        record
    }

    /// `None` unless the record is of a position where the game goes on, with a move to play.
    pub(super) fn decode(record: &[u8], rules: Rules) -> Option<Self> {
        let position = position_of(key_in(record), rules)?;
        let (board, values) = (position.board(), record[KEY_BYTES..].as_chunks().0);
        let values = std::array::from_fn(|pit| values[pit]);
        let outlook = record[VALUES_END..].try_into().ok().and_then(Outlook::decode);
        let entry = Self { position, values, outlook };
        (!board.is_decided() && entry.valued_moves().next().is_some()).then_some(entry)
    }
}

pub(super) fn key_in(record: &[u8]) -> u64 {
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
    use crate::game::Lead;

    #[test]
    fn a_record_holds_the_whole_entry() {
        let position = "0-0-0-0-0-30-1-0-0-0-0-1-7-9-N".parse().unwrap();
        let values = [Value::exact(Lead(2)), Value::likely(Lead(-2))];
        let entry = Entry::new(position, |chosen, _| Some(values[chosen.pit().index() / 5]));
        let seen = entry.with_outlook(Some(Outlook::at_first_sight(1000).followed_by(0)));
        assert_eq!(Entry::decode(&entry.encode(), Rules::Abapa), Some(entry));
        assert_eq!(Entry::decode(&seen.encode(), Rules::Abapa), Some(seen));
        assert_eq!(Entry::decode(&seen.encode()[..VALUES_END], Rules::Abapa), Some(entry));
        assert_eq!(Entry::decode(&[0; RECORD_BYTES], Rules::Abapa), None);
    }
}
