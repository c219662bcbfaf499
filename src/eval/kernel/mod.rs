//! The layers, in the widest vector instructions that the processor has.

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
pub(super) use layout::{Aligned, Expert, Hidden, OUTPUTS, OutputRow, Pairs, first_layer};

use super::features::Plan;
use crate::game::Board;

/// A version of the code that this processor can run. All give the same bits.
#[derive(Clone, Copy)]
pub(super) struct Kernel {
    pub name: &'static str,
    hidden: unsafe fn(&FirstLayer, &Expert, &Plan, Board) -> Aligned<Hidden>,
    outputs: unsafe fn(&Hidden, &[&OutputRow; OUTPUTS]) -> [i32; OUTPUTS],
}

macro_rules! kernel {
    ($name:literal, $($module:ident)::+) => {
        Kernel { name: $name, hidden: $($module)::+::hidden, outputs: $($module)::+::outputs }
    };
}

impl Kernel {
    /// From the slowest to the fastest.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let avx512 = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw");
        let kernels = [
            (kernel!("portable", portable), true),
            #[cfg(target_arch = "x86_64")]
            (kernel!("avx2", avx2::layers), is_x86_feature_detected!("avx2")),
            #[cfg(target_arch = "x86_64")]
            (kernel!("avx512", avx512::layers), avx512),
            #[cfg(target_arch = "x86_64")]
            (
                kernel!("avx512vnni", avx512::vnni::layers),
                avx512 && is_x86_feature_detected!("avx512vnni"),
            ),
            #[cfg(target_arch = "aarch64")]
            (kernel!("neon", neon::layers), std::arch::is_aarch64_feature_detected!("neon")),
            #[cfg(target_arch = "aarch64")]
            (
                kernel!("dotprod", neon::dotprod::layers),
                std::arch::is_aarch64_feature_detected!("dotprod"),
            ),
            // WebAssembly can't ask at run time: a host without SIMD refuses the whole module.
            #[cfg(target_feature = "simd128")]
            (kernel!("simd128", simd128::layers), true),
        ];
        kernels.into_iter().filter_map(|(kernel, runs)| runs.then_some(kernel))
    }

    pub fn fastest() -> Self {
        Self::available().last().expect("the portable kernel runs anywhere")
    }
}

#[expect(unsafe_code, reason = "calls code for instructions that were detected at run time")]
impl Kernel {
    #[inline]
    pub fn hidden(
        self,
        first: &FirstLayer,
        expert: &Expert,
        plan: &Plan,
        board: Board,
    ) -> Aligned<Hidden> {
        // SAFETY: the code is safe but for its instructions, and `available` has checked for those.
        unsafe { (self.hidden)(first, expert, plan, board) }
    }

    /// The dot product of `hidden` with each of `rows`.
    #[inline]
    pub fn outputs(self, hidden: &Hidden, rows: &[&OutputRow; OUTPUTS]) -> [i32; OUTPUTS] {
        // SAFETY: as above.
        unsafe { (self.outputs)(hidden, rows) }
    }
}
