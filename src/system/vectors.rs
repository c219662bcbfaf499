//! Vector instructions, chosen when the program runs.

/// Runs `work` with the widest vectors that this processor has. It is compiled once for each width,
/// which takes effect only if it is inlined here: mark it `#[inline(always)]`.
#[inline(always)]
pub(crate) fn vectorised(work: impl FnOnce()) {
    pulp::Arch::new().dispatch(work);
}
