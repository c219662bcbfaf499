//! Turns gradients into steps: Muon for the experts' weights, and Adam for all else. Weights are
//! held within what their integers can store.

use rayon::prelude::*;

use super::{
    matrix::{LANE, Lane, add_product, add_transposed_product},
    model::Model,
};
use crate::{eval::Part, system::vectorised};

const MOMENTUM: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.98;
const EPSILON: f32 = 1e-8;
/// The share of a weight that decays in a step, for each unit of learning rate.
const WEIGHT_DECAY: f32 = 0.04;
/// The size of a typical step of Adam's, to which Muon's are scaled so that one rate suits both.
const TYPICAL_STEP: f32 = 0.2;
/// Lanes that one thread updates at a time with Adam.
const CHUNK: usize = 512;

/// A model in training.
pub(super) struct Optimiser {
    pub model: Model,
    pub means: Model,
    pub variances: Model,
}

impl Optimiser {
    pub fn new(model: Model) -> Self {
        Self { means: Model::zeros(model.shape), variances: Model::zeros(model.shape), model }
    }

    /// Takes a step down `gradient`, which it clears. The schedule's warm-up stands in for the
    /// usual correction of the first steps.
    pub fn step(&mut self, gradient: &mut Model, rate: f32) {
        for part in Part::ALL {
            let is_by_expert = matches!(part, Part::Second | Part::Third);
            let per_expert = gradient.part(part).len() / gradient.shape.plan.experts();
            let chunk = if is_by_expert { per_expert } else { CHUNK };
            let step = Step { rate, limit: part.limit() as f32 / part.scale() };
            let state = [&mut self.model, &mut self.means, &mut self.variances, gradient];
            let [a, b, c, d] = state.map(|model| model.part_mut(part).par_chunks_mut(chunk));
            (a, b, c, d).into_par_iter().for_each(|chunks| {
                vectorised(
                    #[inline(always)]
                    || {
                        if is_by_expert {
                            step.muon(chunks.into())
                        } else {
                            step.adam(chunks.into())
                        }
                    },
                );
            });
        }
    }
}

/// A parameter that the batch never used is left alone, so that rare ones don't fade away.
#[derive(Clone, Copy)]
struct Step {
    rate: f32,
    limit: f32,
}

impl Step {
    #[inline(always)]
    fn moved(self, value: f32, update: f32) -> f32 {
        (value - self.rate * (update + WEIGHT_DECAY * value)).max(-self.limit).min(self.limit)
    }

    #[inline(always)]
    fn adam(self, [values, means, variances, gradient]: [&mut [Lane]; 4]) {
        let lanes = values.iter_mut().zip(means).zip(variances).zip(gradient);
        for (((values, means), variances), slopes) in lanes {
            if is_unused(slopes) {
                continue;
            }
            let slopes = std::mem::take(slopes);
            means.combine(&slopes, |mean, slope| moving_average(mean, slope, MOMENTUM));
            variances.combine(&slopes, |variance, slope| {
                moving_average(variance, slope * slope, VARIANCE_DECAY)
            });
            let mut updates = *means;
            updates.combine(variances, |mean, variance| mean / (variance.sqrt() + EPSILON));
            values.combine(&updates, |value, update| self.moved(value, update));
        }
    }

    /// Moves one matrix equally far in every direction that its gradient has.
    #[inline(always)]
    fn muon(self, [values, means, _, gradient]: [&mut [Lane]; 4]) {
        if gradient.iter().all(is_unused) {
            return;
        }
        for (means, slopes) in means.iter_mut().zip(&mut *gradient) {
            means.combine(slopes, |mean, slope| moving_average(mean, slope, MOMENTUM));
            slopes.combine(means, |slope, mean| moving_average(mean, slope, MOMENTUM));
        }
        orthogonalise(gradient);
        let size = TYPICAL_STEP * (values.len() as f32).sqrt();
        for (values, updates) in values.iter_mut().zip(gradient) {
            values.combine(&std::mem::take(updates), |value, update| {
                self.moved(value, size * update)
            });
        }
    }
}

#[inline(always)]
fn is_unused(slopes: &Lane) -> bool {
    slopes.0.iter().fold(0, |bits, slope| bits | slope.to_bits()) == 0
}

/// Below a floor it is zero, since arithmetic on the tiniest floats is very slow.
#[inline(always)]
fn moving_average(average: f32, latest: f32, decay: f32) -> f32 {
    let average = latest + decay * (average - latest);
    if average.abs() > EPSILON * EPSILON { average } else { 0.0 }
}

/// Brings all singular values near 1, by Newton–Schulz iteration with Keller Jordan's coefficients.
#[inline(always)]
fn orthogonalise(matrix: &mut [Lane]) {
    const ITERATIONS: usize = 5;
    const POLYNOMIAL: [f32; 3] = [3.4445, -4.775, 2.0315];
    let mut squares = Lane::default();
    for row in &*matrix {
        squares.combine(row, |sum, value| sum + value * value);
    }
    let shrinking = 1.0 / (squares.0.iter().sum::<f32>().sqrt() + EPSILON);
    for row in &mut *matrix {
        row.update(|value| value * shrinking);
    }
    for _ in 0..ITERATIONS {
        let [mut gram, mut factor] = [[Lane::default(); LANE]; 2];
        add_transposed_product(&mut gram, matrix, matrix);
        add_product(&mut factor, &gram, &gram);
        for (i, (factor, gram)) in factor.iter_mut().zip(&gram).enumerate() {
            factor.combine(gram, |squared, gram| POLYNOMIAL[2] * squared + POLYNOMIAL[1] * gram);
            factor.0[i] += POLYNOMIAL[0] - 1.0;
        }
        let before = matrix.to_vec();
        add_product(matrix, &before, &factor);
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::training::random_for;

    #[test]
    fn orthogonalising_evens_out_strong_and_weak_directions() {
        let mut random = random_for(1, 0);
        let mut row =
            || Lane(std::array::from_fn(|i| random.random_range(-1.0..1.0) * (i + 1) as f32));
        let mut matrix: Vec<Lane> = (0..256).map(|_| row()).collect();
        orthogonalise(&mut matrix);
        for column in 0..LANE {
            let length = matrix.iter().map(|row| row.0[column].powi(2)).sum::<f32>().sqrt();
            assert!((0.6..1.3).contains(&length), "{column}: {length}");
        }
    }
}
