//! The layers for any processor, in the vector instructions that all of its kind have.

use std::array;

use bytemuck::{cast, cast_ref};
use wide::{i8x16, i16x8, i16x16, i32x4};

use super::layout::{
    Aligned, Expert, FirstLayer, Hidden, OUTPUTS, OutputRow, Pairs, Rows, WORDS_START, rows,
};
use crate::eval::{
    BLOCK, HIDDEN,
    features::Plan,
    shape::{HIDDEN_CAP, INPUT_ONE, PRODUCT_SHIFT, SECOND_SHIFT, THIRD_SHIFT},
};
use crate::game::Board;

pub(super) fn hidden(
    first: &FirstLayer,
    expert: &Expert,
    plan: &Plan,
    board: Board,
) -> Aligned<Hidden> {
    // Two partial sums for each unit, since a multiplication adds up only pairs.
    let mut halves = [i32x4::ZERO; HIDDEN / 2];
    let rows = rows(first, expert, plan, board);
    for (block, weights) in expert.second.iter().enumerate() {
        let products = products(&rows, block);
        for (weights, &four) in weights.0.iter().zip(products.as_chunks::<4>().0) {
            let (inputs, weights): (i16x8, [i8x16; HIDDEN / 4]) = (cast([four; 2]), cast(*weights));
            for (sums, bytes) in halves.as_chunks_mut::<2>().0.iter_mut().zip(weights) {
                let [low, high]: [i16x8; 2] = cast(i16x16::from_i8x16(bytes));
                *sums = [sums[0] + low.dot(inputs), sums[1] + high.dot(inputs)];
            }
        }
    }
    let halves: [[i32; 2]; HIDDEN] = cast(halves);
    let second =
        array::from_fn(|unit| expert.second_bias[unit] + halves[unit][0] + halves[unit][1]);
    let second = activate(second, SECOND_SHIFT);

    let mut third: [i32x4; HIDDEN / 4] = cast(expert.third_bias);
    for (weights, &two) in expert.third.0.iter().zip(second.as_chunks::<2>().0) {
        for (sums, weights) in third.iter_mut().zip(cast_ref::<_, [i16x8; HIDDEN / 4]>(weights)) {
            *sums += weights.dot(cast([two; 4]));
        }
    }
    Aligned([second, activate(cast(third), THIRD_SHIFT)])
}

pub(super) fn outputs(hidden: &Hidden, rows: &[&OutputRow; OUTPUTS]) -> [i32; OUTPUTS] {
    rows.map(|row| {
        let [weights, units]: [[i16x8; HIDDEN / 4]; 2] = [cast(row.0), cast(*hidden)];
        let products = weights.into_iter().zip(units).map(|(weights, units)| weights.dot(units));
        products.fold(i32x4::ZERO, |sum, products| sum + products).reduce_add()
    })
}

/// One block's products.
fn products(rows: &Rows<'_>, block: usize) -> Pairs {
    let (mut words, mut rights): (Pairs, Pairs) = ([WORDS_START; _], [0; _]);
    for row in rows {
        let row = &row[block].0;
        for i in 0..BLOCK / 2 {
            words[i] = words[i].wrapping_add(row[i]);
            rights[i] += row[i] >> 8;
        }
    }
    array::from_fn(|i| {
        let left = words[i].wrapping_sub(rights[i] << 8);
        let product = left.clamp(0, INPUT_ONE) * rights[i].clamp(0, INPUT_ONE);
        (product + (1 << (PRODUCT_SHIFT - 1))) >> PRODUCT_SHIFT
    })
}

fn activate(sums: [i32; HIDDEN], shift: u32) -> [i16; HIDDEN] {
    sums.map(|sum| (sum >> shift).clamp(0, HIDDEN_CAP.into()) as i16)
}
