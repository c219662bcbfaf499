//! The hidden layers, in the widest vector instructions that the processor has.

mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::{
    ACTIVE_FEATURES, BLOCK, Features,
    network::{Aligned, Hidden, Stage},
};

/// One feature's weights for a block. A word holds those of two units that will be multiplied, so
/// that half as much memory is read: the right one's in its high byte, and the left one's, plus
/// [`LEFT_BIAS`], in its low. The words' sum, less that of the high bytes, gives the left unit's.
pub(super) type Pairs = [i16; BLOCK / 2];
type FirstLayer = [Aligned<Pairs>];
/// For each active feature, for each block.
type Rows<'a> = [&'a [Aligned<Pairs>]; ACTIVE_FEATURES];

const LEFT_BIAS: i16 = 128;
/// A sum of words starts here, which takes the bias out again.
const WORDS_START: i16 = -LEFT_BIAS * ACTIVE_FEATURES as i16;

pub(super) const fn pair(left: i32, right: i32) -> i16 {
    (right as i16) << 8 | (left as i16 + LEFT_BIAS)
}

#[inline(always)]
fn rows<'a>(first: &'a FirstLayer, stage: &Stage, features: &Features) -> Rows<'a> {
    let (blocks, mut rows) = (stage.second.len(), [&first[..0]; ACTIVE_FEATURES]);
    for (row, feature) in rows.iter_mut().zip(features.indices()) {
        *row = &first[feature * blocks..][..blocks];
    }
    rows
}

/// A version of the code that this processor can run. All give the same bits.
#[derive(Clone, Copy)]
pub(super) struct Kernel {
    pub name: &'static str,
    code: unsafe fn(&FirstLayer, &Stage, &Features) -> Hidden,
}

impl Kernel {
    const PORTABLE: Self = Self { name: "portable", code: portable::hidden };

    /// From the slowest to the fastest.
    pub fn available() -> Vec<Self> {
        let kernels = [Self::PORTABLE].into_iter();
        #[cfg(target_arch = "x86_64")]
        let kernels = kernels.chain(x86::available());
        kernels.collect()
    }

    pub fn fastest() -> Self {
        Self::available().pop().unwrap_or(Self::PORTABLE)
    }

    #[inline]
    #[expect(unsafe_code, reason = "calls code for instructions that were detected at run time")]
    pub fn run(self, first: &FirstLayer, stage: &Stage, features: &Features) -> Hidden {
        // SAFETY: the code is safe but for its instructions, and `available` has checked for those.
        unsafe { (self.code)(first, stage, features) }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::Kernel;
    use crate::{
        eval::{Network, Parameters, Part, Shape},
        game::{Board, Row, Rules, Side},
    };

    /// Weights of every size up to the limits, where saturation would show.
    fn random_parameters(shrink: i32, random: &mut ChaCha8Rng) -> Parameters {
        let shape = Shape::new(384).unwrap();
        let limits = Part::ALL.into_iter().flat_map(|p| shape.range(p).map(move |_| p.limit()));
        let limits = limits.map(|limit| limit.min(1 << 16) / shrink);
        Parameters { shape, values: limits.map(|l| random.random_range(-l..=l)).collect() }
    }

    fn random_board(random: &mut ChaCha8Rng) -> Board {
        let (mut rows, open) = ([[0; 6]; 2], random.random_range(1..=6));
        for _ in 0..random.random_range(1..=48) {
            rows[random.random_range(0..2)][5 - random.random_range(0..open)] += 1;
        }
        Board::new(Row::new(rows[0], 0), Row::new(rows[1], 0), Side::South, Rules::Abapa)
    }

    #[test]
    fn all_kernels_agree_bit_for_bit() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let made_up = [1, 16].map(|shrink| random_parameters(shrink, &mut random));
        for parameters in made_up.iter().chain([&Parameters::built_in()]) {
            let portable = Network::with_kernel(parameters, Kernel::PORTABLE);
            for kernel in Kernel::available() {
                let network = Network::with_kernel(parameters, kernel);
                for board in (0..1000).map(|_| random_board(&mut random)) {
                    assert_eq!(network.hidden(board), portable.hidden(board), "{}", kernel.name);
                    assert!(network.evaluate(board).0.abs() <= 2047);
                }
            }
        }
    }
}
