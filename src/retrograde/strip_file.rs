//! A plane on disk. It holds what doesn't fit in memory, and is what a build resumes from.
//!
//! Any strip that was ever written is a true bound, so the file needs no order of writes. A strip
//! that a crash has torn fails its checksum, and is worked out again.

use std::{io::Cursor, ops::Range, path::Path};

use super::{
    arena::Held,
    strips::{Line, Strip, Strips},
};
use crate::{
    format::{FileError, FileErrorKind, Format, HEADER_BYTES, NamedBytes, Stored, write_sealed},
    game::Rules,
    system::ScratchFile,
};

const FORMAT: Format = Format { kind: *b"WORK", version: 2, name: "work" };
/// Strips begin at multiples of the largest usual page size. Machines that share a file over NFS
/// write whole pages back, so two of them must never write to the same page.
pub(super) const ALIGNMENT: u64 = 64 << 10;
/// A strip is written in whole pages of this size, which leaves the rest of its padding as a hole.
const SMALL_PAGE: usize = 4096;
pub(super) const SUM_BYTES: usize = size_of::<u32>();
/// The header, and the number of the strip that the sweep had come to.
const HEAD_BYTES: usize = HEADER_BYTES + size_of::<u64>();

pub(super) struct StripFile {
    file: ScratchFile,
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

pub(super) fn file_bytes(strips: &Strips) -> u64 {
    starts(strips, ALIGNMENT)[strips.all.len()]
}

impl StripFile {
    /// Makes the file if it is missing, with every strip failing its checksum.
    pub fn open(path: &Path, strips: &Strips, rules: Rules) -> Result<Self, FileError> {
        let starts = starts(strips, ALIGNMENT);
        let file = ScratchFile::open(path, starts[strips.all.len()])?;
        Ok(Self { file, starts, layer: [rules.code(), strips.seeds()] })
    }

    pub fn is_new(&self) -> bool {
        self.file.is_new()
    }

    /// A strip as it is on disk, whether or not it is sound.
    pub fn lines(&self, strip: Strip) -> &[Line] {
        bytemuck::cast_slice(
            &self.file.bytes()[self.starts[strip.number] as usize..][..strip.bytes()],
        )
    }

    pub fn read_ahead(&self, strip: Strip, lines: Range<usize>) {
        let place = |line| self.starts[strip.number] as usize + line * size_of::<Line>();
        self.file.read_ahead(place(lines.start)..place(lines.end));
    }

    pub fn is_sound(&self, strip: Strip) -> bool {
        self.read_ahead(strip, 0..strip.lines);
        self.stored_sum(strip)
            == checksum(self.layer, strip, bytemuck::cast_slice(self.lines(strip)))
    }

    /// Fills `held`, unless the strip fails its checksum.
    pub fn load(&self, held: &mut Held<'_>) -> bool {
        self.is_sound(held.strip)
            .then(|| held.lines.copy_from_slice(self.lines(held.strip)))
            .is_some()
    }

    pub fn store(&mut self, strip: Strip, lines: &[Line]) -> Result<(), FileError> {
        // In whole pages, or the system would first read the rest of one from the disk.
        let (pages, rest) = bytemuck::cast_slice::<_, u8>(lines).as_chunks::<SMALL_PAGE>();
        let mut last = [rest, &checksum(self.layer, strip, bytemuck::cast_slice(lines))].concat();
        last.resize(SMALL_PAGE, 0);
        self.file.write(self.starts[strip.number], &[pages.as_flattened(), &last])
    }

    /// Waits until all that was stored is on the disk.
    pub fn sync(&mut self) -> Result<(), FileError> {
        self.file.sync()
    }

    /// The error for strips that this run has stored, unless they `are_sound`.
    pub fn vouch(&self, are_sound: bool) -> Result<(), FileError> {
        let damage = FileErrorKind::Damaged("a strip fails its checksum");
        are_sound.then_some(()).ok_or_else(|| FileError::new(self.file.path(), damage))
    }

    /// Where to resume. That only saves time, so a head that is missing or damaged is no error.
    pub fn bookmark(&self) -> Result<Option<usize>, FileError> {
        let head = NamedBytes::new(self.file.path(), self.file.bytes()[..HEAD_BYTES].to_vec());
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
        self.file.write(0, &[head.get_ref()])
    }

    fn stored_sum(&self, strip: Strip) -> &[u8] {
        &self.file.bytes()[self.starts[strip.number] as usize + strip.bytes()..][..SUM_BYTES]
    }
}

/// `layer` is the rules' code and the seeds.
pub(super) fn checksum(layer: [u8; 2], strip: Strip, bytes: &[u8]) -> [u8; SUM_BYTES] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&layer);
    hasher.update(&(strip.number as u64).to_le_bytes());
    hasher.update(bytes);
    hasher.finalize().to_le_bytes()
}
