//! The work files, which hold the bounds that don't fit in memory, and from which a build resumes.
//!
//! Any strip that was ever written is a true bound, so the order of writes doesn't matter. A strip
//! that a crash has torn fails its checksum, and is worked out again.

use std::{
    fs,
    io::Cursor,
    ops::Range,
    path::Path,
    time::{Duration, Instant},
};

use rayon::prelude::*;

use super::{
    plan::Job,
    strips::{Line, Lines, Strip, StripBuffer, Strips, Width},
};
use crate::{
    format::{FileError, FileErrorKind, Format, HEADER_BYTES, NamedBytes, Stored, write_sealed},
    game::Rules,
    system::ScratchFile,
};

/// The wait between saves is at least this many times as long as a save.
const WAIT_PER_SAVE: u32 = 10;
/// Strips that the disk is asked for together. Many are too small to be worth a wait each.
const STRIPS_AT_ONCE: usize = 32;

const MOVERS: &str = "movers";

fn opponents_name(rank: usize) -> String {
    format!("opponents-{rank}")
}

pub(super) fn file_names(copies_of_opponents: usize) -> impl Iterator<Item = String> {
    (0..copies_of_opponents).map(opponents_name).chain([MOVERS.to_owned()])
}

/// Removes a layer's work files. There may be none, or another rank may be removing them too.
pub(super) fn remove(folder: &Path) {
    let _ = fs::remove_dir_all(folder);
}

/// One rank's work files for a layer, and when they are next saved.
pub(super) struct WorkFiles<'a> {
    job: &'a Job<'a>,
    /// The movers' plane, once it has been saved. The ranks share the file.
    movers: Option<StripFile>,
    /// The opponents' plane, if the layer streams. Each rank has its own.
    opponents: Option<StripFile>,
    next_save: Option<Instant>,
}

impl<'a> WorkFiles<'a> {
    pub fn open(job: &'a Job<'a>) -> Result<Self, FileError> {
        let (strips, streams) = (job.plan.strips, job.plan.streams());
        let mut files = Self { job, movers: None, opponents: None, next_save: None };
        files.plan_save(Duration::ZERO);
        if streams || job.scratch.join(MOVERS).exists() {
            files.movers_file()?;
        }
        if streams {
            let path = job.scratch.join(opponents_name(job.team.rank));
            let mut file = StripFile::open(&path, strips, job.lower.rules())?;
            // A torn strip is replaced by zeros, which are a true bound for any board.
            for &strip in &strips.all {
                if !file.disk.is_new && !file.is_sound(strip) {
                    file.store(strip, Lines::full(&vec![Line([0; _]); strip.lines]))?;
                }
            }
            files.opponents = Some(file);
        }
        Ok(files)
    }

    /// The strip that an earlier run had come to.
    pub fn bookmark(&self) -> Result<Option<usize>, FileError> {
        self.movers.as_ref().map_or(Ok(None), StripFile::bookmark)
    }

