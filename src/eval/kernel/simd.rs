//! The layers, written once over a few vector operations that each instruction set supplies.
//!
//! A module that calls [`define_layers`] defines these. A word has 16 bits, and a sum 32.
//!
//! | Item | Meaning |
//! | --- | --- |
//! | `Vector` | A register |
//! | `CHAINS` | Partial sums to keep, so that one addition need not wait for the last |
//! | `add_words`, `add_sums` | Wrapping addition |
//! | `high_bytes` | Each word's high byte, with its sign |
//! | `multiply` | Unpacks the left units (see `Pairs`), clamps both sides, and rounds their products |
//! | `pack_bytes` | Two vectors of products as one of bytes, each times `BYTE_SIGN` |
//! | `pack_units` | Two vectors of sums, shifted down and clamped, as one of words |
//! | `add_byte_products` | Adds to each sum the dot product of its four bytes of `fours` with its four weights |
//! | `add_word_products` | The same for two words |
//! | `add_neighbours` | The sums of two vectors, added in neighbouring pairs, as one vector |
//!
//! WebAssembly has no dot product of bytes. It defines `second_sums` in place of `add_byte_products`
//! and `BYTE_SIGN`.

/// x86's rounding multiplication drops 15 bits, so the factors are first shifted up by this.
#[cfg(target_arch = "x86_64")]
pub(super) const HEADROOM: u32 = (15 - crate::eval::shape::PRODUCT_SHIFT) / 2;

