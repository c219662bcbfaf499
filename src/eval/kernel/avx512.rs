//! The operations of [`super::simd`] in AVX-512.

use std::arch::x86_64::{_mm512_add_epi16 as add_words, _mm512_add_epi32 as add_sums, *};

use super::simd::{HEADROOM, define_layers};
use crate::eval::shape::{HIDDEN_CAP, INPUT_ONE};

type Vector = __m512i;
const CHAINS: usize = 4;
const BYTE_SIGN: i32 = 1;
define_layers!("avx512bw");

/// Packing interleaves its operands by eighths; this puts those back in order.
#[target_feature(enable = "avx512bw")]
fn in_order(packed: Vector) -> Vector {
    _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed)
}

#[target_feature(enable = "avx512bw")]
fn high_bytes(words: Vector) -> Vector {
    _mm512_srai_epi16::<8>(words)
}

#[target_feature(enable = "avx512bw")]
fn multiply(words: Vector, rights: Vector) -> Vector {
    let lefts = _mm512_sub_epi16(words, _mm512_slli_epi16::<8>(rights));
    let (zero, one) = (_mm512_setzero_si512(), _mm512_set1_epi16(INPUT_ONE));
    let clamp = |v| _mm512_min_epi16(_mm512_max_epi16(v, zero), one);
    let factor = |v| _mm512_slli_epi16::<HEADROOM>(clamp(v));
    _mm512_mulhrs_epi16(factor(lefts), factor(rights))
}

#[target_feature(enable = "avx512bw")]
fn pack_bytes(a: Vector, b: Vector) -> Vector {
    in_order(_mm512_packus_epi16(a, b))
}

#[target_feature(enable = "avx512bw")]
fn pack_units(a: Vector, b: Vector, shift: u32) -> Vector {
    let shift = _mm_cvtsi32_si128(shift as i32);
    let units = _mm512_packus_epi32(_mm512_sra_epi32(a, shift), _mm512_sra_epi32(b, shift));
    in_order(_mm512_min_epu16(units, _mm512_set1_epi16(HIDDEN_CAP)))
}

#[target_feature(enable = "avx512bw")]
fn add_byte_products(sum: Vector, fours: Vector, weights: Vector) -> Vector {
    let pairs = _mm512_maddubs_epi16(fours, weights);
    _mm512_add_epi32(sum, _mm512_madd_epi16(pairs, _mm512_set1_epi16(1)))
}

#[target_feature(enable = "avx512bw")]
fn add_word_products(sum: Vector, twos: Vector, weights: Vector) -> Vector {
    _mm512_add_epi32(sum, _mm512_madd_epi16(twos, weights))
}

#[target_feature(enable = "avx512bw")]
fn add_neighbours(a: Vector, b: Vector) -> Vector {
    let evens = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    let odds = _mm512_add_epi32(evens, _mm512_set1_epi32(1));
    add_sums(_mm512_permutex2var_epi32(a, evens, b), _mm512_permutex2var_epi32(a, odds, b))
}

/// The same, with instructions that multiply and add in one.
pub(in crate::eval::kernel) mod vnni {
    use std::arch::x86_64::{
        _mm512_dpbusd_epi32 as add_byte_products, _mm512_dpwssd_epi32 as add_word_products,
    };

    use super::*;

    define_layers!("avx512bw,avx512vnni");
}
