//! The hidden layers for x86-64: one algorithm, over each instruction set's few operations.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref};

use super::{FirstLayer, Kernel, Pairs, Rows, WORDS_START, rows};
use crate::eval::{
    BLOCK, Features, HIDDEN,
    network::{Hidden, Stage},
    shape::{HIDDEN_CAP, INPUT_ONE, PRODUCT_SHIFT, SECOND_SHIFT, THIRD_SHIFT},
};

pub(super) fn available() -> impl Iterator<Item = Kernel> {
    let has_avx512 = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw");
    let has_vnni = has_avx512 && is_x86_feature_detected!("avx512vnni");
    let kernels = [
        is_x86_feature_detected!("avx2").then_some(Kernel { name: "avx2", code: avx2::hidden }),
        has_avx512.then_some(Kernel { name: "avx512", code: avx512::hidden }),
        has_vnni.then_some(Kernel { name: "avx512vnni", code: avx512::vnni::hidden }),
    ];
    kernels.into_iter().flatten()
}

/// A macro, since a generic function can't take on its caller's instruction set.
macro_rules! define_hidden {
    ($instructions:literal) => {
        const PAIR_VECTORS: usize = size_of::<Pairs>() / size_of::<Vector>();
        const SUM_VECTORS: usize = HIDDEN * size_of::<i32>() / size_of::<Vector>();
        type Sums = [Vector; SUM_VECTORS];

        #[target_feature(enable = $instructions)]
        pub(in crate::eval::kernel) fn hidden(
            first: &FirstLayer,
            stage: &Stage,
            features: &Features,
        ) -> Hidden {
            // Several partial sums, so that one addition need not wait for the last.
            let mut second: [Sums; CHAINS] = bytemuck::Zeroable::zeroed();
            second[0] = cast(stage.second_bias);
            let rows = rows(first, stage, features);
            for (block, weights) in stage.second.iter().enumerate() {
                let products = products(&rows, block);
                for (index, (weights, four)) in weights.0.iter().zip(products).enumerate() {
                    for (sum, &w) in
                        second[index % CHAINS].iter_mut().zip(cast_ref::<_, Sums>(weights))
                    {
                        *sum = add_byte_products(*sum, four, w);
                    }
                }
            }
            let second = activate(second, SECOND_SHIFT);

            let mut third: [Sums; CHAINS] = bytemuck::Zeroable::zeroed();
            third[0] = cast(stage.third_bias);
            let inputs: [i32; HIDDEN / 2] = cast(second);
            for (index, (weights, two)) in stage.third.0.iter().zip(inputs).enumerate() {
                for (sum, &w) in third[index % CHAINS].iter_mut().zip(cast_ref::<_, Sums>(weights))
                {
                    *sum = add_word_products(*sum, two, w);
                }
            }
            [second, activate(third, THIRD_SHIFT)]
        }

        /// One block's products, as bytes in fours.
        #[inline]
        #[target_feature(enable = $instructions)]
        fn products(rows: &Rows<'_>, block: usize) -> [i32; BLOCK / 8] {
            let starts: (Pairs, Pairs) = ([WORDS_START; _], [0; _]);
            let [mut words, mut rights]: [[Vector; PAIR_VECTORS]; 2] = cast([starts.0, starts.1]);
            for row in rows {
                let row: &[Vector; PAIR_VECTORS] = cast_ref(&row[block].0);
                for i in 0..PAIR_VECTORS {
                    words[i] = add_words(words[i], row[i]);
                    rights[i] = add_words(rights[i], high_bytes(row[i]));
                }
            }
            let product = |i: usize| multiply(words[i], rights[i]);
            let mut bytes = [words[0]; PAIR_VECTORS / 2];
            for (i, bytes) in bytes.iter_mut().enumerate() {
                *bytes = pack_bytes(product(2 * i), product(2 * i + 1));
            }
            // Through memory, from where a broadcast costs no more than a load.
            *std::hint::black_box(&cast(bytes))
        }

        #[inline]
        #[target_feature(enable = $instructions)]
        fn activate(chains: [Sums; CHAINS], shift: u32) -> [i16; HIDDEN] {
            let total =
                |i: usize| chains[1..].iter().fold(chains[0][i], |sum, c| add_sums(sum, c[i]));
            let mut units = [chains[0][0]; SUM_VECTORS / 2];
            for (i, units) in units.iter_mut().enumerate() {
                *units =
                    pack_units(total(2 * i), total(2 * i + 1), _mm_cvtsi32_si128(shift as i32));
            }
            cast(units)
        }
    };
}

