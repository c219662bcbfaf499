//! The operations of [`super::simd`] in WebAssembly's SIMD128.

#![expect(clippy::modulo_one, reason = "the shared layers count in chains, and this has one")]

use std::arch::wasm32::{
    i16x8_add as add_words, i32x4_add as add_sums, u8x16_narrow_i16x8 as pack_bytes, *,
};

use super::simd::define_layers;
use crate::eval::shape::{HIDDEN_CAP, INPUT_ONE, PRODUCT_SHIFT};

type Vector = v128;
const CHAINS: usize = 1;
const BYTE_SIGN: i32 = 1;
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

/// Only words have a dot product, so the low and the high bytes of each word take a turn.
fn add_byte_products(sum: Vector, fours: Vector, weights: Vector) -> Vector {
    let low =
        i32x4_dot_i16x8(v128_and(fours, i16x8_splat(0xff)), high_bytes(i16x8_shl(weights, 8)));
    let high = i32x4_dot_i16x8(u16x8_shr(fours, 8), high_bytes(weights));
    i32x4_add(sum, i32x4_add(low, high))
}

fn add_word_products(sum: Vector, twos: Vector, weights: Vector) -> Vector {
    i32x4_add(sum, i32x4_dot_i16x8(twos, weights))
}

fn add_neighbours(a: Vector, b: Vector) -> Vector {
    i32x4_add(i32x4_shuffle::<0, 2, 4, 6>(a, b), i32x4_shuffle::<1, 3, 5, 7>(a, b))
}
