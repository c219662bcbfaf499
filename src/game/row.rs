//! One player's half of the board in a machine word.

use super::{Pit, PitSet, ROW_PITS, moves::each_pit};

/// Bytes 0 to 5 are the pits, byte 6 is the store, and byte 7 holds the board's flags.
/// No byte counts past 48, so adding words never carries from one into the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Row(pub(super) u64);

impl Row {
    pub(super) const PITS: u64 = each_pit(0xFF);
    pub(super) const STORE_SHIFT: u32 = 48;

    pub const fn new(pits: [u8; ROW_PITS], store: u8) -> Self {
        let [a, b, c, d, e, f] = pits;
        Self(u64::from_le_bytes([a, b, c, d, e, f, store, 0]))
    }

    pub const fn pits(self) -> [u8; ROW_PITS] {
        let [a, b, c, d, e, f, _, _] = self.0.to_le_bytes();
        [a, b, c, d, e, f]
    }

    pub const fn seeds_in(self, pit: Pit) -> u8 {
        (self.0 >> (8 * pit.index())) as u8
    }

    pub const fn store(self) -> u8 {
        (self.0 >> Self::STORE_SHIFT) as u8
    }

    /// Seeds in the six pits. The product gathers their sum in byte 5.
    pub const fn seeds(self) -> u8 {
        (self.0.wrapping_mul(each_pit(1)) >> 40) as u8
    }

    pub const fn is_empty(self) -> bool {
        self.0 & Self::PITS == 0
    }

    pub const fn occupied(self) -> PitSet {
        PitSet::from_top_bits(self.0 + each_pit(0x7F))
    }

    /// The pits with enough seeds to reach the other row: six in the first, one in the last.
    pub const fn reaching(self) -> PitSet {
        PitSet::from_top_bits(self.0 + (each_pit(0x80) - 0x0102_0304_0506))
    }

    /// A mask over the unbroken run of twos and threes that ends at the byte at bit `last`.
    pub(super) const fn capture_chain(self, last: u32) -> u64 {
        let up_to_last = u64::MAX >> (56 - last);
        let breaks = (self.0 ^ each_pit(2)) & each_pit(0xFE) & up_to_last;
        let first = (71 - breaks.leading_zeros()) & !7;
        up_to_last >> first << first
    }
}
