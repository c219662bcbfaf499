//! The bytes that a book keeps for one position. books/README.md lays them out.

use bytemuck::{Pod, Zeroable};

use crate::game::{Position, ROW_PITS, Rules, Side, Source, Value, Wdl};

/// Expected scores are in thousandths of a point.
const WIN: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Record {
    pub key: Key,
    /// By pit. Those of illegal moves mean nothing.
    pub values: [PackedValue; ROW_PITS],
    pub outlook: Outlook,
    /// Likewise by pit.
    pub efforts: [Effort; ROW_PITS],
}

impl Record {
    /// One with no values.
    pub fn new(position: Position) -> Self {
        Self {
            key: Key::of(position),
            values: [PackedValue::NONE; ROW_PITS],
            outlook: Outlook::NONE,
            efforts: [Effort::NONE; ROW_PITS],
        }
    }
}

/// The whole position, so that no two collide: a bit for North to move, then for each pit and
/// store a one, followed by a zero for each of its seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Key([u8; 8]);

impl Key {
    pub fn of(position: Position) -> Self {
        let stores = Side::ALL.map(|side| position.store(side));
        let mover = u64::from(position.mover() == Side::North);
        let counts = position.pits().into_iter().chain(stores);
        Self(counts.fold(mover, |key, seeds| (key << 1 | 1) << seeds).to_le_bytes())
    }

    /// A book is sorted by this.
    pub const fn number(self) -> u64 {
        u64::from_le_bytes(self.0)
    }

    pub fn position(self, rules: Rules) -> Option<Position> {
        let (mut key, mut counts) = (self.number(), [0; 2 * ROW_PITS + 2]);
        for seeds in counts.iter_mut().rev() {
            *seeds = key.trailing_zeros() as u8;
            key = key.checked_shr(key.trailing_zeros() + 1)?;
        }
        let [pits @ .., south, north] = counts;
        let mover = *Side::ALL.get(usize::try_from(key).ok()?)?;
        Position::new(pits, [south, north], mover, rules).ok()
    }
}

/// A move's [`Value`]. From the low end: the expected score in thousandths (10 bits), the chance of
/// a draw in fifteenths of the most that this score allows (4), whether the result is proven (1),
/// and the lead in eighths of a seed, plus 255 (9).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct PackedValue([u8; 3]);

impl PackedValue {
    const NONE: Self = Self([0xFF; 3]);
    const DRAW_STEPS: u32 = 15;
    const MAX_EIGHTHS: i32 = 255;

    /// Packing what has been unpacked loses nothing more.
    pub fn new(value: Value) -> Self {
        let (wdl, is_proven) = (value.chances(), value.result().is_some());
        let points = if is_proven { wdl.points() } else { wdl.points().clamp(1, WIN - 1) };
        let error = |&step: &u32| Self::chances(points, step).draw.abs_diff(wdl.draw);
        let draw_step = (0..=Self::DRAW_STEPS).min_by_key(error).unwrap_or(0);
        let eighths = (8.0 * value.lead()).round() as i32;
        let lead = (eighths + Self::MAX_EIGHTHS).clamp(0, 2 * Self::MAX_EIGHTHS).cast_unsigned();
        let word = points | draw_step << 10 | u32::from(is_proven) << 14 | lead << 15;
        let [low, middle, high, _] = word.to_le_bytes();
        Self([low, middle, high])
    }

    pub fn unpack(self, rules: Rules) -> Option<Value> {
        let word = self.word()?;
        let chances = Self::chances((word & 0x3FF).min(WIN), word >> 10 & 0xF);
        let eighths = ((word >> 15).cast_signed() - Self::MAX_EIGHTHS).min(Self::MAX_EIGHTHS);
        let estimate = Value::estimate(eighths * 25 / 2, chances).with_source(Source::Book);
        Some(if self.is_proven() {
            estimate.within(chances.likeliest().leads(rules))
        } else {
            estimate
        })
    }

    pub fn is_some(self) -> bool {
        self != Self::NONE
    }

    /// The bit for a proof counts only with the chances of a certain win, draw or loss.
    pub fn is_proven(self) -> bool {
        self.word().is_some_and(|word| {
            let is_certain =
                matches!((word & 0x3FF, word >> 10 & 0xF), (0 | WIN, _) | (500, Self::DRAW_STEPS));
            word >> 14 & 1 == 1 && is_certain
        })
    }

    fn word(self) -> Option<u32> {
        let [low, middle, high] = self.0;
        self.is_some().then_some(u32::from_le_bytes([low, middle, high, 0]))
    }

    fn chances(points: u32, draw_step: u32) -> Wdl {
        let half_draws = points.min(WIN - points) * draw_step / Self::DRAW_STEPS;
        Wdl { win: points - half_draws, draw: 2 * half_draws, loss: WIN - points - half_draws }
    }
}

