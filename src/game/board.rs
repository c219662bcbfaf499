//! The packed board: move generation and play as word operations.

use super::{HALF_SEEDS, Pit, PitSet, Row, Rules, Side, sowing::Sowing};

/// Flags North's row, so the side to move follows from swapping the rows.
const NORTH: u64 = 1 << 56;
/// Flags both rows. It is the sign bit, so Abapa tells an ordinary board in a single test.
const AWARI: u64 = 1 << 63;

/// Pits, stores, side to move and rules in two words, seen from the mover's side.
///
/// It may hold fewer than 48 seeds, as endgame tables need, and it trusts moves to be legal.
/// [`Position`](super::Position) is the checked form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Board {
    own: Row,
    other: Row,
}

/// A hash of a [`Board`], with all bits well mixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key(pub u64);

impl Board {
    /// `own` is the row of `mover`. Together the rows hold at most 48 seeds.
    #[inline]
    pub const fn new(own: Row, other: Row, mover: Side, rules: Rules) -> Self {
        let shared = match rules {
            Rules::Abapa => 0,
            Rules::Awari => AWARI,
        };
        let (own_flag, other_flag) = match mover {
            Side::South => (0, NORTH),
            Side::North => (NORTH, 0),
        };
        Self {
            own: Row(own.0 & !(NORTH | AWARI) | own_flag | shared),
            other: Row(other.0 & !(NORTH | AWARI) | other_flag | shared),
        }
    }

    /// The mover's row and store.
    pub const fn own(self) -> Row {
        self.own
    }

    /// The opponent's row and store.
    pub const fn other(self) -> Row {
        self.other
    }

    pub const fn mover(self) -> Side {
        if self.own.0 & NORTH == 0 { Side::South } else { Side::North }
    }

    pub const fn rules(self) -> Rules {
        if self.own.0 & AWARI == 0 { Rules::Abapa } else { Rules::Awari }
    }

    /// Seeds in the twelve pits.
    pub const fn seeds(self) -> u8 {
        Row((self.own.0 & Row::PITS) + (self.other.0 & Row::PITS)).seeds()
    }

    /// Whether a store has passed 24.
    pub const fn is_decided(self) -> bool {
        self.own.store() > HALF_SEEDS || self.other.store() > HALF_SEEDS
    }

    /// The moves that the pits allow, whatever the stores hold.
    #[inline]
    pub fn moves(self) -> PitSet {
        let is_abapa_with_opponent_fed = (self.other.0 & (Row::PITS | AWARI)).cast_signed() > 0;
        if is_abapa_with_opponent_fed {
            return self.own.occupied();
        }
        match self.rules() {
            Rules::Abapa => self.own.reaching(),
            Rules::Awari => self.awari_moves(),
        }
    }

    #[inline(never)]
    fn awari_moves(self) -> PitSet {
        let occupied = self.own.occupied();
        let sparing: PitSet = occupied.filter(|&pit| !self.play(pit).own.is_empty()).collect();
        if sparing.is_empty() { occupied } else { sparing }
    }

    /// The board after a legal move, seen from the next mover's side.
    #[inline]
    pub fn play(self, pit: Pit) -> Self {
        let sowing = Sowing::of(pit, self.own.seeds_in(pit));
        let mut own = self.own.0.wrapping_add(sowing.own);
        let mut other = self.other.0 + sowing.other;
        if (other >> sowing.last) & 0xFE == 2 {
            let captured = other & Row(other).capture_chain(sowing.last);
            let is_abapa_grand_slam = (other - captured) & (Row::PITS | AWARI) == 0;
            if !is_abapa_grand_slam {
                other -= captured;
                own += u64::from(Row(captured).seeds()) << Row::STORE_SHIFT;
            }
        }
        Self { own: Row(other), other: Row(own) }
    }

    /// Seeds captured by the move that led from `parent` to this board.
    pub const fn captured_since(self, parent: Self) -> u8 {
        self.other.store() - parent.own.store()
    }

    #[inline]
    pub const fn key(self) -> Key {
        const fn fold(a: u64, b: u64) -> u64 {
            let product = a as u128 * b as u128;
            product as u64 ^ (product >> 64) as u64
        }
        let rows = fold(self.own.0 ^ 0x243F_6A88_85A3_08D3, self.other.0 ^ 0x1319_8A2E_0370_7344);
        Key(fold(rows, 0x9E37_79B9_7F4A_7C15))
    }
}
