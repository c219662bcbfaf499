//! A network in floating point, and the way to and from its integers.

use rand::Rng;
use rayon::prelude::*;

use super::{floats::Floats, layout, matrix::Lane, random::random_for};
use crate::{
    eval::{HIDDEN, Parameters, Part, Shape, share_row},
    game::ALL_SEEDS,
};

/// A number for each of a network's parameters, in the order of [`layout`].
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Model {
    pub shape: Shape,
    pub values: Floats,
}

impl Model {
    /// A network that expects an even share of any board, so that it plays for captures.
    ///
    /// The experts start alike, and so do the outputs, which makes their first lessons agree.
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
        layout::file_order(shape).zip(values).for_each(|(at, value)| model.values[at] = value);
        model
    }

    pub fn in_file_order(&self) -> impl Iterator<Item = f32> {
        layout::file_order(self.shape).map(|at| self.values[at])
    }

    #[inline]
    pub fn part(&self, part: Part) -> &[Lane] {
        &bytemuck::cast_slice(&self.values)[layout::lanes(self.shape, part)]
    }

    #[inline]
    pub fn part_mut(&mut self, part: Part) -> &mut [Lane] {
        &mut bytemuck::cast_slice_mut(&mut self.values)[layout::lanes(self.shape, part)]
    }

    /// Adds `other` to this, and clears it.
    pub fn absorb(&mut self, other: &mut Self) {
        const CHUNK: usize = 1 << 16;
        let chunks = self.values.par_chunks_mut(CHUNK).zip(other.values.par_chunks_mut(CHUNK));
        chunks.for_each(|(sums, values)| {
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += std::mem::take(value));
        });
    }

    pub fn zeros(shape: Shape) -> Self {
        Self { shape, values: Floats::zeros(layout::floats(shape)) }
    }
}
