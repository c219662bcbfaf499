//! The builder's working memory.

use std::io;

use memmap2::MmapMut;

use super::strips::{Line, Strip};
use crate::system::zeroed_pages;

/// Room for some strips at a time.
pub(super) struct Arena(MmapMut);

/// A strip in memory.
pub(super) struct Held<'a> {
    pub strip: Strip,
    pub lines: &'a mut [Line],
}

impl Arena {
    pub fn new(bytes: usize) -> io::Result<Self> {
        zeroed_pages(bytes.max(size_of::<Line>())).map(Self)
    }

    /// Lays `strips` out from its start. They hold whatever was there.
    pub fn hold(&mut self, strips: impl IntoIterator<Item = Strip>) -> Vec<Held<'_>> {
        let mut rest: &mut [Line] = bytemuck::cast_slice_mut(&mut self.0);
        let hold = |strip: Strip| Held {
            strip,
            lines: rest.split_off_mut(..strip.lines).expect("the plan has left room"),
        };
        strips.into_iter().map(hold).collect()
    }

    /// The bytes of `strips`, as [`hold`](Self::hold) lays them out.
    pub fn bytes(&mut self, strips: &[Strip]) -> &mut [u8] {
        &mut self.0[..strips.iter().map(|strip| strip.bytes()).sum()]
    }
}

/// A strip's lines, if it is among `held`, whose numbers must be evenly spaced.
pub(super) fn find<'a>(held: &'a [Held<'_>], strip: Strip) -> Option<&'a [Line]> {
    let first = held.first()?.strip.number;
    let step = held.get(1).map_or(1, |second| second.strip.number - first);
    let found = held.get(strip.number.checked_sub(first)? / step)?;
    (found.strip.number == strip.number).then_some(found.lines)
}
