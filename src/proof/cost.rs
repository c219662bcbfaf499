//! How much work a proof still seems to need.

/// The boards that a proof is expected to need still, raised by any doubt that there is one.
pub(crate) type Cost = f32;

pub(crate) const PROVEN: Cost = 0.0;
/// Not worth another try. That is no refutation: it may come of a repetition.
pub(crate) const HOPELESS: Cost = Cost::INFINITY;

pub(crate) const fn settled(holds: bool) -> Cost {
    if holds { PROVEN } else { HOPELESS }
}

/// Two to the power of `doublings`, with straight lines between the whole powers. Unlike a
/// library's, it gives the same bits on every machine.
#[inline]
pub(crate) fn doubled(doublings: f32) -> f32 {
    f32::from_bits(((doublings.clamp(-60.0, 60.0) + 127.0) * (1 << 23) as f32) as u32)
}
