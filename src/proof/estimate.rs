//! Estimates what a goal's proof will cost, from a few features of it and a small network.
//!
//! The estimate only guides the prover: a bad one makes it slow, never wrong.

use std::{
    array,
    f32::consts::LOG2_E,
    io::{self, Write},
    sync::LazyLock,
};

use bytemuck::cast;
use wide::{i16x8, i32x4};

use super::goal::{Cost, Goal};
use crate::{
    eval::Network,
    format::{Format, NamedBytes, Stored},
    game::{Board, PITS, landing},
};

/// A goal's cost grows as this power of its proof's estimated size. It is under one, since the
/// estimate errs.
const SIZE_EXPONENT: f32 = 0.8;

/// Each feature is a number below this, and larger ones count as the largest.
const FEATURE_VALUES: usize = 64;
const FEATURES: usize = PITS + 12;

/// What the estimate sees of a goal: the pits, the seeds above the tables, the captures on offer, and
/// the main network's odds of the goal and of harder ones. Those odds tell how many seeds the
/// claimant can give away to reach the tables sooner.
#[derive(Clone, Copy)]
pub(crate) struct Features {
    values: [u8; FEATURES],
    is_claimants_turn: bool,
    /// The log-odds of the goal, in 64ths.
    odds: i32,
}

impl Features {
    /// For a goal that is open, with tables to `table_seeds`.
    #[inline]
    pub fn of(goal: Goal, network: &Network, table_seeds: u8) -> Self {
        let (board, needed) = (goal.board, goal.seeds_needed());
        let (seeds, is_claimants_turn) = (board.seeds(), goal.is_claimants_turn());
        let above = seeds.saturating_sub(table_seeds).max(1);
        let targets = [0, 1, 3, above + 1].map(|spare| needed + spare);
        let odds = match is_claimants_turn {
            true => network.odds(board, targets),
            false => {
                network.odds(board, targets.map(|t| (seeds + 1).saturating_sub(t))).map(|o| -o)
            }
        };
        // The largest capture, and how many seeds it would leave above the tables.
        let capture = |board| match largest_capture(board) {
            0 => 0,
            taken => 8 * taken.min(7) + above.saturating_sub(taken).min(7),
        };

        let (pits, mut values) = (board.pits(), [0; FEATURES]);
        for (pit, &heap) in pits.iter().enumerate() {
            values[pit] = 4 * heap.min(15) + pits[landing(pit, heap.into())].min(3);
        }
        values[PITS..][..odds.len()]
            .copy_from_slice(&odds.map(|it| (it / 32 + 24).clamp(0, 48) as u8));
        let (own, moves) = (board.own().seeds(), board.moves().len() as u8);
        let rest = [
            above,
            seeds / 2,
            needed,
            own,
            seeds - own,
            moves,
            capture(board),
            capture(board.passed()),
        ];
        values[PITS + odds.len()..].copy_from_slice(&rest);
        Self { values, is_claimants_turn, odds: odds[0] }
    }

    /// Which of the [`SizeNetwork`]'s two sets of weights applies.
    pub fn turn(&self) -> usize {
        self.is_claimants_turn.into()
    }

    /// The inputs that are on, one for each feature.
    #[inline]
    pub fn inputs(&self) -> impl Iterator<Item = usize> {
        let input = |(feature, &value): (usize, &u8)| {
            feature * FEATURE_VALUES + usize::from(value).min(FEATURE_VALUES - 1)
        };
        self.values.iter().enumerate().map(input)
    }

    pub const fn is_likely(&self) -> bool {
        self.odds > 0
    }

    /// The goal's cost if it were sure to hold.
    #[inline]
    pub(super) fn size_cost(&self) -> Cost {
        exp2(SIZE_EXPONENT * SizeNetwork::built_in().log2_size(self))
    }

    /// The factor on a proof's size for the risk that there is none: one over the goal's chance.
    #[inline]
    pub fn risk(&self) -> f32 {
        1.0 + exp2(-LOG2_E * self.odds as f32 / 64.0)
    }
}

/// Unlike [`Board::largest_capture`], it counts a grand slam that Awari forbids.
#[inline]
fn largest_capture(board: Board) -> u8 {
    board.own().occupied().map(|pit| board.play(pit).captured_since(board)).max().unwrap_or(0)
}

pub(crate) const INPUTS: usize = FEATURES * FEATURE_VALUES;
pub(crate) const FIRST_UNITS: usize = 64;
pub(crate) const SECOND_UNITS: usize = 16;
/// A network is rows of weights: one for each input, one for each second unit, and a last that
/// has the second units' biases and then their weights in the output.
pub(crate) const ROWS: usize = INPUTS + SECOND_UNITS + 1;
/// The integer that stands for a weight of one.
pub(crate) const WEIGHT_SCALE: i32 = 512;

type Row = [i16x8; FIRST_UNITS / 8];

/// Estimates the size of a goal's proof, given that it has one. It has one set of weights for the
/// opponent's turns, and one for the claimant's.
pub(crate) struct SizeNetwork(Vec<Row>);

impl SizeNetwork {
    pub const FORMAT: Format = Format { kind: *b"SIZE", version: 1, name: "proof sizes" };

    pub fn built_in() -> &'static Self {
        static NETWORK: LazyLock<SizeNetwork> = LazyLock::new(|| {
            let bytes = &include_bytes!("../../assets/proof-sizes.net")[..];
            let file =
                Stored::new(NamedBytes::new("built-in proof sizes", bytes), SizeNetwork::FORMAT);
            let file = file.expect("the tests load it");
            SizeNetwork::new(
                file.body().as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes)),
            )
        });
        &NETWORK
    }

    pub fn new(weights: impl Iterator<Item = i16>) -> Self {
        let weights: Vec<_> = weights.collect();
        assert_eq!(weights.len(), 2 * ROWS * FIRST_UNITS);
        Self(weights.as_chunks::<FIRST_UNITS>().0.iter().map(|&row| cast(row)).collect())
    }

    pub fn write_body(&self, file: &mut dyn Write) -> io::Result<()> {
        let mut weights = self.0.iter().flat_map(|&row| cast::<_, [i16; FIRST_UNITS]>(row));
        weights.try_for_each(|weight| file.write_all(&weight.to_le_bytes()))
    }

    /// The binary logarithm of the boards that the proof has, leaves aside.
    #[inline]
    pub fn log2_size(&self, features: &Features) -> f32 {
        let rows = &self.0[features.turn() * ROWS..][..ROWS];
        let add = |sum: Row, input: usize| array::from_fn(|i| sum[i] + rows[input][i]);
        let first = features.inputs().fold(Row::default(), add).map(|sum| sum.max(i16x8::ZERO));
        let last: [i16; FIRST_UNITS] = cast(rows[ROWS - 1]);
        let second = (0..SECOND_UNITS).map(|unit| {
            let products = rows[INPUTS + unit].iter().zip(first).map(|(row, first)| row.dot(first));
            let sum = products.fold(i32x4::ZERO, |sum, products| sum + products).reduce_add();
            (sum / WEIGHT_SCALE + i32::from(last[unit])).max(0) as f32
                * f32::from(last[SECOND_UNITS + unit])
        });
        (second.sum::<f32>() / (WEIGHT_SCALE * WEIGHT_SCALE) as f32).max(0.0)
    }
}

/// Two to the `power`, with straight lines between the whole powers. Unlike a
/// library's, it gives the same bits on every machine.
#[inline]
pub(super) fn exp2(power: f32) -> f32 {
    f32::from_bits(((power.clamp(-60.0, 60.0) + 127.0) * (1 << 23) as f32) as u32)
}