/// The rounding multiplication drops 15 bits, so the factors are first shifted up by the difference.
const HEADROOM: u32 = (15 - PRODUCT_SHIFT) / 2;

mod avx2 {
    use super::*;

    type Vector = __m256i;
    const CHAINS: usize = 2;
    /// Packing interleaves its operands by quarters; this puts those back in order.
    const IN_ORDER: i32 = 0b11_01_10_00;
    define_hidden!("avx2");

    #[target_feature(enable = "avx2")]
    fn add_words(a: Vector, b: Vector) -> Vector {
        _mm256_add_epi16(a, b)
    }

    #[target_feature(enable = "avx2")]
    fn add_sums(a: Vector, b: Vector) -> Vector {
        _mm256_add_epi32(a, b)
    }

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
    fn pack_units(a: Vector, b: Vector, shift: __m128i) -> Vector {
        let units = _mm256_packus_epi32(_mm256_sra_epi32(a, shift), _mm256_sra_epi32(b, shift));
        _mm256_permute4x64_epi64::<IN_ORDER>(_mm256_min_epu16(units, _mm256_set1_epi16(HIDDEN_CAP)))
    }

    #[target_feature(enable = "avx2")]
    fn add_byte_products(sum: Vector, four: i32, weights: Vector) -> Vector {
        let pairs = _mm256_maddubs_epi16(_mm256_set1_epi32(four), weights);
        _mm256_add_epi32(sum, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
    }

    #[target_feature(enable = "avx2")]
    fn add_word_products(sum: Vector, two: i32, weights: Vector) -> Vector {
        _mm256_add_epi32(sum, _mm256_madd_epi16(_mm256_set1_epi32(two), weights))
    }
}

mod avx512 {
    use super::*;

    type Vector = __m512i;
    const CHAINS: usize = 4;
    define_hidden!("avx512bw");

    /// Packing interleaves its operands by eighths; this puts those back in order.
    #[target_feature(enable = "avx512bw")]
    fn in_order(packed: Vector) -> Vector {
        _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed)
    }

    #[target_feature(enable = "avx512bw")]
    fn add_words(a: Vector, b: Vector) -> Vector {
        _mm512_add_epi16(a, b)
    }

    #[target_feature(enable = "avx512bw")]
    fn add_sums(a: Vector, b: Vector) -> Vector {
        _mm512_add_epi32(a, b)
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
    fn pack_units(a: Vector, b: Vector, shift: __m128i) -> Vector {
        let units = _mm512_packus_epi32(_mm512_sra_epi32(a, shift), _mm512_sra_epi32(b, shift));
        in_order(_mm512_min_epu16(units, _mm512_set1_epi16(HIDDEN_CAP)))
    }

    #[target_feature(enable = "avx512bw")]
    fn add_byte_products(sum: Vector, four: i32, weights: Vector) -> Vector {
        let pairs = _mm512_maddubs_epi16(_mm512_set1_epi32(four), weights);
        _mm512_add_epi32(sum, _mm512_madd_epi16(pairs, _mm512_set1_epi16(1)))
    }

    #[target_feature(enable = "avx512bw")]
    fn add_word_products(sum: Vector, two: i32, weights: Vector) -> Vector {
        _mm512_add_epi32(sum, _mm512_madd_epi16(_mm512_set1_epi32(two), weights))
    }

    /// The same, with instructions that multiply and add in one.
    pub(super) mod vnni {
        use super::*;

        define_hidden!("avx512bw,avx512vnni");

        #[target_feature(enable = "avx512vnni")]
        fn add_byte_products(sum: Vector, four: i32, weights: Vector) -> Vector {
            _mm512_dpbusd_epi32(sum, _mm512_set1_epi32(four), weights)
        }

        #[target_feature(enable = "avx512vnni")]
        fn add_word_products(sum: Vector, two: i32, weights: Vector) -> Vector {
            _mm512_dpwssd_epi32(sum, _mm512_set1_epi32(two), weights)
        }
    }
}
