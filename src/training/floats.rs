//! Memory for a model's numbers. Training is limited by how fast they are read, so they start on a
//! cache line and lie in huge pages.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

use crate::system::zeroed_pages;

#[derive(Debug)]
pub(super) struct Floats(MmapMut);

impl Floats {
    pub fn zeros(len: usize) -> Self {
        Self(zeroed_pages(len * size_of::<f32>()).expect("a model takes only some megabytes"))
    }
}

impl Deref for Floats {
    type Target = [f32];

    #[inline]
    fn deref(&self) -> &[f32] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Floats {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

impl Clone for Floats {
    fn clone(&self) -> Self {
        let mut copy = Self::zeros(self.len());
        copy.copy_from_slice(self);
        copy
    }
}

impl PartialEq for Floats {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}
