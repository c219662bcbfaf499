//! A small network that estimates the size of a goal's proof, given that it has one.

use std::{
    array,
    io::{self, Write},
    sync::LazyLock,
};

use bytemuck::cast;
use wide::{i16x8, i32x4};

use super::clues::{CLUE_VALUES, CLUES, Clues};
use crate::format::{Format, NamedBytes, Stored};

pub(crate) const INPUTS: usize = CLUES * CLUE_VALUES;
pub(crate) const FIRST: usize = 64;
pub(crate) const SECOND: usize = 16;
/// A network is rows of weights: one for each input, one for each second unit, and a last that
/// has the second units' biases and then their weights in the output.
pub(crate) const ROWS: usize = INPUTS + SECOND + 1;
/// The integer that stands for a weight of one.
pub(crate) const ONE: i32 = 512;

type Row = [i16x8; FIRST / 8];

/// One network for the opponent's turns, and one for the claimant's.
pub(crate) struct Sizes(Vec<Row>);

impl Sizes {
    pub const FORMAT: Format = Format { kind: *b"SIZE", version: 1, name: "proof sizes" };

    pub fn built_in() -> &'static Self {
        static SIZES: LazyLock<Sizes> = LazyLock::new(|| {
            let bytes = &include_bytes!("../../assets/proof-sizes.net")[..];
            let file = Stored::new(NamedBytes::new("built-in proof sizes", bytes), Sizes::FORMAT);
            let file = file.expect("the tests load it");
            Sizes::new(file.body().as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes)))
        });
        &SIZES
    }

    pub fn new(weights: impl Iterator<Item = i16>) -> Self {
        let weights: Vec<_> = weights.collect();
        assert_eq!(weights.len(), 2 * ROWS * FIRST);
        Self(weights.as_chunks::<FIRST>().0.iter().map(|&row| cast(row)).collect())
    }

    pub fn write_body(&self, file: &mut dyn Write) -> io::Result<()> {
        let mut weights = self.0.iter().flat_map(|&row| cast::<_, [i16; FIRST]>(row));
        weights.try_for_each(|weight| file.write_all(&weight.to_le_bytes()))
    }

    /// The binary logarithm of the boards that the proof has, leaves aside.
    #[inline]
    pub fn doublings(&self, clues: &Clues) -> f32 {
        let rows = &self.0[clues.turn() * ROWS..][..ROWS];
        let add = |sum: Row, input: usize| array::from_fn(|i| sum[i] + rows[input][i]);
        let first = clues.inputs().fold(Row::default(), add).map(|sum| sum.max(i16x8::ZERO));
        let last: [i16; FIRST] = cast(rows[ROWS - 1]);
        let second = (0..SECOND).map(|unit| {
            let products = rows[INPUTS + unit].iter().zip(first).map(|(row, first)| row.dot(first));
            let sum = products.fold(i32x4::ZERO, |sum, products| sum + products).reduce_add();
            (sum / ONE + i32::from(last[unit])).max(0) as f32 * f32::from(last[SECOND + unit])
        });
        (second.sum::<f32>() / (ONE * ONE) as f32).max(0.0)
    }
}
