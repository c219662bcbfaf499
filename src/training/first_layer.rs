//! The first layer in floating point, forwards and back: sums of rows, multiplied in pairs.

use ndarray::{Array2, ArrayView2};
use pulp::Arch;

use super::Model;
use crate::{
    eval::{BLOCK, Features, Part},
    game::Board,
};

const HALF: usize = BLOCK / 2;

/// The first layer's sums for some boards, a row for each.
pub(super) struct FirstLayer {
    features: Vec<Features>,
    sums: Vec<f32>,
    width: usize,
}

impl FirstLayer {
    pub fn new(model: &Model, boards: &[Board]) -> Self {
        let features: Vec<Features> = boards.iter().map(|&board| Features::of(board)).collect();
        let (weights, width) = (model.part(Part::First), model.shape.width());
        let mut sums = vec![0.0; boards.len() * width];
        for (features, sums) in features.iter().zip(sums.chunks_exact_mut(width)) {
            for feature in features.indices() {
                add(sums, &weights[feature * width..][..width]);
            }
        }
        Self { features, sums, width }
    }

    pub fn products(&self) -> Array2<f32> {
        let mut products = vec![0.0; self.sums.len() / 2];
        for (products, sums) in products.chunks_exact_mut(HALF).zip(self.sums.chunks_exact(BLOCK)) {
            let (left, right) = sums.split_at(HALF);
            for ((product, &a), &b) in products.iter_mut().zip(left).zip(right) {
                *product = unit(a) * unit(b);
            }
        }
        Array2::from_shape_vec((self.features.len(), self.width / 2), products).unwrap_or_default()
    }

    /// Passes the errors of the products on to the weights.
    pub fn blame(mut self, errors: ArrayView2<f32>, gradient: &mut Model) {
        let slope = |sum: f32, partner: f32| if sum == unit(sum) { unit(partner) } else { 0.0 };
        let errors = errors.as_standard_layout();
        let errors = errors.as_slice().unwrap_or_default().chunks_exact(HALF);
        for (sums, errors) in self.sums.chunks_exact_mut(BLOCK).zip(errors) {
            let (left, right) = sums.split_at_mut(HALF);
            for ((a, b), error) in left.iter_mut().zip(right).zip(errors) {
                (*a, *b) = (error * slope(*a, *b), error * slope(*b, *a));
            }
        }
        let (weights, width) = (gradient.part_mut(Part::First), self.width);
        for (features, errors) in self.features.iter().zip(self.sums.chunks_exact(width)) {
            for feature in features.indices() {
                add(&mut weights[feature * width..][..width], errors);
            }
        }
    }
}

#[inline(always)]
fn unit(sum: f32) -> f32 {
    sum.clamp(0.0, 1.0)
}

fn add(sums: &mut [f32], values: &[f32]) {
    Arch::new().dispatch(|| sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value));
}