/// How long the search of a move was. Only a search at least as long, or a proof, may replace its
/// value.
///
/// It is the number of nodes as an `f32`, cut to its exponent and eight more bits, so searches within
/// 0.4% may count as equal. The exponent comes first, so the bytes compare as the numbers do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Effort([u8; 2]);

impl Effort {
    pub const NONE: Self = Self([0; 2]);
    const CUT_BITS: u32 = 15;

    pub fn of(nodes: u64) -> Self {
        Self((((nodes as f32).to_bits() >> Self::CUT_BITS) as u16).to_be_bytes())
    }

    pub fn nodes(self) -> u64 {
        f32::from_bits(u32::from(u16::from_be_bytes(self.0)) << Self::CUT_BITS) as u64
    }
}

/// How good a position looks for the mover to a player who can't see to the end of the book.
///
/// The book gives the same value to a draw that is easy to hold and to one that is hard. A shallow
/// search tells them apart, so the book also keeps what such a search makes of each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Outlook {
    /// The expected score by a shallow search with only the built-in tables.
    shallow: u8,
    /// The mean of the shallow scores along the preferred line, with most weight on the nearest.
    along_line: u8,
}

impl Outlook {
    pub(super) const NONE: Self = Self { shallow: 0xFF, along_line: 0xFF };
    /// A position's own shallow score makes up one part in so many of its outlook.
    const PARTS: u32 = 5;
    /// A byte counts in steps of so many thousandths of a point.
    const STEP: u32 = 4;

    /// The outlook of a leaf, which has only its shallow score.
    pub fn new(shallow_points: u32) -> Self {
        Self { shallow: Self::steps(shallow_points), along_line: Self::steps(shallow_points) }
    }

    /// The same position's outlook, when its preferred move has an outlook of `points`.
    pub fn followed_by(self, points: u32) -> Self {
        let sum = Self::STEP * u32::from(self.shallow) + (Self::PARTS - 1) * points;
        Self { along_line: Self::steps(sum / Self::PARTS), ..self }
    }

    /// In thousandths of a point, for the player who has just moved.
    pub fn for_last_mover(self) -> u32 {
        WIN.saturating_sub(Self::STEP * u32::from(self.along_line))
    }

    fn steps(points: u32) -> u8 {
        ((points.min(WIN) + Self::STEP / 2) / Self::STEP) as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{GameResult, Lead};

    fn stored(value: Value) -> Value {
        PackedValue::new(value).unpack(Rules::Abapa).unwrap()
    }

    #[test]
    fn a_value_is_rounded_once_and_then_kept() {
        let value = stored(Value::estimate(-137, Wdl { win: 300, draw: 200, loss: 500 }));
        assert_eq!(
            (value.lead(), value.chances()),
            (-1.37, Wdl { win: 294, draw: 212, loss: 494 })
        );
        for (win, draw) in
            (0..=1000).flat_map(|win| (0..=1000 - win).step_by(7).map(move |d| (win, d)))
        {
            let once =
                stored(Value::estimate(win as i32, Wdl { win, draw, loss: 1000 - win - draw }));
            assert_eq!((stored(once), stored(-once)), (once, -once));
        }
    }

    #[test]
    fn only_a_proof_comes_back_as_one() {
        for lead in [Lead(-2), Lead(0), Lead(2)] {
            assert_eq!(stored(Value::exact(lead)).result(), Some(GameResult::of(lead)));
            assert_eq!(stored(Value::likely(lead)).result(), None);
        }
    }

    #[test]
    fn a_key_holds_the_whole_position() {
        let position = "0-0-0-0-0-30-1-0-0-0-0-1-7-9-N".parse().unwrap();
        assert_eq!(Key::of(position).position(Rules::Abapa), Some(position));
        assert_eq!(Key::zeroed().position(Rules::Abapa), None);
    }

    #[test]
    fn efforts_keep_the_order_of_their_nodes() {
        let nodes = [0, 1, 2, 255, 256, 99_000, 100_000, 1 << 40, u64::MAX];
        assert!(nodes.map(Effort::of).is_sorted_by(|less, more| less < more));
        for effort in nodes.map(Effort::of) {
            assert_eq!(Effort::of(effort.nodes()), effort);
        }
    }

    #[test]
    fn an_outlook_is_four_parts_its_line_and_one_part_its_own_score() {
        let outlook = Outlook::new(400);
        assert_eq!(outlook.for_last_mover(), 600);
        assert_eq!(outlook.followed_by(900).for_last_mover(), 200);
        assert_eq!(outlook.followed_by(900).followed_by(400), outlook);
    }
}
