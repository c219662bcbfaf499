//! What the work on one layer is given.

use std::{fs, path::PathBuf, time::Duration};

use super::{strips::Strip, team::Team};
use crate::endgame::Tables;

pub(super) struct Job<'a> {
    /// The layers below, which must have passed a check of the whole.
    pub lower: &'a Tables,
    pub seeds: u8,
    pub team: &'a dyn Team,
    /// A folder for this layer's work files alone. It is made if they are needed.
    pub scratch: PathBuf,
    /// `None` for work that nobody will resume.
    pub save_every: Option<Duration>,
}

impl Job<'_> {
    /// Those of `strips` that this rank keeps.
    pub fn own(&self, strips: &[Strip]) -> impl Iterator<Item = Strip> {
        strips.iter().copied().filter(|&strip| self.team.owns(strip))
    }

    /// Removes the work files. There may be none, or another rank may be at it too.
    pub fn clear_scratch(&self) {
        let _ = fs::remove_dir_all(&self.scratch);
    }
}
