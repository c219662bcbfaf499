//! A network laid out for the kernels, and the questions that it answers.

use std::{
    array,
    sync::{Arc, LazyLock},
};

use super::{
    BLOCK, Features, Forecast, HIDDEN, Parameters, Part,
    chance::{LogOdds, advantage, with_margin},
    features::STAGES,
    kernel::Kernel,
    output_row,
    shape::OUTPUT_SHIFT,
    stage_of,
};
use crate::game::{Board, HALF_SEEDS};

/// Keeps a vector load from straddling two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Aligned<T>(pub T);

/// The second and third layers' units, which all outputs are read from.
pub(super) type Hidden = [[i16; HIDDEN]; 2];

/// The hidden layers for boards with about so many seeds. Each unit's weights for a few inputs
/// lie together, as the instructions that multiply and add want them.
pub(super) struct Stage {
    /// For each block, for each four of its products, for each unit.
    pub second: Vec<Aligned<[[[i8; 4]; HIDDEN]; BLOCK / 2 / 4]>>,
    pub second_bias: [i32; HIDDEN],
    /// For each two inputs, for each unit.
    pub third: Aligned<[[[i16; 2]; HIDDEN]; HIDDEN / 2]>,
    pub third_bias: [i32; HIDDEN],
}

pub(crate) struct Network {
    /// For each feature, for each block.
    first: Vec<Aligned<[i16; BLOCK]>>,
    stages: [Stage; STAGES],
    outputs: Vec<Aligned<[i16; 2 * HIDDEN]>>,
    output_biases: Vec<i32>,
    kernel: Kernel,
}

impl Network {
    pub fn built_in() -> Arc<Self> {
        static NETWORK: LazyLock<Arc<Network>> =
            LazyLock::new(|| Arc::new(Network::new(&Parameters::built_in())));
        Arc::clone(&NETWORK)
    }

    pub fn new(parameters: &Parameters) -> Self {
        Self::with_kernel(parameters, Kernel::fastest())
    }

    pub(super) fn with_kernel(parameters: &Parameters, kernel: Kernel) -> Self {
        fn rows<const N: usize>(values: &[i32]) -> Vec<Aligned<[i16; N]>> {
            values.as_chunks::<N>().0.iter().map(|row| Aligned(row.map(|v| v as i16))).collect()
        }
        Self {
            first: rows(parameters.part(Part::First)),
            stages: array::from_fn(|stage| Stage::new(parameters, stage)),
            outputs: rows(parameters.part(Part::Output)),
            output_biases: parameters.part(Part::OutputBias).to_vec(),
            kernel,
        }
    }

    /// What the search plays for: the [`advantage`], and once that is overwhelming, seeds too.
    /// It is within 2047 of zero.
    #[inline]
    pub fn evaluate(&self, board: Board) -> i32 {
        let hidden = self.hidden(board);
        let reaching = |total: u8| {
            self.output(&hidden, board.seeds(), total.saturating_sub(board.own().store()))
        };
        let odds = advantage(reaching(HALF_SEEDS + 1), reaching(HALF_SEEDS));
        with_margin(odds, || self.forecast_from(&hidden, board.seeds()).expected_lead(board))
    }

    pub fn forecast(&self, board: Board) -> Forecast {
        self.forecast_from(&self.hidden(board), board.seeds())
    }

    fn forecast_from(&self, hidden: &Hidden, seeds: u8) -> Forecast {
        Forecast::new(seeds, |target| self.output(hidden, seeds, target).chance())
    }

    #[inline]
    pub(super) fn hidden(&self, board: Board) -> Hidden {
        self.kernel.run(&self.first, &self.stages[stage_of(board.seeds())], &Features::of(board))
    }

    /// The odds that the mover takes at least `target` of the `seeds`.
    #[inline]
    fn output(&self, hidden: &Hidden, seeds: u8, target: u8) -> LogOdds {
        if target == 0 {
            return LogOdds::SURE;
        }
        if target > seeds {
            return LogOdds::HOPELESS;
        }
        let row = output_row(seeds, target);
        let pairs = self.outputs[row].0.iter().zip(hidden.as_flattened());
        let sum: i32 = pairs.map(|(&weight, &unit)| i32::from(weight) * i32::from(unit)).sum();
        LogOdds((sum + self.output_biases[row]) >> OUTPUT_SHIFT)
    }
}

impl Stage {
    fn new(parameters: &Parameters, stage: usize) -> Self {
        let part = |part: Part| {
            let all = parameters.part(part);
            &all[stage * all.len() / STAGES..]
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
            second_bias: array::from_fn(|unit| part(Part::SecondBias)[unit]),
            third: Aligned(array::from_fn(|two| {
                array::from_fn(|unit| array::from_fn(|i| third[unit * HIDDEN + 2 * two + i] as i16))
            })),
            third_bias: array::from_fn(|unit| part(Part::ThirdBias)[unit]),
        }
    }
}
