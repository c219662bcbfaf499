//! A network in floating point: where each parameter lies, and the way to and from its integers.
//!
//! The order suits the cache and the vector registers, and is not that of a network file. It is made
//! of *lanes* of 32 floats. A *strip* is the part of the first layer whose units fill one lane.
//!
//! | Part | A lane for each | Across the lane |
//! | --- | --- | --- |
//! | First layer | Strip, then feature | Half a lane of units, then those that they are multiplied by |
//! | Second, third | Expert, then input | The units |
//! | Outputs | Seed count, then lane of outputs, then input | The outputs |

use std::ops::Range;

use memmap2::MmapMut;
use rand::Rng;
use rayon::prelude::*;

use super::{
    matrix::{LANE, Lane},
    random_for,
};
use crate::{
    eval::{BLOCK, HIDDEN, Parameters, Part, Shape, output_rows, share_row},
    game::{ALL_SEEDS, ROW_PITS},
    system::zeroed_pages,
};

/// The products that one strip of the first layer gives.
pub(super) const STRIP: usize = LANE / 2;
/// Lanes that hold the outputs of any seed count.
pub(super) const OUTPUT_LANES: usize = (ROW_PITS + ALL_SEEDS as usize).div_ceil(LANE);

/// A number for each of a network's parameters.
pub(super) struct Model {
    pub shape: Shape,
    /// Training is limited by how fast these are read, so they start on a cache line and lie in huge pages.
    floats: MmapMut,
}

impl Model {
    /// A network that expects an even share of any board, so that it plays for captures.
    ///
    /// The experts start alike, and so do the outputs, so that their first gradients agree.
    pub fn untrained(shape: Shape, seed: u64) -> Self {
        let mut random = random_for(seed, 0);
        let products = shape.width() / 2;
        let mut values = vec![0.0; shape.parameters()];
        for (part, period, mean, spread) in [
            (Part::First, shape.parameters(), 0.02, 0.08),
            (Part::Second, HIDDEN * products, 0.0, 3.0 / (products as f32).sqrt()),
            (Part::SecondBias, HIDDEN, 0.2, 0.05),
            (Part::Third, HIDDEN * HIDDEN, 0.0, 0.3),
            (Part::ThirdBias, HIDDEN, 0.2, 0.05),
            (Part::Output, 2 * HIDDEN, 0.0, 0.2),
        ] {
            let noise = (0..period).map(|_| mean + random.random_range(-spread..spread));
            let pattern: Vec<f32> = noise.collect();
            values[shape.range(part)]
                .iter_mut()
                .zip(pattern.iter().cycle())
                .for_each(|(v, p)| *v = *p);
        }
        let biases = &mut values[shape.range(Part::OutputBias)];
        for (seeds, target) in (1..=ALL_SEEDS).flat_map(|n| (1..=n).map(move |target| (n, target)))
        {
            let surplus = f32::from(seeds + 1) / 2.0 - f32::from(target);
            biases[share_row(seeds, target)] = 0.7 * surplus;
        }
        Self::from_file_order(shape, values)
    }

    pub fn from_parameters(parameters: &Parameters) -> Self {
        let floats =
            |part: Part| parameters.part(part).iter().map(move |&n| n as f32 / part.scale());
        Self::from_file_order(parameters.shape, Part::ALL.into_iter().flat_map(floats))
    }

    pub fn quantised(&self) -> Parameters {
        let parts =
            Part::ALL.into_iter().flat_map(|part| self.shape.range(part).map(move |_| part));
        let round = |(part, value): (Part, f32)| {
            let grain = self.shape.grain(part);
            let most = part.limit() / grain;
            ((value * part.scale() / grain as f32).round() as i32).clamp(-most, most) * grain
        };
        Parameters {
            shape: self.shape,
            values: parts.zip(self.in_file_order()).map(round).collect(),
        }
    }

    pub fn from_file_order(shape: Shape, values: impl IntoIterator<Item = f32>) -> Self {
        let mut model = Self::zeros(shape);
        file_order(shape).zip(values).for_each(|(at, value)| model.values_mut()[at] = value);
        model
    }

