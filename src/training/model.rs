//! A network in floating point, and the way to and from its integers.

use std::ops::Range;

use ndarray::{ArrayView2, ArrayViewMut2};
use rand::Rng;
use rayon::prelude::*;

use super::{floats::Floats, random::random_for};
use crate::{
    eval::{HIDDEN, Parameters, Part, Shape, share_row},
    game::ALL_SEEDS,
};

/// A number for each of a network's parameters, in the order of [`Part::ALL`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Model {
    pub(super) shape: Shape,
    pub(super) values: Floats,
}

impl Model {
    /// A network that expects an even share of any board, so that it plays for captures.
    ///
    /// The stages start alike, and so do the outputs, which makes their first lessons agree.
    pub fn untrained(shape: Shape, seed: u64) -> Self {
        let mut random = random_for(seed, 0);
        let products = shape.width() / 2;
        let mut values = Floats::zeros(shape.parameters());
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
        Self { shape, values }
    }

    pub fn from_parameters(parameters: &Parameters) -> Self {
        let mut model = Self::zeros(parameters.shape);
        for part in Part::ALL {
            let pairs = model.part_mut(part).iter_mut().zip(parameters.part(part));
            pairs.for_each(|(value, &integer)| *value = integer as f32 / part.scale());
        }
        model
    }

    pub fn quantised(&self) -> Parameters {
        let values = Part::ALL.into_iter().flat_map(|part| {
            let round = move |value: &f32| (value * part.scale()).round() as i32;
            self.part(part).iter().map(move |value| round(value).clamp(-part.limit(), part.limit()))
        });
        Parameters { shape: self.shape, values: values.collect() }
    }

    pub(super) fn part(&self, part: Part) -> &[f32] {
        &self.values[self.shape.range(part)]
    }

    pub(super) fn part_mut(&mut self, part: Part) -> &mut [f32] {
        &mut self.values[self.shape.range(part)]
    }

    /// Some rows of a part that has `len` values in each.
    pub(super) fn rows(&self, part: Part, rows: &Range<usize>, len: usize) -> ArrayView2<'_, f32> {
        let values = &self.part(part)[rows.start * len..rows.end * len];
        ArrayView2::from_shape((rows.len(), len), values).expect("the slice has this size")
    }

    pub(super) fn rows_mut(
        &mut self,
        part: Part,
        rows: &Range<usize>,
        len: usize,
    ) -> ArrayViewMut2<'_, f32> {
        let values = &mut self.part_mut(part)[rows.start * len..rows.end * len];
        ArrayViewMut2::from_shape((rows.len(), len), values).expect("the slice has this size")
    }

    /// Adds `other` to this, and clears it.
    pub(super) fn absorb(&mut self, other: &mut Self) {
        const CHUNK: usize = 1 << 16;
        let chunks = self.values.par_chunks_mut(CHUNK).zip(other.values.par_chunks_mut(CHUNK));
        chunks.for_each(|(sums, values)| {
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += std::mem::take(value));
        });
    }

    pub(super) fn zeros(shape: Shape) -> Self {
        Self { shape, values: Floats::zeros(shape.parameters()) }
    }
}
