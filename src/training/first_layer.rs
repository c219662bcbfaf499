//! The first layer in floating point, forwards and back: sums of rows, multiplied in pairs.

use ndarray::{Array2, ArrayView2};

use super::model::Model;
use crate::system::vectorised;
use crate::{
    eval::{BLOCK, FEATURES, Features, Part},
    game::Board,
};

const HALF: usize = BLOCK / 2;

type Block = [f32; BLOCK];

/// The first layer for some boards. The work goes a block at a time, whose weights fit the cache.
pub(super) struct FirstLayer {
    features: Vec<Features>,
    /// For each board, for each block.
    sums: Vec<Block>,
    blocks: usize,
}

impl FirstLayer {
    /// Also gives the products, a row for each board.
    pub fn new(model: &Model, boards: &[Board]) -> (Self, Array2<f32>) {
        let features: Vec<Features> = boards.iter().map(|&board| Features::of(board)).collect();
        let (weights, blocks) = (model.part(Part::First).as_chunks().0, model.shape.blocks());
        let mut sums = vec![[0.0; BLOCK]; boards.len() * blocks];
        let mut products = vec![[0.0; HALF]; sums.len()];
        vectorised(
            #[inline(always)]
            || {
                for block in 0..blocks {
                    for (board, features) in features.iter().enumerate() {
                        let mut total = [0.0; BLOCK];
                        for feature in features.indices() {
                            add(&mut total, &weights[block * FEATURES + feature]);
                        }
                        let at = board * blocks + block;
                        for (i, product) in products[at].iter_mut().enumerate() {
                            *product = unit(total[i]) * unit(total[i + HALF]);
                        }
                        sums[at] = total;
                    }
                }
            },
        );
        let products =
            Array2::from_shape_vec((boards.len(), blocks * HALF), products.into_flattened());
        (Self { features, sums, blocks }, products.expect("the vector has this size"))
    }

    /// Passes the errors of the products on to the weights.
    pub fn backward(self, errors: ArrayView2<f32>, gradient: &mut Model) {
        let errors = errors.as_standard_layout();
        let errors: &[[f32; HALF]] = errors.as_slice().unwrap_or_default().as_chunks().0;
        let slopes = gradient.part_mut(Part::First).as_chunks_mut().0;
        vectorised(
            #[inline(always)]
            || {
                for block in 0..self.blocks {
                    for (board, features) in self.features.iter().enumerate() {
                        let at = board * self.blocks + block;
                        let errors = errors_of_sums(&self.sums[at], &errors[at]);
                        for feature in features.indices() {
                            add(&mut slopes[block * FEATURES + feature], &errors);
                        }
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn errors_of_sums(sums: &Block, errors_of_products: &[f32; HALF]) -> Block {
    let slope = |sum: f32, partner: f32| if sum == unit(sum) { unit(partner) } else { 0.0 };
    let mut errors = [0.0; BLOCK];
    for (i, error) in errors_of_products.iter().enumerate() {
        errors[i] = error * slope(sums[i], sums[i + HALF]);
        errors[i + HALF] = error * slope(sums[i + HALF], sums[i]);
    }
    errors
}

#[inline(always)]
fn unit(sum: f32) -> f32 {
    sum.clamp(0.0, 1.0)
}

#[inline(always)]
fn add(sums: &mut Block, values: &Block) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}
