//! The hidden layers in plain arithmetic, which defines what the other kernels must give.

use std::array;

use super::FirstLayer;
use crate::eval::{
    BLOCK, Features, HIDDEN,
    network::{Hidden, Stage},
    shape::{HIDDEN_CAP, INPUT_ONE, PRODUCT_SHIFT, SECOND_SHIFT, THIRD_SHIFT},
};

pub(super) fn hidden(first: &FirstLayer, stage: &Stage, features: &Features) -> Hidden {
    let mut second = stage.second_bias;
    for (block, weights) in stage.second.iter().enumerate() {
        let mut sums = [0; BLOCK];
        for feature in features.indices() {
            let row = &first[feature * stage.second.len() + block].0;
            sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight);
        }
        let sums = sums.map(|sum: i16| sum.clamp(0, INPUT_ONE).cast_unsigned());
        let products: [i16; BLOCK / 2] = array::from_fn(|i| {
            ((sums[i] * sums[i + BLOCK / 2] + (1 << (PRODUCT_SHIFT - 1))) >> PRODUCT_SHIFT) as i16
        });
        accumulate(&mut second, &weights.0, &products);
    }
    let second = activate(second, SECOND_SHIFT);
    let mut third = stage.third_bias;
    accumulate(&mut third, &stage.third.0, &second);
    [second, activate(third, THIRD_SHIFT)]
}

fn accumulate<W: Copy + Into<i32>, const N: usize>(
    sums: &mut [i32; HIDDEN],
    weights: &[[[W; N]; HIDDEN]],
    inputs: &[i16],
) {
    for (weights, inputs) in weights.iter().zip(inputs.as_chunks::<N>().0) {
        for (sum, weights) in sums.iter_mut().zip(weights) {
            *sum += weights.iter().zip(inputs).map(|(&w, &x)| w.into() * i32::from(x)).sum::<i32>();
        }
    }
}

fn activate(sums: [i32; HIDDEN], shift: u32) -> [i16; HIDDEN] {
    sums.map(|sum| (sum >> shift).clamp(0, HIDDEN_CAP.into()) as i16)
}