    /// The floats in the order of a file, little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.in_file_order().flat_map(f32::to_le_bytes).collect()
    }

    fn in_file_order(&self) -> impl Iterator<Item = f32> {
        file_order(self.shape).map(|at| self.values()[at])
    }

    pub fn values(&self) -> &[f32] {
        bytemuck::cast_slice(&self.floats)
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.floats)
    }

    #[inline]
    pub fn part(&self, part: Part) -> &[Lane] {
        &bytemuck::cast_slice(&self.floats)[lanes(self.shape, part)]
    }

    #[inline]
    pub fn part_mut(&mut self, part: Part) -> &mut [Lane] {
        &mut bytemuck::cast_slice_mut(&mut self.floats)[lanes(self.shape, part)]
    }

    /// Adds `other` to this, and clears it.
    pub fn take_from(&mut self, other: &mut Self) {
        const CHUNK: usize = 1 << 16;
        let chunks =
            self.values_mut().par_chunks_mut(CHUNK).zip(other.values_mut().par_chunks_mut(CHUNK));
        chunks.for_each(|(sums, values)| {
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += std::mem::take(value));
        });
    }

    pub fn zeros(shape: Shape) -> Self {
        let bytes = lanes(shape, Part::OutputBias).end * size_of::<Lane>();
        Self { shape, floats: zeroed_pages(bytes).expect("a model takes only some megabytes") }
    }
}

/// Where a part lies among all the lanes.
#[inline]
pub(super) fn lanes(shape: Shape, part: Part) -> Range<usize> {
    let len = |part| match part {
        Part::Output => usize::from(ALL_SEEDS) * OUTPUT_LANES * 2 * HIDDEN,
        Part::OutputBias => usize::from(ALL_SEEDS) * OUTPUT_LANES,
        _ => shape.range(part).len() / LANE,
    };
    let start = Part::ALL[..part as usize].iter().copied().map(len).sum();
    start..start + len(part)
}

/// The number of the first lane of outputs for boards with so many seeds.
pub(super) fn first_output_lane(seeds: u8) -> usize {
    usize::from(seeds - 1) * OUTPUT_LANES
}

/// Where each parameter of a file lies among all the floats.
fn file_order(shape: Shape) -> impl Iterator<Item = usize> {
    Part::ALL.into_iter().flat_map(move |part| {
        let (start, hidden_units) =
            (lanes(shape, part).start * LANE, 0..shape.plan.experts() * HIDDEN);
        let places = match part {
            Part::First => shape.range(part).map(|index| in_first_layer(shape, index)).collect(),
            Part::Second => in_dense_layer(hidden_units, shape.width() / 2),
            Part::Third => in_dense_layer(hidden_units, HIDDEN),
            Part::SecondBias | Part::ThirdBias => in_dense_layer(hidden_units, 1),
            Part::Output => in_dense_layer(output_units(), 2 * HIDDEN),
            Part::OutputBias => in_dense_layer(output_units(), 1),
        };
        places.into_iter().map(move |place| start + place)
    })
}

fn in_first_layer(shape: Shape, index: usize) -> usize {
    let (row, unit, features) = (index / BLOCK, index % BLOCK, shape.features());
    let (side, product) = (unit / (BLOCK / 2), row / features * BLOCK / 2 + unit % (BLOCK / 2));
    (product / STRIP * features + row % features) * LANE + side * STRIP + product % STRIP
}

fn in_dense_layer(units: impl Iterator<Item = usize>, inputs: usize) -> Vec<usize> {
    let of_unit = |unit: usize| {
        (0..inputs).map(move |input| (unit / LANE * inputs + input) * LANE + unit % LANE)
    };
    units.flat_map(of_unit).collect()
}

/// Numbered through all the lanes, most of which have room to spare.
fn output_units() -> impl Iterator<Item = usize> {
    (1..=ALL_SEEDS)
        .flat_map(|seeds| (first_output_lane(seeds) * LANE..).take(output_rows(seeds).len()))
}
