//! Where the trainer keeps each parameter. Its order suits the cache and the vector registers, and
//! is not that of a network file.
//!
//! | Part | A lane for each | Across the lane |
//! | --- | --- | --- |
//! | First layer | Strip, then feature | Half a lane of units, then those that they are multiplied by |
//! | Second, third | Expert, then input | The units |
//! | Outputs | Seed count, then lane of outputs, then input | The outputs |

use std::ops::Range;

use super::matrix::LANE;
use crate::{
    eval::{BLOCK, HIDDEN, Part, Shape, output_rows},
    game::{ALL_SEEDS, ROW_PITS},
};

/// The products that one strip of the first layer gives.
pub(super) const STRIP: usize = LANE / 2;
/// Lanes that hold the outputs of any seed count.
pub(super) const OUTPUT_LANES: usize = (ROW_PITS + ALL_SEEDS as usize).div_ceil(LANE);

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

pub(super) fn floats(shape: Shape) -> usize {
    lanes(shape, Part::OutputBias).end * LANE
}

/// The number of the first lane of outputs for boards with so many seeds.
pub(super) fn first_output_lane(seeds: u8) -> usize {
    usize::from(seeds - 1) * OUTPUT_LANES
}

/// Where each parameter of a file lies among all the floats.
pub(super) fn file_order(shape: Shape) -> impl Iterator<Item = usize> {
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
