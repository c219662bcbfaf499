//! Finds the factors from which a packed layer's entries are guessed.
//!
//! A matrix of values is close to one of low rank: a row's heaps, threats and weak pits matter in
//! much the same way against any other. Its leading singular vectors are found from a sample, by
//! subspace iteration. Every sum has a fixed order, so all machines find the same factors.

use std::{array, iter};

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use rayon::prelude::*;

use crate::endgame::{
    index::{matrix_row_count, row_count},
    packed::{FACTOR_SCALE, MAX_FACTORS, factor_count},
};

const SAMPLED_ROWS: usize = 1024;
const SAMPLED_COLUMNS: usize = 2048;
/// Long rows are sampled more thinly, to keep within this.
const SAMPLE_BYTES: usize = 32 << 20;
const ITERATIONS: usize = 2;

/// A number for each factor.
type Weights = [f32; MAX_FACTORS];

/// Evenly spaced rows of a matrix.
pub(super) struct Sample {
    seeds: u8,
    count: usize,
    width: usize,
    rows: Vec<usize>,
    entries: Vec<u8>,
}

/// A matrix's columns' factors, and how to work out any row's.
pub(super) struct Factors {
    pub count: usize,
    pub of_columns: Vec<i8>,
    seeds: u8,
    sampled_columns: Vec<usize>,
    /// What each sampled column adds to a row's factors.
    weights: Vec<Weights>,
}

impl Sample {
    pub fn new(seeds: u8, matrix: u8) -> Self {
        let (width, count) = (row_count(seeds - matrix), factor_count(seeds, matrix));
        let rows = spaced(matrix_row_count(matrix), (SAMPLE_BYTES / width).clamp(1, SAMPLED_ROWS));
        Self { seeds, count, width, entries: Vec::with_capacity(rows.len() * width), rows }
    }

    /// The most memory that finding a matrix's factors takes.
    pub fn bytes(seeds: u8, matrix: u8) -> usize {
        let width = row_count(seeds - matrix);
        let sample = SAMPLE_BYTES.min(width * SAMPLED_ROWS.min(matrix_row_count(matrix)));
        sample + 2 * width * factor_count(seeds, matrix)
    }

    /// Keeps what it needs of the next rows, which begin with the row `first`.
    pub fn add(&mut self, first: usize, entries: &[u8]) {
        for row in &self.rows[self.entries.len() / self.width..] {
            let Some(row) = entries.chunks(self.width).nth(row - first) else { break };
            self.entries.extend(row);
        }
    }

    pub fn fit(self) -> Factors {
        let columns = spaced(self.width, SAMPLED_COLUMNS);
        let by_column = |of_rows: &[Weights]| -> Vec<Weights> {
            columns.par_iter().map(|&column| self.weigh_column(column, of_rows)).collect()
        };
        let by_row = |of_columns: &[Weights]| -> Vec<Weights> {
            let rows = self.entries.par_chunks(self.width);
            rows.map(|row| weigh_row(row, &columns, of_columns, self.seeds)).collect()
        };
        let mut of_rows = vec![[0.0; MAX_FACTORS]; self.rows.len()];
        for (factor, row) in spaced(self.rows.len(), self.count).into_iter().enumerate() {
            of_rows[row][factor] = 1.0;
        }
        for _ in 0..ITERATIONS {
            let mut of_columns = by_column(&of_rows);
            orthonormalise(&mut of_columns, &mut []);
            of_rows = by_row(&of_columns);
            orthonormalise(&mut of_rows, &mut []);
        }
        // Now a column weighed by `of_rows` gives its part in each of the vectors `weights`.
        let mut weights = by_column(&of_rows);
        orthonormalise(&mut weights, &mut of_rows);
        // Rounding costs least if a row's factor and a column's are about equally large.
        let [row_sizes, column_sizes] =
            [&by_row(&weights), &weights].map(|it| root_mean_squares(it));
        let scales = |own: Weights, other: Weights| -> Weights {
            array::from_fn(|at| ratio(f32::from(FACTOR_SCALE) * other[at], own[at]).sqrt())
        };
        scale(&mut weights, scales(row_sizes, column_sizes));
        scale(&mut of_rows, scales(column_sizes, row_sizes));
        let mut of_columns = vec![0; self.width * self.count];
        of_columns.par_chunks_mut(self.count).enumerate().for_each(|(column, factors)| {
            round(self.weigh_column(column, &of_rows), factors);
        });
        Factors {
            count: self.count,
            of_columns,
            seeds: self.seeds,
            sampled_columns: columns,
            weights,
        }
    }

