//! The bytes that a book keeps for one position. books/README.md lays them out.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};

use crate::game::{GameResult, Position, ROW_PITS, Rules, Side, Source, Span, Value, Wdl};

/// Expected scores are in thousandths of a point.
const WIN: u32 = 1000;
const DRAW: u32 = 500;

/// All but the key are by pit. Those of illegal moves mean nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Record {
    pub key: Key,
    pub values: [PackedValue; ROW_PITS],
    pub practical: [PackedScore; ROW_PITS],
    pub efforts: [Effort; ROW_PITS],
}

impl Record {
    /// Where a file may cut a record short. Most have no practical scores, and the usual efforts.
    pub const LENGTHS: [usize; 3] =
        [offset_of!(Self, practical), offset_of!(Self, efforts), size_of::<Self>()];

    /// One with no values.
    pub fn new(position: Position) -> Self {
        Self { key: Key::of(position), ..Self::blank(Effort::NONE) }
    }

    const fn blank(effort: Effort) -> Self {
        Self {
            key: Key([0; 8]),
            values: [PackedValue::NONE; ROW_PITS],
            practical: [PackedScore::NONE; ROW_PITS],
            efforts: [effort; ROW_PITS],
        }
    }

    /// Reads one of any length.
    pub fn from_bytes(bytes: &[u8], usual: Effort) -> Self {
        let mut record = Self::blank(usual);
        bytemuck::bytes_of_mut(&mut record)[..bytes.len()].copy_from_slice(bytes);
        record
    }

    /// The fewest bytes that say it all.
    pub fn to_bytes(mut self, usual: Effort) -> Vec<u8> {
        for (effort, value) in self.efforts.iter_mut().zip(self.values) {
            *effort = if value.is_some() { *effort } else { usual };
        }
        let starts = Self::LENGTHS.map(|length| &bytemuck::bytes_of(&self)[..length]);
        let shortest = starts.into_iter().find(|bytes| Self::from_bytes(bytes, usual) == self);
        shortest.expect("the whole record says it all").to_vec()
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
/// a draw in fifteenths of the most that this score allows (4), whether the results with no chance
/// are proven impossible (1), and the lead in eighths of a seed, plus 255 (9).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct PackedValue([u8; 3]);

impl PackedValue {
    const NONE: Self = Self([0xFF; 3]);
    const DRAW_STEPS: u32 = 15;
    const MAX_EIGHTHS: i32 = 255;

    /// Packing what has been unpacked loses nothing more.
    pub fn new(value: Value) -> Self {
        let (wdl, Span { low, high }) = (value.chances(), value.proven());
        let (is_proven, scores) = match [low, high].map(GameResult::of) {
            [GameResult::Loss, GameResult::Win] => (false, 1..=WIN - 1),
            [GameResult::Loss, GameResult::Draw] => (true, 1..=DRAW - 1),
            [GameResult::Draw, GameResult::Win] => (true, DRAW + 1..=WIN - 1),
            _ => (true, 0..=WIN),
        };
        let points = wdl.points().clamp(*scores.start(), *scores.end());
        let error = |&step: &u32| Self::chances(points, step).draw.abs_diff(wdl.draw);
        let nearest = || (0..=Self::DRAW_STEPS).min_by_key(error).unwrap_or(0);
        let draw_step = if is_proven { Self::DRAW_STEPS } else { nearest() };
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
        Some(self.results().map_or(estimate, |[worst, best]| {
            estimate.within(worst.leads(rules).join(best.leads(rules)))
        }))
    }

    pub fn is_some(self) -> bool {
        self != Self::NONE
    }

    /// Whether its result is proven.
    pub fn is_proven(self) -> bool {
        self.results().is_some_and(|[worst, best]| worst == best)
    }

    /// The worst and the best result that proofs allow, if they rule any out.
    fn results(self) -> Option<[GameResult; 2]> {
        let word = self.word().filter(|word| word >> 14 & 1 == 1)?;
        match (word & 0x3FF, word >> 10 & 0xF) {
            (0, _) => Some([GameResult::Loss; 2]),
            (WIN, _) => Some([GameResult::Win; 2]),
            (DRAW, Self::DRAW_STEPS) => Some([GameResult::Draw; 2]),
            (..DRAW, Self::DRAW_STEPS) => Some([GameResult::Loss, GameResult::Draw]),
            (..WIN, Self::DRAW_STEPS) => Some([GameResult::Draw, GameResult::Win]),
            _ => None,
        }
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

/// What a move can expect to score in practice, in 250ths of a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct PackedScore(u8);

impl PackedScore {
    pub const NONE: Self = Self(0xFF);
    const STEP: u32 = 4;

    pub fn new(points: u32) -> Self {
        Self(((points.min(WIN) + Self::STEP / 2) / Self::STEP) as u8)
    }

    pub fn points(self) -> Option<u32> {
        Some(Self::STEP * u32::from(self.0)).filter(|&points| points <= WIN)
    }
}

/// How the sparring games ended that left the book at one position. They are counted by the side
/// that the book played, and then by its result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally(pub [[u32; 3]; 2]);

impl Tally {
    pub fn games(self) -> u64 {
        self.0.into_iter().flatten().map(u64::from).sum()
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TallyRecord {
    key: Key,
    counts: [[[u8; 4]; 3]; 2],
}

impl TallyRecord {
    pub fn new(position: Position, tally: Tally) -> Self {
        Self { key: Key::of(position), counts: tally.0.map(|side| side.map(u32::to_le_bytes)) }
    }

    pub fn unpack(self, rules: Rules) -> Option<(Position, Tally)> {
        let tally = Tally(self.counts.map(|side| side.map(u32::from_le_bytes)));
        Some((self.key.position(rules)?, tally))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Lead;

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
    fn a_proof_of_at_least_or_at_most_a_draw_is_kept() {
        let no_loss = Span { low: Lead(0), ..Span::ANY };
        for win in [0, 1, 2, 500, 1000] {
            let value = Value::estimate(0, Wdl { win, draw: 0, loss: 1000 - win }).within(no_loss);
            let once = stored(value);
            assert_eq!((once.proven(), stored(-value).proven()), (no_loss, -no_loss));
            assert_eq!((stored(once), stored(-once)), (once, -once));
        }
    }

    #[test]
    fn a_record_is_cut_where_the_rest_is_as_usual() {
        let (usual, mut record) = (Effort::of(100), Record::new(Position::start(Rules::Abapa)));
        (record.values[0], record.efforts[0]) = (PackedValue::new(Value::default()), usual);
        assert_eq!(record.to_bytes(usual).len(), 26);
        record.practical[0] = PackedScore::new(600);
        assert_eq!(record.to_bytes(usual).len(), 32);
        let read = Record::from_bytes(&record.to_bytes(Effort::of(5)), Effort::of(5));
        assert_eq!((read.practical[0].points(), read.efforts[0]), (Some(600), usual));
    }
}
