//! The Adam optimiser, with weights held within what their integers can store.

use rayon::prelude::*;

use super::model::Model;
use crate::eval::Part;
use crate::system::vectorised;

const MOMENTUM: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.995;
const EPSILON: f32 = 1e-8;
/// The share of a weight that fades in a step, for each unit of learning rate.
const WEIGHT_DECAY: f32 = 0.01;
/// Parameters that one thread updates at a time.
const CHUNK: usize = 1 << 14;

/// A model in training.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Adam {
    pub model: Model,
    pub means: Model,
    pub variances: Model,
}

impl Adam {
    pub fn new(model: Model) -> Self {
        Self { means: Model::zeros(model.shape), variances: Model::zeros(model.shape), model }
    }

    /// Takes a step down `gradient`, which it clears. The schedule's warm-up stands in for the
    /// usual correction of the first steps.
    pub fn step(&mut self, gradient: &mut Model, rate: f32) {
        for part in Part::ALL {
            let state = [&mut self.model, &mut self.means, &mut self.variances, gradient];
            let [a, b, c, d] = state.map(|model| model.part_mut(part).par_chunks_mut(CHUNK));
            let limit = part.limit() as f32 / part.scale();
            (a, b, c, d).into_par_iter().for_each(|chunks| {
                vectorised(
                    #[inline(always)]
                    || update(chunks.into(), rate, limit),
                );
            });
        }
    }
}

/// A parameter that the batch never used is left alone, so that rare ones don't fade away.
#[inline(always)]
fn update([values, means, variances, gradient]: [&mut [f32]; 4], rate: f32, limit: f32) {
    for (((value, mean), variance), slope) in
        values.iter_mut().zip(means).zip(variances).zip(gradient)
    {
        let slope = std::mem::take(slope);
        let used = f32::from(u8::from(slope != 0.0));
        *mean += used * (1.0 - MOMENTUM) * (slope - *mean);
        *variance += used * (1.0 - VARIANCE_DECAY) * (slope * slope - *variance);
        let pull = *mean / (variance.sqrt() + EPSILON) + WEIGHT_DECAY * *value;
        *value = (*value - used * rate * pull).max(-limit).min(limit);
    }
}
