//! The operations of [`super::simd`] in 64-bit ARM's NEON.

use std::arch::aarch64::{vaddq_s32 as add_sums, vpaddq_s32 as add_neighbours, *};

use bytemuck::cast;

use super::simd::define_layers;
use crate::eval::shape::{HIDDEN_CAP, INPUT_ONE, PRODUCT_SHIFT};

type Vector = int32x4_t;
const CHAINS: usize = 2;
/// NEON multiplies signed bytes by signed bytes. A product can be 128, so only its negative fits.
const BYTE_SIGN: i32 = -1;
define_layers!("neon");

#[target_feature(enable = "neon")]
fn add_words(a: Vector, b: Vector) -> Vector {
    cast(vaddq_s16(cast(a), cast(b)))
}

#[target_feature(enable = "neon")]
fn high_bytes(words: Vector) -> Vector {
    cast(vshrq_n_s16::<8>(cast(words)))
}

#[target_feature(enable = "neon")]
fn multiply(words: Vector, rights: Vector) -> Vector {
    let lefts = vsubq_s16(cast(words), vshlq_n_s16::<8>(cast(rights)));
    let clamp = |v| vminq_s16(vmaxq_s16(v, vdupq_n_s16(0)), vdupq_n_s16(INPUT_ONE));
    cast(vrshrq_n_s16::<{ PRODUCT_SHIFT as i32 }>(vmulq_s16(clamp(lefts), clamp(cast(rights)))))
}

#[target_feature(enable = "neon")]
fn pack_bytes(a: Vector, b: Vector) -> Vector {
    cast(vnegq_s8(vuzp1q_s8(cast(a), cast(b))))
}

#[target_feature(enable = "neon")]
fn pack_units(a: Vector, b: Vector, shift: u32) -> Vector {
    let shifted = |sums| vshlq_s32(sums, vdupq_n_s32(-shift.cast_signed()));
    let units = vqmovun_high_s32(vqmovun_s32(shifted(a)), shifted(b));
    cast(vminq_u16(units, vdupq_n_u16(HIDDEN_CAP.cast_unsigned())))
}

#[target_feature(enable = "neon")]
fn add_byte_products(sum: Vector, fours: Vector, weights: Vector) -> Vector {
    let [inputs, weights]: [int8x16_t; 2] = cast([fours, weights]);
    let low = vmull_s8(vget_low_s8(inputs), vget_low_s8(weights));
    vpadalq_s16(sum, vpaddq_s16(low, vmull_high_s8(inputs, weights)))
}

#[target_feature(enable = "neon")]
fn add_word_products(sum: Vector, twos: Vector, weights: Vector) -> Vector {
    let [inputs, weights]: [int16x8_t; 2] = cast([twos, weights]);
    let low = vmull_s16(vget_low_s16(inputs), vget_low_s16(weights));
    vaddq_s32(sum, vpaddq_s32(low, vmull_high_s16(inputs, weights)))
}

/// The same, with ARMv8.2's instruction that multiplies and adds bytes in one.
pub(in crate::eval::kernel) mod dotprod {
    use super::*;

    define_layers!("dotprod");

    #[target_feature(enable = "dotprod")]
    #[expect(unsafe_code, reason = "`vdotq_s32` is not in stable Rust")]
    fn add_byte_products(mut sum: Vector, fours: Vector, weights: Vector) -> Vector {
        // SAFETY: the function requires the instruction, which touches only these registers.
        unsafe {
            std::arch::asm!(
                "sdot {sum:v}.4s, {weights:v}.16b, {inputs:v}.16b",
                sum = inout(vreg) sum,
                weights = in(vreg) weights,
                inputs = in(vreg) fours,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        sum
    }
}
