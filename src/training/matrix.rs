//! Products of matrices whose rows are as long as a hidden layer.
//!
//! A general library spends as long on copying matrices this narrow as on multiplying them. All of
//! this is to be inlined into [`vectorised`](crate::system::vectorised).

use bytemuck::{Pod, Zeroable};

use crate::eval::HIDDEN;

pub(super) const LANE: usize = HIDDEN;
/// Rows that are summed at once, so that no addition waits for the one before.
const TILE: usize = 4;

/// One row.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Lane(pub [f32; LANE]);

pub(super) type Square = [Lane; LANE];

impl Lane {
    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        self.combine(other, |a, b| a + b);
    }

    #[inline(always)]
    pub fn add_times(&mut self, other: &Self, factor: f32) {
        self.combine(other, |a, b| b.mul_add(factor, a));
    }

    #[inline(always)]
    pub fn combine(&mut self, other: &Self, operation: impl Fn(f32, f32) -> f32) {
        // Through a copy, which shows the compiler that the two don't overlap.
        let mut result = *self;
        for i in 0..LANE {
            result.0[i] = operation(result.0[i], other.0[i]);
        }
        *self = result;
    }

    #[inline(always)]
    pub fn update(&mut self, operation: impl Fn(f32) -> f32) {
        self.combine(&Self::default(), |value, _| operation(value));
    }
}

/// `sums += left × right`
#[inline(always)]
pub(super) fn add_product(sums: &mut [Lane], left: &[Lane], right: &Square) {
    let ((tiles, rest), (left_tiles, left_rest)) = (sums.as_chunks_mut(), left.as_chunks::<TILE>());
    for (sums, left) in tiles.iter_mut().zip(left_tiles) {
        add_to_tile::<TILE>(sums, right, |k, row| left[row].0[k]);
    }
    for (sums, left) in rest.iter_mut().zip(left_rest) {
        add_to_tile(std::array::from_mut(sums), right, |k, _| left.0[k]);
    }
}

/// `sums += leftᵀ × right`
#[inline(always)]
pub(super) fn add_transposed_product(sums: &mut Square, left: &[Lane], right: &[Lane]) {
    let left = &left[..right.len()];
    for (tile, sums) in sums.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
        add_to_tile(sums, right, |k, row| left[k].0[tile * TILE + row]);
    }
}

/// Adds each `right[k]` to each row, times `factor(k, row)`.
#[inline(always)]
fn add_to_tile<const ROWS: usize>(
    sums: &mut [Lane; ROWS],
    right: &[Lane],
    factor: impl Fn(usize, usize) -> f32,
) {
    let mut tile = *sums;
    for (k, right) in right.iter().enumerate() {
        for (row, sum) in tile.iter_mut().enumerate() {
            sum.add_times(right, factor(k, row));
        }
    }
    *sums = tile;
}

#[inline(always)]
pub(super) fn transposed(square: &Square) -> Square {
    let mut result = [Lane::default(); LANE];
    for (i, row) in result.iter_mut().enumerate() {
        for (value, column) in row.0.iter_mut().zip(square) {
            *value = column.0[i];
        }
    }
    result
}
