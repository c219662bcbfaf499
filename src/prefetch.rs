//! Hints to the processor's caches.

/// Starts to fetch memory that will soon be read. Any address will do. It asks for the first-level
/// cache: on AMD's Zen 5, a read after a weaker hint still waited for memory.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "there is no safe prefetch")]
    // SAFETY: every x86-64 processor has the instruction, and it neither faults nor changes memory.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    #[expect(unsafe_code, reason = "there is no safe prefetch")]
    // SAFETY: as above, for every 64-bit ARM processor.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(readonly, nostack, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}

/// Asks for huge pages under the room that `memory` has. With them a read at random takes half the time.
pub(crate) fn prefer_huge_pages<T>(memory: &mut Vec<T>) {
    #[cfg(all(feature = "system", target_os = "linux"))]
    {
        const HUGE_PAGE: usize = 1 << 21;
        let (start, bytes) = (memory.as_mut_ptr().cast::<u8>(), memory.capacity() * size_of::<T>());
        let skipped = start.align_offset(HUGE_PAGE).min(bytes);
        let (start, bytes) = (start.wrapping_add(skipped), (bytes - skipped) & !(HUGE_PAGE - 1));
        #[expect(unsafe_code, reason = "there is no safe advice for the heap")]
        // SAFETY: the pages are the vector's own, and this advice changes none of their contents.
        unsafe {
            libc::madvise(start.cast(), bytes, libc::MADV_HUGEPAGE);
        }
    }
    let _ = memory;
}
