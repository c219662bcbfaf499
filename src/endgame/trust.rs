//! Which layers may be used: checking files whole, and going on without damaged ones.

use std::{
    sync::{Arc, Weak},
    thread,
};

use super::{
    layer::{Layer, Unchecked},
    tables::{Gap, TableError, Tables},
};
use crate::control::{Control, Stopped};

impl Tables {
    /// The file that makes [`max_seeds`](Self::max_seeds) less than the folder promised, if any.
    /// Values are checked as they are used, so damage may come to light after opening.
    pub fn bad_file(&self) -> Option<&TableError> {
        let damage = self.layers.iter().find_map(|layer| layer.damage());
        damage.or(self.gap.as_ref().map(|gap| &gap.error))
    }

    /// The same, if boards of `seeds` seeds would be in the tables but for that file.
    pub(crate) fn bad_file_for(&self, seeds: u8) -> Option<&TableError> {
        self.bad_file().filter(|_| (self.max_seeds() + 1..=self.promised_seeds()).contains(&seeds))
    }

    /// Whether a layer that opened has since been found damaged.
    pub(crate) fn has_damaged_layer(&self) -> bool {
        self.layers.iter().any(|layer| layer.damage().is_some())
    }

    fn promised_seeds(&self) -> u8 {
        self.gap.as_ref().map_or(self.next_seeds().saturating_sub(1), |gap| gap.promised_seeds)
    }

    /// The damage that has come to light since the last call, on these tables or any clone.
    pub(crate) fn new_damage(&self) -> impl Iterator<Item = &TableError> {
        self.layers.iter().filter_map(|layer| layer.new_damage())
    }

    /// Fails if a file is bad or has changed, for work that must not go on with fewer layers.
    pub(crate) fn ensure_sound(&self) -> Result<(), TableError> {
        self.notice_changes();
        self.bad_file().cloned().map_or(Ok(()), Err)
    }

    /// Whether the system says that any file was changed in place, which counts as damage.
    pub(crate) fn notice_changes(&self) -> bool {
        self.layers.iter().filter(|layer| layer.notice_change()).count() > 0
    }

    /// The tables for one search. They end below any damaged layer, and a probe never waits for a
    /// whole file: a layer of format 1 joins in once it has passed.
    pub(crate) fn for_search(&self) -> Self {
        self.notice_changes();
        let sound = self.layers.iter().take_while(|layer| layer.damage().is_none());
        let gap = |error: &TableError| Gap {
            error: error.clone(),
            promised_seeds: self.promised_seeds(),
        };
        Self {
            rules: self.rules,
            layers: sound.cloned().collect(),
            unchecked: Unchecked::Skip,
            gap: self.bad_file().map(gap),
        }
    }

    /// Whether [`wait_for`](Self::wait_for) has anything to read.
    pub(crate) fn must_wait_for(&self, seeds: u8) -> bool {
        self.unchecked_up_to(seeds).next().is_some()
    }

    /// Checks the layers of format 1 that play from a board of `seeds` seeds can reach.
    pub(crate) fn wait_for(&self, seeds: u8, control: &Control) -> Result<(), Stopped> {
        check(self.unchecked_up_to(seeds).collect(), control)
    }

    /// Reads every file through.
    pub(crate) fn check_all(&self, control: &Control) -> Result<(), Stopped> {
        check(self.layers.iter().map(|layer| &**layer).collect(), control)
    }

    /// Has another thread check the layers of format 1, smallest first, while the tables are in use.
    pub(crate) fn check_in_background(&self) {
        let claimed = self.layers.iter().filter(|layer| layer.claim_whole_check());
        let claimed: Vec<_> = claimed.map(Arc::downgrade).collect();
        if !claimed.is_empty() {
            let work = move || {
                let mut in_use = claimed.iter().map_while(Weak::upgrade);
                in_use.try_for_each(|layer| layer.check(&Control::new()))
            };
            // Without a thread, timed searches do without these layers.
            drop(thread::Builder::new().spawn(work));
        }
    }

    /// What to tell a user who has files of format 1.
    pub(crate) fn upgrade_advice(&self) -> Option<String> {
        let command = self.layers.iter().find_map(|layer| layer.upgrade_command())?;
        Some(format!(
            "tables of format 1 are read whole at each start; to spare that, run: {command}"
        ))
    }

    fn unchecked_up_to(&self, seeds: u8) -> impl Iterator<Item = &Layer> {
        let layers = self.layers.iter().take(usize::from(seeds) + 1).map(|layer| &**layer);
        layers
            .take_while(|layer| layer.damage().is_none())
            .filter(|layer| layer.needs_whole_check())
    }
}

fn check(layers: Vec<&Layer>, control: &Control) -> Result<(), Stopped> {
    let controls = control.parts(layers.iter().map(|layer| layer.file().body().len() as u64));
    layers.into_iter().zip(&controls).try_for_each(|(layer, control)| layer.check(control))
}