    fn weigh_column(&self, column: usize, weights: &[Weights]) -> Weights {
        weigh(weights, self.seeds, |row| self.entries[row * self.width + column])
    }
}

impl Factors {
    pub fn of_row(&self, row: &[u8], factors: &mut [i8]) {
        round(weigh_row(row, &self.sampled_columns, &self.weights, self.seeds), factors);
    }
}

/// At most `most` numbers below `end`, evenly spaced.
fn spaced(end: usize, most: usize) -> Vec<usize> {
    let count = most.min(end) as u64;
    (0..count).map(|at| ((2 * at + 1) * end as u64 / (2 * count)) as usize).collect()
}

fn weigh_row(row: &[u8], columns: &[usize], weights: &[Weights], seeds: u8) -> Weights {
    weigh(weights, seeds, |at| row[columns[at]])
}

/// The sum of the weights, each times the lead of its entry.
fn weigh(weights: &[Weights], seeds: u8, entry: impl Fn(usize) -> u8) -> Weights {
    dispatch!(Level::new(), simd => {
        let mut sums = [f32x16::splat(simd, 0.0); MAX_FACTORS / 16];
        for (at, weights) in weights.iter().enumerate() {
            let lead = f32x16::splat(simd, f32::from(entry(at).wrapping_sub(seeds).cast_signed()));
            for (sum, weights) in iter::zip(&mut sums, weights.as_chunks().0) {
                *sum += f32x16::load_array_ref(simd, weights) * lead;
            }
        }
        bytemuck::cast(sums.map(|sum| sum.to_array()))
    })
}

/// Gram-Schmidt, on a vector for each factor. Whatever it does to `vectors` it does to `along` too.
fn orthonormalise(vectors: &mut [Weights], along: &mut [Weights]) {
    /// The share of its square that a vector must keep. Any less is only rounding errors.
    const INDEPENDENT: f32 = 1e-9;
    let sizes = root_mean_squares(vectors);
    for factor in 0..MAX_FACTORS {
        let mut products = [0.0; MAX_FACTORS];
        for row in &*vectors {
            iter::zip(&mut products, row).for_each(|(sum, it)| *sum += it * row[factor]);
        }
        let least = INDEPENDENT * sizes[factor] * sizes[factor] * vectors.len() as f32;
        let square = if products[factor] > least { products[factor] } else { 0.0 };
        let shares: Weights =
            array::from_fn(|at| if at > factor { ratio(products[at], square) } else { 0.0 });
        let unit = ratio(1.0, square.sqrt());
        for row in vectors.iter_mut().chain(&mut *along) {
            let part = row[factor];
            iter::zip(&mut *row, shares).for_each(|(it, share)| *it -= share * part);
            row[factor] = part * unit;
        }
    }
}

fn root_mean_squares(rows: &[Weights]) -> Weights {
    let sum = |at: usize| rows.iter().map(|row| row[at] * row[at]).sum::<f32>();
    array::from_fn(|at| (sum(at) / rows.len() as f32).sqrt())
}

fn scale(rows: &mut [Weights], scales: Weights) {
    rows.iter_mut().flat_map(|row| iter::zip(row, scales)).for_each(|(it, scale)| *it *= scale);
}

/// A factor that a matrix has no use for stays at zero.
fn ratio(dividend: f32, divisor: f32) -> f32 {
    if divisor > 0.0 { dividend / divisor } else { 0.0 }
}

fn round(exact: Weights, factors: &mut [i8]) {
    iter::zip(factors, exact).for_each(|(factor, it)| *factor = (it + 0.5_f32.copysign(it)) as i8);
}
