//! The hidden layers, in the widest vector instructions that the processor has.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod dispatch;
mod layout;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
mod simd;
#[cfg(target_feature = "simd128")]
mod simd128;

pub(super) use dispatch::Kernel;
pub(super) use layout::{Aligned, Expert, Hidden, Pairs, first_layer};
