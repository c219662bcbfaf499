//! The operations of [`super::simd`] in AVX2.

use std::arch::x86_64::{_mm256_add_epi16 as add_words, _mm256_add_epi32 as add_sums, *};

use super::simd::{HEADROOM, define_layers};
use crate::eval::shape::{HIDDEN_CAP, INPUT_ONE};

type Vector = __m256i;
const CHAINS: usize = 2;
const BYTE_SIGN: i32 = 1;
/// Packing interleaves its operands by quarters; this puts those back in order.
const IN_ORDER: i32 = 0b11_01_10_00;
define_layers!("avx2");

#[target_feature(enable = "avx2")]
fn high_bytes(words: Vector) -> Vector {
    _mm256_srai_epi16::<8>(words)
}

#[target_feature(enable = "avx2")]
fn multiply(words: Vector, rights: Vector) -> Vector {
    let lefts = _mm256_sub_epi16(words, _mm256_slli_epi16::<8>(rights));
    let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(INPUT_ONE));
    let clamp = |v| _mm256_min_epi16(_mm256_max_epi16(v, zero), one);
    let factor = |v| _mm256_slli_epi16::<{ HEADROOM as i32 }>(clamp(v));
    _mm256_mulhrs_epi16(factor(lefts), factor(rights))
}

#[target_feature(enable = "avx2")]
fn pack_bytes(a: Vector, b: Vector) -> Vector {
    _mm256_permute4x64_epi64::<IN_ORDER>(_mm256_packus_epi16(a, b))
}

#[target_feature(enable = "avx2")]
fn pack_units(a: Vector, b: Vector, shift: u32) -> Vector {
    let shift = _mm_cvtsi32_si128(shift as i32);
    let units = _mm256_packus_epi32(_mm256_sra_epi32(a, shift), _mm256_sra_epi32(b, shift));
    _mm256_permute4x64_epi64::<IN_ORDER>(_mm256_min_epu16(units, _mm256_set1_epi16(HIDDEN_CAP)))
}

#[target_feature(enable = "avx2")]
fn add_byte_products(sum: Vector, fours: Vector, weights: Vector) -> Vector {
    let pairs = _mm256_maddubs_epi16(fours, weights);
    _mm256_add_epi32(sum, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
}

#[target_feature(enable = "avx2")]
fn add_word_products(sum: Vector, twos: Vector, weights: Vector) -> Vector {
    _mm256_add_epi32(sum, _mm256_madd_epi16(twos, weights))
}

#[target_feature(enable = "avx2")]
fn add_neighbours(a: Vector, b: Vector) -> Vector {
    _mm256_permute4x64_epi64::<IN_ORDER>(_mm256_hadd_epi32(a, b))
}
