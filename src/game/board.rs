//! The packed board, on which moves are generated and played with operations on whole words.

use super::{
    moves::{HALF_SEEDS, PITS, Pit, PitSet, ROW_PITS, Side, each_pit, landing},
    rules::Rules,
};

/// Flags North's row, so the side to move follows from swapping the rows.
const NORTH: u64 = 1 << 56;
/// Flags both rows. As it is the sign bit, one comparison finds the usual case: Abapa, with seeds in
/// the opponent's row.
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

    /// The twelve pits, the mover's first.
    pub fn pits(self) -> [u8; PITS] {
        bytemuck::cast([self.own.pits(), self.other.pits()])
    }

    /// The same board with the other side to move.
    pub const fn passed(self) -> Self {
        Self { own: self.other, other: self.own }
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
        let lands_on_two_or_three = (other >> sowing.last) & 0xFE == 2;
        if lands_on_two_or_three {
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

    /// The most seeds that any legal move captures.
    pub fn largest_capture(self) -> u8 {
        self.moves().map(|pit| self.play(pit).captured_since(self)).max().unwrap_or(0)
    }

    /// Whether sowing `pit` would capture the opponent's whole row, if the rules allowed that.
    pub fn is_grand_slam(self, pit: Pit) -> bool {
        let next = Self::new(self.own, self.other, self.mover(), Rules::Awari).play(pit);
        next.captured_since(self) > 0 && next.own.is_empty()
    }

    /// One word that no other board with 48 seeds has: the pits and the stores in unary, and the mover.
    #[inline]
    pub fn packed(self) -> u64 {
        let heaps = self.pits().into_iter().chain([self.own.store(), self.other.store()]);
        heaps.fold(self.mover() as u64, |bits, seeds| (bits << 1 | 1) << seeds)
    }

    #[inline]
    pub const fn key(self) -> Key {
        // WebAssembly has no product of 128 bits, which would mix in fewer steps.
        const fn mix(word: u64, factor: u64) -> u64 {
            let product = word.wrapping_mul(factor);
            product ^ product >> 32
        }
        let own = mix(self.own.0, 0x243F_6A88_85A3_08D3);
        Key(mix(mix(own ^ self.other.0, 0xA409_3822_299F_31D1), 0x9E37_79B9_7F4A_7C15))
    }
}

/// One player's half of the board in a machine word.
///
/// Bytes 0 to 5 are the pits, byte 6 is the store, and byte 7 holds the board's flags.
/// No byte counts past 48, so adding words never carries from one into the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Row(u64);

impl Row {
    const PITS: u64 = each_pit(0xFF);
    const STORE_SHIFT: u32 = 48;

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
    const fn capture_chain(self, last: u32) -> u64 {
        let up_to_last = u64::MAX >> (56 - last);
        let breaks = (self.0 ^ each_pit(2)) & each_pit(0xFE) & up_to_last;
        let first = (71 - breaks.leading_zeros()) & !7;
        up_to_last >> first << first
    }
}

/// What a move adds to each row's word, before any capture.
#[derive(Clone, Copy)]
struct Sowing {
    /// Wraps, since it also takes the seeds out of their pit.
    own: u64,
    other: u64,
    /// The bit offset in the other row of the last seed's pit, or [`ENDS_AT_HOME`].
    last: u32,
}

/// The flag byte, which never reads as two or three, so the capture test needs no second branch.
const ENDS_AT_HOME: u32 = 56;

/// By pit and seeds. It is padded to powers of two, so that masks stand in for bounds checks.
static SOWINGS: [[Sowing; 64]; 8] = {
    let mut table = [[Sowing::work_out(0, 0); 64]; 8];
    let mut entry = 0;
    while entry < ROW_PITS * 64 {
        table[entry / 64][entry % 64] = Sowing::work_out(entry / 64, entry % 64);
        entry += 1;
    }
    table
};

impl Sowing {
    #[inline]
    fn of(pit: Pit, seeds: u8) -> &'static Self {
        &SOWINGS[pit.index() % 8][usize::from(seeds) % 64]
    }

    const fn work_out(from: usize, seeds: usize) -> Self {
        let lifted = ((seeds as u64) << (8 * from)).wrapping_neg();
        let mut sowing = Self { own: lifted, other: 0, last: ENDS_AT_HOME };
        let mut seed = 1;
        while seed <= seeds {
            let pit = landing(from, seed);
            if pit < ROW_PITS {
                sowing.own = sowing.own.wrapping_add(1 << (8 * pit));
                sowing.last = ENDS_AT_HOME;
            } else {
                sowing.last = 8 * (pit - ROW_PITS) as u32;
                sowing.other += 1 << sowing.last;
            }
            seed += 1;
        }
        sowing
    }
}
