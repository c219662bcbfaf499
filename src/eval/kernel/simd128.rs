//! The operations of [`super::simd`] in WebAssembly's SIMD128.

#![expect(clippy::modulo_one, reason = "the shared layers count in chains, and this has one")]

use std::arch::wasm32::{
    i16x8_add as add_words, i32x4_add as add_sums, u8x16_narrow_i16x8 as pack_bytes, *,
};

use bytemuck::{Zeroable, cast, cast_ref};

use super::{layout::Expert, simd::define_layers};
use crate::eval::shape::{HIDDEN, HIDDEN_CAP, INPUT_ONE, PRODUCT_SHIFT};

type Vector = v128;
type Sums = [Vector; HIDDEN / 4];
const CHAINS: usize = 1;
define_layers!("simd128");

fn high_bytes(words: Vector) -> Vector {
    i16x8_shr(words, 8)
}

fn multiply(words: Vector, rights: Vector) -> Vector {
    let lefts = i16x8_sub(words, i16x8_shl(rights, 8));
    let clamp = |v| i16x8_min(i16x8_max(v, i16x8_splat(0)), i16x8_splat(INPUT_ONE));
    let half = i16x8_splat(1 << (PRODUCT_SHIFT - 1));
    i16x8_shr(i16x8_add(i16x8_mul(clamp(lefts), clamp(rights)), half), PRODUCT_SHIFT)
}

fn pack_units(a: Vector, b: Vector, shift: u32) -> Vector {
    let units = u16x8_narrow_i32x4(i32x4_shr(a, shift), i32x4_shr(b, shift));
    u16x8_min(units, i16x8_splat(HIDDEN_CAP))
}

/// Takes the products two at a time, and skips the third or so of those pairs that are all zero.
fn second_sums(expert: &Expert, blocks: &[[Vector; 4]]) -> Sums {
    let mut sums: Sums = cast(expert.second_bias);
    // Two blocks fill a mask. The end of each mask's loop is mispredicted, so fewer are better.
    for (blocks, weights) in blocks.chunks(2).zip(&expert.second_words) {
        let vectors = [blocks[0], blocks.get(1).copied().unwrap_or_else(Zeroable::zeroed)];
        let twos: &[u16; 64] = cast_ref(&vectors);
        let mut nonzero = vectors.as_flattened().iter().rev().fold(0, |mask, &twos| {
            mask << 8 | u64::from(i16x8_bitmask(i16x8_ne(twos, i16x8_splat(0))))
        });
        while nonzero != 0 {
            let at = nonzero.trailing_zeros() as usize;
            nonzero &= nonzero - 1;
            let two = u16x8_extend_low_u8x16(u16x8_splat(twos[at]));
            for (sum, w) in sums.iter_mut().zip(cast::<_, Sums>(weights.0[at])) {
                *sum = add_word_products(*sum, two, w);
            }
        }
    }
    sums
}

fn add_word_products(sum: Vector, twos: Vector, weights: Vector) -> Vector {
    i32x4_add(sum, i32x4_dot_i16x8(twos, weights))
}

fn add_neighbours(a: Vector, b: Vector) -> Vector {
    i32x4_add(i32x4_shuffle::<0, 2, 4, 6>(a, b), i32x4_shuffle::<1, 3, 5, 7>(a, b))
}
