//! The network's layers: their sizes, their order, and the integers that stand for their numbers.

use std::ops::Range;

use super::features::{Features, PLAN, Plan};
use crate::game::{ALL_SEEDS, ROW_PITS};

/// First-layer sums come in blocks, and the two halves of each are multiplied together.
pub(crate) const BLOCK: usize = 128;
/// Units in the second layer, and in the third. The outputs see both.
pub(crate) const HIDDEN: usize = 32;
const OUTPUT_ROWS: usize = output_rows(ALL_SEEDS).end;

/// A first-layer sum of 1.0. Sums are clamped to 0..=1.
pub(super) const INPUT_ONE: i16 = 64;
/// Brings the product of two sums into a byte, where 1.0 is 128.
pub(super) const PRODUCT_SHIFT: u32 = 5;
pub(super) const SECOND_SHIFT: u32 = 4;
pub(super) const THIRD_SHIFT: u32 = 10;
pub(super) const OUTPUT_SHIFT: u32 = 13;
/// A hidden unit's 1.0, and its cap.
const HIDDEN_ONE: i32 = 512;
pub(super) const HIDDEN_CAP: i16 = 4095;
pub(crate) const MAX_ACTIVATION: f32 = HIDDEN_CAP as f32 / HIDDEN_ONE as f32;

/// The outputs for boards with so many `seeds`: one for each of the mover's pits, then the shares.
pub(crate) const fn output_rows(seeds: u8) -> Range<usize> {
    let seeds = seeds as usize;
    let start = seeds * (seeds - 1) / 2 + ROW_PITS * (seeds - 1);
    start..start + ROW_PITS + seeds
}

/// The output for "the mover takes at least `target` of these `seeds`", from 1 to all of them.
pub(crate) const fn share_row(seeds: u8, target: u8) -> usize {
    output_rows(seeds).start + ROW_PITS + target as usize - 1
}

/// A run of parameters. Weights are laid out by expert, then by unit, then by input; those of the
/// first layer by block, then by feature, then by unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    First,
    Second,
    SecondBias,
    Third,
    ThirdBias,
    Output,
    OutputBias,
}

impl Part {
    pub const ALL: [Self; 7] = [
        Self::First,
        Self::Second,
        Self::SecondBias,
        Self::Third,
        Self::ThirdBias,
        Self::Output,
        Self::OutputBias,
    ];

    /// The integer that stands for 1.0.
    pub fn scale(self) -> f32 {
        match self {
            Self::First => INPUT_ONE.into(),
            Self::Second => Self::SecondBias.scale() / 128.0,
            Self::SecondBias => (HIDDEN_ONE << SECOND_SHIFT) as f32,
            Self::Third | Self::Output => (1 << THIRD_SHIFT) as f32,
            Self::ThirdBias | Self::OutputBias => (HIDDEN_ONE << THIRD_SHIFT) as f32,
        }
    }

    /// The largest integer allowed, of either sign. Within these, no sum can overflow.
    pub const fn limit(self) -> i32 {
        match self {
            Self::First | Self::Second => 127,
            Self::Third | Self::Output => 4095,
            Self::SecondBias | Self::ThirdBias | Self::OutputBias => 1 << 24,
        }
    }

    /// Bytes for each parameter in a file.
    pub(super) const fn bytes(self) -> usize {
        match self {
            Self::First | Self::Second => 1,
            Self::Third | Self::Output => 2,
            Self::SecondBias | Self::ThirdBias | Self::OutputBias => 4,
        }
    }
}

/// What networks may differ in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    /// The units in the first layer.
    pub(super) width: usize,
    pub plan: &'static Plan,
}

impl Shape {
    pub const MAX_WIDTH: usize = 2048;

    pub fn new(width: usize) -> Option<Self> {
        let is_valid = (BLOCK..=Self::MAX_WIDTH).contains(&width) && width.is_multiple_of(BLOCK);
        is_valid.then_some(Self { width, plan: &PLAN })
    }

    pub const fn width(self) -> usize {
        self.width
    }

    pub const fn blocks(self) -> usize {
        self.width / BLOCK
    }

    pub const fn features(self) -> usize {
        Features::count(self.plan)
    }

    /// What the trainer rounds a part's integers to multiples of.
    pub const fn grain(self, part: Part) -> i32 {
        if matches!(part, Part::Third | Part::Output) { self.plan.grain } else { 1 }
    }

    const fn len(self, part: Part) -> usize {
        let experts = self.plan.experts();
        match part {
            Part::First => self.features() * self.width,
            Part::Second => experts * HIDDEN * self.width / 2,
            Part::Third => experts * HIDDEN * HIDDEN,
            Part::SecondBias | Part::ThirdBias => experts * HIDDEN,
            Part::Output => OUTPUT_ROWS * 2 * HIDDEN,
            Part::OutputBias => OUTPUT_ROWS,
        }
    }

    /// Where a part lies among all the parameters.
    #[inline(always)]
    pub fn range(self, part: Part) -> Range<usize> {
        let start = Part::ALL[..part as usize].iter().map(|&earlier| self.len(earlier)).sum();
        start..start + self.len(part)
    }

    pub fn parameters(self) -> usize {
        self.range(Part::OutputBias).end
    }
}