    /// Fills what it can of `window` from an earlier run, and returns the rest.
    pub fn resume<'w>(&self, window: Vec<StripBuffer<'w>>) -> Vec<StripBuffer<'w>> {
        let Some(file) = self.movers.as_ref().filter(|file| !file.disk.is_new) else {
            return window;
        };
        window
            .into_par_iter()
            .filter_map(|mut buffer| (!file.load(&mut buffer)).then_some(buffer))
            .collect()
    }

    /// Fills `window` with what this run has stored.
    pub fn load(&self, window: &mut [StripBuffer<'_>]) -> Result<(), FileError> {
        let file = self.movers.as_ref().expect("a layer that streams has its files");
        window.chunks_mut(STRIPS_AT_ONCE).try_for_each(|batch| {
            batch.iter().for_each(|buffer| file.read_ahead(buffer.strip, 0..buffer.strip.lines));
            file.ensure_sound(batch.par_iter_mut().all(|buffer| file.load(buffer)))
        })
    }

    /// Fails if the layer streams, and the disk has spoilt any of this rank's `strips`.
    pub fn check(&self, strips: &[Strip]) -> Result<(), FileError> {
        self.movers().map_or(Ok(()), |file| {
            file.ensure_sound(self.job.own(strips).all(|it| file.is_sound(it)))
        })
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
    pub fn store_opponents(&mut self, slab: &[StripBuffer<'_>]) -> Result<(), FileError> {
        let Some(file) = &mut self.opponents else { return Ok(()) };
        slab.iter().try_for_each(|buffer| file.store(buffer.strip, buffer.lines()))
    }

    pub fn is_save_due(&self) -> bool {
        self.next_save.is_some_and(|due| Instant::now() >= due)
    }

    /// Stores `window`, and which strip to go on from.
    pub fn save(
        &mut self,
        window: &[StripBuffer<'_>],
        bookmark: Option<Strip>,
    ) -> Result<(), FileError> {
        let (started, is_leader) = (Instant::now(), self.job.team.is_leader());
        self.opponents.iter_mut().try_for_each(|file| file.disk.sync())?;
        let file = self.movers_file()?;
        window.iter().try_for_each(|buffer| file.store(buffer.strip, buffer.lines()))?;
        if let Some(strip) = bookmark.filter(|_| is_leader) {
            file.set_bookmark(strip.number)?;
        }
        file.disk.sync()?;
        self.plan_save(started.elapsed());
        Ok(())
    }

    fn plan_save(&mut self, last_took: Duration) {
        let wait = self.job.save_every.map(|every| every.max(last_took * WAIT_PER_SAVE));
        self.next_save = wait.and_then(|wait| Instant::now().checked_add(wait));
    }

    fn movers_file(&mut self) -> Result<&mut StripFile, FileError> {
        let Job { lower, plan, scratch, .. } = self.job;
        let file = match self.movers.take() {
            Some(file) => file,
            None => StripFile::open(&scratch.join(MOVERS), plan.strips, lower.rules())?,
        };
        Ok(self.movers.insert(file))
    }
}

const FORMAT: Format = Format { kind: *b"WORK", version: 3, name: "work" };
/// Strips begin at multiples of the largest usual page size. Machines that share a file over NFS
/// write whole pages back, so two of them must never write to the same page.
pub(super) const ALIGNMENT: u64 = 64 << 10;
/// A strip is written in whole pages of this size, which leaves the rest of its padding as a hole.
const SMALL_PAGE: usize = 4096;
pub(super) const SUM_BYTES: usize = size_of::<u32>();
/// The header, and the number of the strip that the sweep had come to.
const HEAD_BYTES: usize = HEADER_BYTES + size_of::<u64>();

/// A plane on disk. Each strip has room for full lines, and narrow ones leave the rest as a hole.
pub(super) struct StripFile {
    disk: ScratchFile,
    /// By strip.
    starts: Vec<u64>,
    /// Goes into each checksum, so that no strip passes for one of another layer.
    layer: [u8; 2],
}

/// Where each strip starts, and then where the file ends.
pub(super) fn starts(strips: &Strips, alignment: u64) -> Vec<u64> {
    let mut starts = vec![alignment];
    for strip in &strips.all {
        let end = starts[strip.number] + (strip.bytes() + SUM_BYTES) as u64;
        starts.push(end.next_multiple_of(alignment));
    }
    starts
}

pub(super) fn file_bytes(strips: &Strips, alignment: u64) -> u64 {
    starts(strips, alignment)[strips.all.len()]
}

/// The disk that one file takes. What is never written takes none, except on Windows, where a file
/// is not sparse unless it asks to be.
pub(super) fn disk_needed(strips: &Strips, width: Width) -> u64 {
    let written = |strip: &Strip| strip.lines * width.bytes() + SUM_BYTES;
    let pages = strips.all.iter().map(|strip| written(strip).next_multiple_of(SMALL_PAGE) as u64);
    if cfg!(windows) {
        file_bytes(strips, ALIGNMENT)
    } else {
        SMALL_PAGE as u64 + pages.sum::<u64>()
    }
}

impl StripFile {
    /// Makes the file if it is missing, with every strip failing its checksum.
    pub fn open(path: &Path, strips: &Strips, rules: Rules) -> Result<Self, FileError> {
        let starts = starts(strips, ALIGNMENT);
        let disk = ScratchFile::open(path, starts[strips.all.len()])?;
        Ok(Self { disk, starts, layer: [rules.code(), strips.seeds()] })
    }

    /// A strip of a layer that streams, whether or not it is sound.
    pub fn lines(&self, strip: Strip) -> &[Line] {
        bytemuck::cast_slice(&self.disk.map[self.starts[strip.number] as usize..][..strip.bytes()])
    }

    pub fn read_ahead(&self, strip: Strip, lines: Range<usize>) {
        let place = |line| self.starts[strip.number] as usize + line * size_of::<Line>();
        self.disk.read_ahead(place(lines.start)..place(lines.end));
    }

    /// Whether [`lines`](Self::lines) can be trusted.
    pub fn is_sound(&self, strip: Strip) -> bool {
        self.checked(strip, Width::Full).is_some()
    }

    /// A strip, if it was stored in this `width` and passes its checksum.
    fn checked(&self, strip: Strip, width: Width) -> Option<Lines<'_>> {
        let bytes = strip.lines * width.bytes();
        self.read_ahead(strip, 0..bytes.div_ceil(size_of::<Line>()));
        let stored = &self.disk.map[self.starts[strip.number] as usize..][..bytes + SUM_BYTES];
        passes_checksum(self.layer, strip, stored).then(|| Lines { bytes: &stored[..bytes], width })
    }

    /// Fills `buffer`, unless the strip fails its checksum. An earlier run may have had another width.
    pub fn load(&self, buffer: &mut StripBuffer<'_>) -> bool {
        let mut widths = [buffer.lines().width, buffer.lines().width.other()].into_iter();
        let lines = widths.find_map(|width| self.checked(buffer.strip, width));
        lines.map(|lines| buffer.copy_from(lines)).is_some()
    }

    pub fn store(&mut self, strip: Strip, lines: Lines<'_>) -> Result<(), FileError> {
        // In whole pages, or the system would first read the rest of one from the disk.
        let (pages, rest) = lines.bytes.as_chunks::<SMALL_PAGE>();
        let mut last = [rest, &checksum(self.layer, strip, lines.bytes)].concat();
        last.resize(SMALL_PAGE, 0);
        self.disk.write(self.starts[strip.number], &[pages.as_flattened(), &last])
    }

    /// Turns a failed checksum into an error, for strips that this run has stored itself.
    pub fn ensure_sound(&self, all_passed: bool) -> Result<(), FileError> {
        let damage = FileErrorKind::Damaged("a strip fails its checksum");
        all_passed.then_some(()).ok_or_else(|| FileError::new(&self.disk.path, damage))
    }

    /// Where to resume. That only saves time, so a head that is missing or damaged is no error.
    pub fn bookmark(&self) -> Result<Option<usize>, FileError> {
        let head = NamedBytes::new(&self.disk.path, self.disk.map[..HEAD_BYTES].to_vec());
        match Stored::new(head, FORMAT).and_then(|head| head.check().map(|()| head)) {
            Ok(head) => Ok(head.body().first_chunk().map(|&it| u64::from_le_bytes(it) as usize)),
            Err(error) if matches!(error.kind(), FileErrorKind::Newer { .. }) => Err(error),
            Err(_) => Ok(None),
        }
    }

    pub fn set_bookmark(&mut self, strip: usize) -> Result<(), FileError> {
        let mut head = Cursor::new([0; HEAD_BYTES]);
        write_sealed(&mut head, FORMAT, |body| body.write_all(&(strip as u64).to_le_bytes()))
            .expect("the head has room");
        self.disk.write(0, &[head.get_ref()])
    }
}

/// Whether `stored` is a strip and its checksum.
pub(super) fn passes_checksum(layer: [u8; 2], strip: Strip, stored: &[u8]) -> bool {
    stored.split_last_chunk().is_some_and(|(bounds, &sum)| sum == checksum(layer, strip, bounds))
}

/// `layer` is the rules' code and the seeds.
fn checksum(layer: [u8; 2], strip: Strip, bytes: &[u8]) -> [u8; SUM_BYTES] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&layer);
    hasher.update(&(strip.number as u64).to_le_bytes());
    hasher.update(bytes);
    hasher.finalize().to_le_bytes()
}

#[cfg(all(test, not(windows)))]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_of_disk_leaves_out_the_padding() {
        let strips = Strips::new(20);
        let entries = strips.layout.entries();
        assert!((entries..entries * 3 / 2).contains(&disk_needed(&strips, Width::Full)));
        assert!(disk_needed(&strips, Width::Narrow) < entries);
    }
}
