//! The weights, in the order in which the kernels read them.

use std::array;

use crate::eval::{
    features::{ACTIVE_FEATURES, Features, Plan},
    format::Parameters,
    shape::{BLOCK, HIDDEN, Part},
};
use crate::game::Board;

/// Keeps a vector load from straddling two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(in crate::eval) struct Aligned<T>(pub T);

/// The second and third layers' units, which all outputs are read from.
pub(in crate::eval) type Hidden = [[i16; HIDDEN]; 2];

/// An output's weight for each of the [`Hidden`] units.
pub(in crate::eval) type OutputRow = Aligned<[i16; 2 * HIDDEN]>;
/// The outputs that a kernel works out together.
pub(in crate::eval) const OUTPUTS: usize = 8;

/// The hidden layers for one kind of board. Each unit's weights for a few inputs
/// lie together, as the instructions that multiply and add want them.
#[derive(Clone)]
pub(in crate::eval) struct Expert {
    /// For each block, for each four of its products, for each unit.
    pub second: Vec<Aligned<[[[i8; 4]; HIDDEN]; BLOCK / 2 / 4]>>,
    /// The same as words: for each two blocks, for each two of their products, for each unit.
    #[cfg(target_feature = "simd128")]
    pub second_words: Vec<Aligned<[[[i16; 2]; HIDDEN]; BLOCK / 2]>>,
    pub second_bias: [i32; HIDDEN],
    /// For each two inputs, for each unit.
    pub third: Aligned<[[[i16; 2]; HIDDEN]; HIDDEN / 2]>,
    pub third_bias: [i32; HIDDEN],
}

impl Expert {
    pub fn new(parameters: &Parameters, expert: usize) -> Self {
        let part = |part: Part| {
            let all = parameters.part(part);
            &all[expert * all.len() / parameters.shape.plan.experts()..]
        };
        let (second, third) = (part(Part::Second), part(Part::Third));
        let products = parameters.shape.width() / 2;
        let block = |block: usize| {
            Aligned(array::from_fn(|four| {
                let first = block * BLOCK / 2 + 4 * four;
                array::from_fn(|unit| array::from_fn(|i| second[unit * products + first + i] as i8))
            }))
        };
        Self {
            second: (0..parameters.shape.blocks()).map(block).collect(),
            #[cfg(target_feature = "simd128")]
            second_words: (0..products)
                .step_by(BLOCK)
                .map(|first| {
                    // An odd block is paired with zeros, whose weights are never read.
                    let weight = |unit, at| second[unit * products + (first + at) % products];
                    Aligned(array::from_fn(|two| {
                        array::from_fn(|unit| [0, 1].map(|i| weight(unit, 2 * two + i) as i16))
                    }))
                })
                .collect(),
            second_bias: array::from_fn(|unit| part(Part::SecondBias)[unit]),
            third: Aligned(array::from_fn(|two| {
                array::from_fn(|unit| array::from_fn(|i| third[unit * HIDDEN + 2 * two + i] as i16))
            })),
            third_bias: array::from_fn(|unit| part(Part::ThirdBias)[unit]),
        }
    }
}

/// One feature's first-layer weights for one block of units, packed two to a 16-bit word.
///
/// The network multiplies unit `i` of a block (the left) by unit `i + BLOCK / 2` (the right). Word
/// `i` holds both their 8-bit weights, which halves the memory that is read:
///
/// ```text
/// word = 256 * right + (left + LEFT_BIAS)
/// ```
///
/// A kernel keeps two sums over the active features: of the whole words, and of their high bytes.
/// The second is the right unit. The first, less 256 times the second, is the left unit.
pub(in crate::eval) type Pairs = [i16; BLOCK / 2];
/// For each feature, for each block.
pub(super) type FirstLayer = [Aligned<Pairs>];
/// For each active feature, for each block.
pub(super) type Rows<'a> = [&'a [Aligned<Pairs>]; ACTIVE_FEATURES];

/// Makes the left weight positive, so that it doesn't borrow from the high byte.
const LEFT_BIAS: i16 = 128;
/// A sum of words starts here, which takes the bias out again.
pub(super) const WORDS_START: i16 = -LEFT_BIAS * ACTIVE_FEATURES as i16;

pub(in crate::eval) fn first_layer(parameters: &Parameters) -> Vec<Aligned<Pairs>> {
    let word = |left: i32, right: i32| (right as i16) << 8 | (left as i16 + LEFT_BIAS);
    let pack = |w: &[i32; BLOCK]| Aligned(array::from_fn(|i| word(w[i], w[i + BLOCK / 2])));
    let (blocks, features) =
        (parameters.part(Part::First).as_chunks().0, parameters.shape.features());
    let blocks_of = |feature: usize| blocks[feature..].iter().step_by(features).map(pack);
    (0..features).flat_map(blocks_of).collect()
}

/// The features are worked out here, since a copy of them would wait for every earlier write to
/// reach the cache, and WebAssembly prefetches by writing.
#[inline(always)]
pub(super) fn rows<'a>(
    first: &'a FirstLayer,
    expert: &Expert,
    plan: &Plan,
    board: Board,
) -> Rows<'a> {
    let (blocks, mut rows) = (expert.second.len(), [&first[..0]; ACTIVE_FEATURES]);
    for (row, feature) in rows.iter_mut().zip(Features::of(board, plan).indices()) {
        *row = &first[feature * blocks..][..blocks];
    }
    rows
}
