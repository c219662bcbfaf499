//! A layer's work files, and when they are written.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use rayon::prelude::*;

use super::{
    arena::Held,
    job::Job,
    plan::Plan,
    strip_file::StripFile,
    strips::{Line, Strip, Strips},
    work_v1,
};
use crate::format::FileError;

/// Saving takes at most one part in so many of the time.
const SAVING_SHARE: u32 = 10;
/// Strips that the disk is asked for together. Many are too small to be worth a wait each.
const STRIPS_AT_ONCE: usize = 32;

const MOVERS: &str = "movers";

fn opponents_name(rank: usize) -> String {
    format!("opponents-{rank}")
}

pub(super) fn file_names(copies_of_opponents: usize) -> impl Iterator<Item = String> {
    (0..copies_of_opponents).map(opponents_name).chain([MOVERS.to_owned()])
}

pub(super) struct Scratch<'a> {
    job: &'a Job<'a>,
    strips: &'a Strips,
    /// The movers' plane, once it has been saved. The ranks share the file.
    movers: Option<StripFile>,
    /// The opponents' plane, if the layer streams. Each rank has its own.
    opponents: Option<StripFile>,
    next_save: Option<Instant>,
}

impl<'a> Scratch<'a> {
    pub fn open(job: &'a Job<'a>, plan: &Plan<'a>) -> Result<Self, FileError> {
        if job.team.is_leader() {
            work_v1::convert_folder(&job.scratch, plan.strips, job.lower.rules())?;
        }
        job.team.barrier();
        let mut scratch =
            Self { job, strips: plan.strips, movers: None, opponents: None, next_save: None };
        scratch.plan_save(Duration::ZERO);
        if plan.streams() || scratch.movers_path().exists() {
            scratch.movers_file()?;
        }
        if plan.streams() {
            let path = job.scratch.join(opponents_name(job.team.rank()));
            let mut file = StripFile::open(&path, plan.strips, job.lower.rules())?;
            // Nobody takes less than nothing, so zeros are a true bound.
            for &strip in plan.strips.all.iter().take(if file.is_new() { 0 } else { usize::MAX }) {
                if !file.is_sound(strip) {
                    file.store(strip, &vec![Line([0; _]); strip.lines])?;
                }
            }
            scratch.opponents = Some(file);
        }
        Ok(scratch)
    }

    /// The strip that an earlier run had come to.
    pub fn bookmark(&self) -> Result<Option<usize>, FileError> {
        self.movers.as_ref().map_or(Ok(None), StripFile::bookmark)
    }

    /// Fills what it can of `window` from an earlier run, and returns the rest.
    pub fn resume<'w>(&self, window: Vec<Held<'w>>) -> Vec<Held<'w>> {
        let Some(file) = self.movers.as_ref().filter(|file| !file.is_new()) else { return window };
        window
            .into_par_iter()
            .filter_map(|mut held| (!file.load(&mut held)).then_some(held))
            .collect()
    }

    /// Fills `window` with what this run has stored.
    pub fn load(&self, window: &mut [Held<'_>]) -> Result<(), FileError> {
        let file = self.movers.as_ref().expect("a layer that streams has its files");
        window.chunks_mut(STRIPS_AT_ONCE).try_for_each(|batch| {
            batch.iter().for_each(|held| file.read_ahead(held.strip, 0..held.strip.lines));
            file.vouch(batch.par_iter_mut().all(|held| file.load(held)))
        })
    }

    /// Fails if the layer streams, and the disk has spoilt any of this rank's `strips`.
    pub fn check(&self, strips: &[Strip]) -> Result<(), FileError> {
        self.movers()
            .map_or(Ok(()), |file| file.vouch(self.job.own(strips).all(|it| file.is_sound(it))))
    }

    /// The movers' plane, if the layer streams.
    pub fn movers(&self) -> Option<&StripFile> {
        self.opponents().and(self.movers.as_ref())
    }

    /// The opponents' plane, if the layer streams.
    pub fn opponents(&self) -> Option<&StripFile> {
        self.opponents.as_ref()
    }

    /// Does nothing unless the layer streams.
    pub fn store_opponents(&mut self, slab: &[Held<'_>]) -> Result<(), FileError> {
        let Some(file) = &mut self.opponents else { return Ok(()) };
        slab.iter().try_for_each(|held| file.store(held.strip, held.lines))
    }

    pub fn is_save_due(&self) -> bool {
        self.next_save.is_some_and(|due| Instant::now() >= due)
    }

    /// Stores `window`, and which strip to go on from.
    pub fn save(&mut self, window: &[Held<'_>], bookmark: Option<Strip>) -> Result<(), FileError> {
        let (started, is_leader) = (Instant::now(), self.job.team.is_leader());
        self.opponents.iter_mut().try_for_each(StripFile::sync)?;
        let file = self.movers_file()?;
        window.iter().try_for_each(|held| file.store(held.strip, held.lines))?;
        if let Some(strip) = bookmark.filter(|_| is_leader) {
            file.set_bookmark(strip.number)?;
        }
        file.sync()?;
        self.plan_save(started.elapsed());
        Ok(())
    }

    fn plan_save(&mut self, last_took: Duration) {
        let wait = self.job.save_every.map(|every| every.max(last_took * SAVING_SHARE));
        self.next_save = wait.and_then(|wait| Instant::now().checked_add(wait));
    }

    fn movers_path(&self) -> PathBuf {
        self.job.scratch.join(MOVERS)
    }

    fn movers_file(&mut self) -> Result<&mut StripFile, FileError> {
        let file = match self.movers.take() {
            Some(file) => file,
            None => StripFile::open(&self.movers_path(), self.strips, self.job.lower.rules())?,
        };
        Ok(self.movers.insert(file))
    }
}