/// A macro, since a generic function can't take on its caller's instruction set.
macro_rules! define_layers {
    ($instructions:literal) => {
        pub(in crate::eval::kernel) mod layers {
            use std::hint::black_box;

            use arrayvec::ArrayVec;
            use bytemuck::{Zeroable, cast, cast_ref};

            use super::*;
            use crate::{
                eval::{
                    features::Plan,
                    kernel::layout::{
                        Aligned, Expert, FirstLayer, Hidden, OUTPUTS, OutputRow, Pairs, Rows,
                        WORDS_START, rows,
                    },
                    shape::{BLOCK, HIDDEN, SECOND_SHIFT, Shape, THIRD_SHIFT},
                },
                game::Board,
            };

            const PAIR_VECTORS: usize = size_of::<Pairs>() / size_of::<Vector>();
            /// Vectors of a block that are summed at once. More would not fit in the registers.
            const TILE: usize = if PAIR_VECTORS < 4 { PAIR_VECTORS } else { 4 };
            const SUM_VECTORS: usize = HIDDEN * size_of::<i32>() / size_of::<Vector>();
            type Sums = [Vector; SUM_VECTORS];

            #[target_feature(enable = $instructions)]
            pub(in crate::eval::kernel) fn hidden(
                first: &FirstLayer,
                expert: &Expert,
                plan: &Plan,
                board: Board,
            ) -> Aligned<Hidden> {
                let rows = rows(first, expert, plan, board);
                let mut bytes = ArrayVec::<_, { Shape::MAX_WIDTH / BLOCK }>::new();
                for block in 0..expert.second.len() {
                    bytes.push(products(&rows, block));
                }
                let second = activate(second_sums(expert, &bytes), SECOND_SHIFT);

                let mut third: [Sums; CHAINS] = Zeroable::zeroed();
                third[0] = cast(expert.third_bias);
                // Through memory, from where a broadcast costs no more than a load.
                let inputs: &[i32; HIDDEN / 2] = &cast(second);
                let inputs = black_box(inputs);
                for (index, (weights, &two)) in expert.third.0.iter().zip(inputs).enumerate() {
                    let (twos, weights): (_, &Sums) = (splat(two), cast_ref(weights));
                    for (sum, &w) in third[index % CHAINS].iter_mut().zip(weights) {
                        *sum = add_word_products(*sum, twos, w);
                    }
                }
                Aligned([second, activate(total(third), THIRD_SHIFT)])
            }

            #[target_feature(enable = $instructions)]
            pub(in crate::eval::kernel) fn outputs(
                hidden: &Hidden,
                rows: &[&OutputRow; OUTPUTS],
            ) -> [i32; OUTPUTS] {
                const LANES: usize = size_of::<Vector>() / size_of::<i32>();
                let units: [Vector; SUM_VECTORS] = cast(*hidden);
                let mut sums: [Vector; OUTPUTS] = Zeroable::zeroed();
                for (sum, row) in sums.iter_mut().zip(rows) {
                    for (&units, &w) in units.iter().zip(cast_ref::<_, Sums>(&row.0)) {
                        *sum = add_word_products(*sum, units, w);
                    }
                }
                // Each round halves the lanes that an output takes.
                for round in 1..=LANES.ilog2() {
                    for at in 0..OUTPUTS.div_ceil(1 << round) {
                        sums[at] = add_neighbours(sums[2 * at], sums[2 * at + 1]);
                    }
                }
                cast_ref::<_, [[i32; OUTPUTS]; LANES]>(&sums)[0]
            }

            #[cfg(not(target_feature = "simd128"))]
            #[inline]
            #[target_feature(enable = $instructions)]
            fn second_sums(expert: &Expert, bytes: &[[Vector; PAIR_VECTORS / 2]]) -> Sums {
                let mut second: [Sums; CHAINS] = Zeroable::zeroed();
                second[0] = times_byte_sign(cast(expert.second_bias));
                for (weights, bytes) in expert.second.iter().zip(bytes) {
                    let fours: &[i32; BLOCK / 8] = cast_ref(bytes);
                    for (index, (weights, &four)) in weights.0.iter().zip(fours).enumerate() {
                        let (fours, weights): (_, &Sums) = (splat(four), cast_ref(weights));
                        for (sum, &w) in second[index % CHAINS].iter_mut().zip(weights) {
                            *sum = add_byte_products(*sum, fours, w);
                        }
                    }
                }
                times_byte_sign(total(second))
            }

            #[inline(always)]
            fn splat(value: i32) -> Vector {
                cast([value; size_of::<Vector>() / size_of::<i32>()])
            }

            /// One block's products, as bytes.
            #[inline]
            #[target_feature(enable = $instructions)]
            fn products(rows: &Rows<'_>, block: usize) -> [Vector; PAIR_VECTORS / 2] {
                let mut bytes: [Vector; PAIR_VECTORS / 2] = Zeroable::zeroed();
                for (tile, bytes) in bytes.as_chunks_mut::<{ TILE / 2 }>().0.iter_mut().enumerate()
                {
                    let mut words: [Vector; TILE] =
                        [cast([WORDS_START; size_of::<Vector>() / 2]); _];
                    let mut rights: [Vector; TILE] = Zeroable::zeroed();
                    for row in rows {
                        let row: &[[Vector; TILE]; PAIR_VECTORS / TILE] = cast_ref(&row[block].0);
                        for i in 0..TILE {
                            words[i] = add_words(words[i], row[tile][i]);
                            rights[i] = add_words(rights[i], high_bytes(row[tile][i]));
                        }
                    }
                    let product = |i: usize| multiply(words[i], rights[i]);
                    for (i, bytes) in bytes.iter_mut().enumerate() {
                        *bytes = pack_bytes(product(2 * i), product(2 * i + 1));
                    }
                }
                bytes
            }

            #[cfg(not(target_feature = "simd128"))]
            #[inline(always)]
            fn times_byte_sign(sums: Sums) -> Sums {
                let mut sums: [i32; HIDDEN] = cast(sums);
                for sum in &mut sums {
                    *sum *= BYTE_SIGN;
                }
                cast(sums)
            }

            #[inline]
            #[target_feature(enable = $instructions)]
            fn total(chains: [Sums; CHAINS]) -> Sums {
                let mut total = chains[0];
                for chain in &chains[1..] {
                    for (sum, &part) in total.iter_mut().zip(chain) {
                        *sum = add_sums(*sum, part);
                    }
                }
                total
            }

            #[inline]
            #[target_feature(enable = $instructions)]
            fn activate(sums: Sums, shift: u32) -> [i16; HIDDEN] {
                let mut units: [Vector; SUM_VECTORS / 2] = Zeroable::zeroed();
                for (i, units) in units.iter_mut().enumerate() {
                    *units = pack_units(sums[2 * i], sums[2 * i + 1], shift);
                }
                cast(units)
            }
        }
    };
}

pub(super) use define_layers;
