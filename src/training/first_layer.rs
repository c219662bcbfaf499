//! The first layer in floating point, forwards and back: sums of rows, multiplied in pairs.

use super::{layout::STRIP, matrix::Lane, model::Model};
use crate::{
    eval::{Features, Part},
    system::vectorised,
};

/// The first layer for some boards. The work goes a strip at a time, whose weights fit the cache.
pub(super) struct FirstLayer {
    features: Vec<Features>,
    /// For each strip, for each board.
    sums: Vec<Lane>,
}

impl FirstLayer {
    /// Also gives the products: for each two strips, a lane for each board.
    pub fn new(model: &Model, features: Vec<Features>) -> (Self, Vec<Lane>) {
        let (strips, boards) =
            (model.part(Part::First).chunks(model.shape.features()), features.len());
        let mut sums = Vec::with_capacity(strips.len() * boards);
        let mut products = vec![Lane::default(); strips.len() / 2 * boards];
        vectorised(
            #[inline(always)]
            || {
                for (strip, weights) in strips.enumerate() {
                    for (features, products) in
                        features.iter().zip(&mut products[strip / 2 * boards..])
                    {
                        let mut sum = Lane::default();
                        for feature in features.indices() {
                            sum.add(&weights[feature]);
                        }
                        for (i, product) in
                            products.0.as_chunks_mut::<STRIP>().0[strip % 2].iter_mut().enumerate()
                        {
                            *product = unit(sum.0[i]) * unit(sum.0[i + STRIP]);
                        }
                        sums.push(sum);
                    }
                }
            },
        );
        (Self { features, sums }, products)
    }

    /// Passes the errors of the products on to the weights.
    pub fn backward(&self, errors: &[Lane], gradient: &mut Model) {
        let (inputs, boards) = (gradient.shape.features(), self.features.len());
        let strips =
            gradient.part_mut(Part::First).chunks_mut(inputs).zip(self.sums.chunks(boards));
        vectorised(
            #[inline(always)]
            || {
                for (strip, (slopes, sums)) in strips.enumerate() {
                    let errors = &errors[strip / 2 * boards..];
                    for ((features, sums), errors) in self.features.iter().zip(sums).zip(errors) {
                        let errors = errors_of_sums(sums, &errors.0.as_chunks().0[strip % 2]);
                        for feature in features.indices() {
                            slopes[feature].add(&errors);
                        }
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn errors_of_sums(Lane(sums): &Lane, errors_of_products: &[f32; STRIP]) -> Lane {
    let slope = |sum: f32, partner: f32| if sum == unit(sum) { unit(partner) } else { 0.0 };
    let mut errors = Lane::default();
    for (i, error) in errors_of_products.iter().enumerate() {
        errors.0[i] = error * slope(sums[i], sums[i + STRIP]);
        errors.0[i + STRIP] = error * slope(sums[i + STRIP], sums[i]);
    }
    errors
}

#[inline(always)]
fn unit(sum: f32) -> f32 {
    sum.clamp(0.0, 1.0)
}
