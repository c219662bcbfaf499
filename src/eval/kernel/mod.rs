//! The hidden layers, in the widest vector instructions that the processor has.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod layout;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
mod simd;
#[cfg(target_feature = "simd128")]
mod simd128;

use layout::FirstLayer;
pub(super) use layout::{Aligned, Expert, Hidden, Pairs, first_layer};

use super::features::Features;

type Code = unsafe fn(&FirstLayer, &Expert, &Features) -> Hidden;

/// A version of the code that this processor can run. All give the same bits.
#[derive(Clone, Copy)]
pub(super) struct Kernel {
    pub name: &'static str,
    code: Code,
}

impl Kernel {
    /// From the slowest to the fastest.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let avx512 = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw");
        let kernels: [(&str, Code, bool); _] = [
            ("portable", portable::hidden, true),
            #[cfg(target_arch = "x86_64")]
            ("avx2", avx2::layers::hidden, is_x86_feature_detected!("avx2")),
            #[cfg(target_arch = "x86_64")]
            ("avx512", avx512::layers::hidden, avx512),
            #[cfg(target_arch = "x86_64")]
            (
                "avx512vnni",
                avx512::vnni::layers::hidden,
                avx512 && is_x86_feature_detected!("avx512vnni"),
            ),
            #[cfg(target_arch = "aarch64")]
            ("neon", neon::layers::hidden, std::arch::is_aarch64_feature_detected!("neon")),
            #[cfg(target_arch = "aarch64")]
            (
                "dotprod",
                neon::dotprod::layers::hidden,
                std::arch::is_aarch64_feature_detected!("dotprod"),
            ),
            // WebAssembly can't ask at run time: a host without SIMD refuses the whole module.
            #[cfg(target_feature = "simd128")]
            ("simd128", simd128::layers::hidden, true),
        ];
        kernels.into_iter().filter_map(|(name, code, runs)| runs.then_some(Self { name, code }))
    }

    pub fn fastest() -> Self {
        Self::available().last().expect("the portable kernel runs anywhere")
    }

    #[inline]
    #[expect(unsafe_code, reason = "calls code for instructions that were detected at run time")]
    pub fn run(self, first: &FirstLayer, expert: &Expert, features: &Features) -> Hidden {
        // SAFETY: the code is safe but for its instructions, and `available` has checked for those.
        unsafe { (self.code)(first, expert, features) }
    }
}
