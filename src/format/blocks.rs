//! Files too large to read through when they are opened. Their body is the contents and then a
//! checksum for each block of those, so that a block can be checked when it is first used.

use std::{
    io::{self, Write},
    ops::Range,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use bytes::Bytes;
use crc32fast::Hasher;

use super::{
    error::FileErrorKind,
    stored::{HEADER_BYTES, Stored, Tee},
};
use crate::control::{Control, Stopped};

/// Small enough to check within a few microseconds, in the middle of a timed search. Large enough
/// that the marks of which blocks have passed stay in the processor's cache.
pub(crate) const BLOCK_BYTES: usize = 16 << 10;
/// The least that a system reads from a disk.
pub(crate) const PAGE_BYTES: usize = 4 << 10;
pub(crate) const BAD_BLOCK: FileErrorKind = FileErrorKind::Damaged("a block fails its checksum");
const SUM_BYTES: usize = size_of::<u32>();
/// What a check of the whole file reads between two looks at its [`Control`].
const PIECE_BYTES: usize = 64 * BLOCK_BYTES;

/// How a file's contents are cut into blocks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cut {
    /// Zeros before the contents.
    padding: usize,
    /// The logarithm of a block's bytes.
    shift: u32,
}

impl Cut {
    /// For a file that stays in memory.
    pub const LARGE: Self = Self { padding: 0, shift: BLOCK_BYTES.ilog2() };
    /// Each block is a page of the file, so that checking it takes one read from the disk.
    pub const PAGES: Self = Self { padding: PAGE_BYTES - HEADER_BYTES, shift: PAGE_BYTES.ilog2() };

    const fn block_bytes(self) -> usize {
        1 << self.shift
    }

    /// The length of the body that holds `contents` bytes.
    pub const fn body_bytes(self, contents: u64) -> u64 {
        let sums = contents.div_ceil(self.block_bytes() as u64) * SUM_BYTES as u64;
        self.padding as u64 + contents + sums
    }

    /// Writes a body for [`Blocks`] in one pass: the contents from `fill`, then their checksums.
    /// Only those are held in memory.
    pub fn write(
        self,
        body: &mut dyn Write,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        body.write_all(&vec![0; self.padding])?;
        let (mut block, mut filled, mut sums) = (Hasher::new(), 0, Vec::new());
        fill(&mut Tee(&mut *body, |mut bytes: &[u8]| {
            while let Some((end, rest)) = bytes.split_at_checked(self.block_bytes() - filled) {
                block.update(end);
                sums.extend(std::mem::take(&mut block).finalize().to_le_bytes());
                (filled, bytes) = (0, rest);
            }
            block.update(bytes);
            filled += bytes.len();
        }))?;
        if filled > 0 {
            sums.extend(block.finalize().to_le_bytes());
        }
        body.write_all(&sums)
    }
}

/// A file's contents, and which of their blocks have passed a check. Threads share it.
#[derive(Debug)]
pub(crate) struct Blocks {
    file: Stored,
    cut: Cut,
    contents: Bytes,
    /// By block. A mark tells of bytes that never change, so it needs no ordering.
    has_passed: Box<[AtomicBool]>,
    has_all_passed: AtomicBool,
}

impl Blocks {
    /// For a body from [`Cut::write`].
    pub fn new(file: Stored, cut: Cut) -> Result<Self, FileErrorKind> {
        let rest = file.body().len().saturating_sub(cut.padding);
        let contents =
            rest.saturating_sub(rest.div_ceil(cut.block_bytes() + SUM_BYTES) * SUM_BYTES);
        if cut.body_bytes(contents as u64) != file.body().len() as u64 {
            return Err(FileErrorKind::Damaged("its length does not fit its checksums"));
        }
        if file.body()[..cut.padding].iter().any(|&byte| byte != 0) {
            return Err(FileErrorKind::Damaged("its padding is not blank"));
        }
        Ok(Self::with_contents(file, cut, contents))
    }

    /// For a body that is all contents, with no checksum but the header's. It is read through.
    pub fn checked_whole(file: Stored) -> Result<Self, FileErrorKind> {
        file.compare(crc32fast::hash(file.body()))?;
        let contents = file.body().len();
        let blocks = Self::with_contents(file, Cut::LARGE, contents);
        blocks.pass_all();
        Ok(blocks)
    }

    fn with_contents(file: Stored, cut: Cut, bytes: usize) -> Self {
        Self {
            cut,
            contents: file.body.slice(cut.padding..cut.padding + bytes),
            has_passed: bytemuck::zeroed_slice_box(bytes.div_ceil(cut.block_bytes())),
            has_all_passed: AtomicBool::new(false),
            file,
        }
    }

    pub fn file(&self) -> &Stored {
        &self.file
    }

    /// All the contents, whether or not they have passed.
    #[inline]
    pub fn unchecked(&self) -> &[u8] {
        &self.contents
    }

    #[inline]
    pub fn has_all_passed(&self) -> bool {
        self.has_all_passed.load(Relaxed)
    }

    /// Whether the byte at `at` lies in a block that has passed.
    #[inline(always)]
    pub fn has_passed(&self, at: usize) -> bool {
        self.has_passed.get(at >> self.cut.shift).is_some_and(|mark| mark.load(Relaxed))
    }

    /// At most a block's worth of the contents, unless they fail their checksum or go past the end.
    #[inline(always)]
    pub fn get(&self, start: usize, length: usize) -> Option<&[u8]> {
        let bytes = self.contents.get(start..start + length)?;
        let has_passed = self.has_passed(start) && self.has_passed(start + length - 1);
        (has_passed || self.check(start..start + length).is_ok()).then_some(bytes)
    }

    /// Checks the blocks that hold these bytes of the contents, unless they have passed.
    #[cold]
    pub fn check(&self, bytes: Range<usize>) -> Result<(), FileErrorKind> {
        let end = bytes.end.div_ceil(self.cut.block_bytes()).min(self.has_passed.len());
        for block in bytes.start >> self.cut.shift..end {
            if !self.has_passed[block].load(Relaxed) {
                self.is_sound(block).then_some(()).ok_or(BAD_BLOCK)?;
                self.has_passed[block].store(true, Relaxed);
            }
        }
        Ok(())
    }

    fn is_sound(&self, block: usize) -> bool {
        let sums = self.file.body()[self.cut.padding + self.contents.len()..].as_chunks().0;
        let rest = &self.contents[block << self.cut.shift..];
        let bytes = &rest[..rest.len().min(self.cut.block_bytes())];
        crc32fast::hash(bytes) == u32::from_le_bytes(sums[block])
    }

    /// Whether the blocks that have passed would still do so. No other block has given a value.
    pub fn is_as_checked(&self) -> bool {
        if self.has_all_passed() {
            return self.file.check().is_ok();
        }
        let mut blocks = self.has_passed.iter().enumerate();
        blocks.all(|(block, mark)| !mark.load(Relaxed) || self.is_sound(block))
    }

    /// Reads the file through, and checks every checksum in it.
    pub fn check_all(&self, control: &Control) -> Result<Result<(), FileErrorKind>, Stopped> {
        if self.has_all_passed() {
            return Ok(Ok(()));
        }
        let (body, mut whole) = (self.file.body(), Hasher::new());
        for (start, piece) in (0..).step_by(PIECE_BYTES).zip(body.chunks(PIECE_BYTES)) {
            control.check()?;
            whole.update(piece);
            if let Err(damage) = self.check(start..self.contents.len().min(start + PIECE_BYTES)) {
                return Ok(Err(damage));
            }
            control.report((start + piece.len()) as f64 / body.len() as f64);
        }
        Ok(self.file.compare(whole.finalize()).map(|()| self.pass_all()))
    }

    fn pass_all(&self) {
        self.has_passed.iter().for_each(|mark| mark.store(true, Relaxed));
        self.has_all_passed.store(true, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::{Format, NamedBytes, write_sealed};

    const FORMAT: Format = Format { kind: *b"TEST", version: 1, name: "test" };

    fn file(contents: &[u8], bytes_per_write: usize) -> Vec<u8> {
        let mut file = io::Cursor::new(Vec::new());
        let fill =
            |to: &mut dyn Write| contents.chunks(bytes_per_write).try_for_each(|c| to.write_all(c));
        write_sealed(&mut file, FORMAT, |body| Cut::LARGE.write(body, fill)).unwrap();
        file.into_inner()
    }

    fn open(file: Vec<u8>) -> Blocks {
        Blocks::new(Stored::new(NamedBytes::new("test", file), FORMAT).unwrap(), Cut::LARGE)
            .unwrap()
    }

    #[test]
    fn the_last_piece_may_hold_nothing_but_checksums() {
        let contents = vec![0; 65 * PIECE_BYTES - BLOCK_BYTES - 1];
        open(file(&contents, PIECE_BYTES)).check_all(&Control::new()).unwrap().unwrap();
    }

    #[test]
    fn contents_of_any_length_come_back_however_they_were_streamed() {
        for length in [1, BLOCK_BYTES - 1, BLOCK_BYTES, BLOCK_BYTES + 1, PIECE_BYTES - 1] {
            let contents: Vec<u8> = (0..length).map(|at| (at % 251) as u8).collect();
            assert!(file(&contents, 1000) == file(&contents, length));
            let blocks = open(file(&contents, 1000));
            assert!(blocks.unchecked() == contents);
            blocks.check_all(&Control::new()).unwrap().unwrap();
        }
    }

    #[test]
    fn a_pair_of_bytes_across_two_blocks_needs_both() {
        let mut bytes = file(&[7; 2 * BLOCK_BYTES], 1000);
        bytes[HEADER_BYTES + BLOCK_BYTES] ^= 1;
        let (blocks, last) = (open(bytes), BLOCK_BYTES - 1);
        assert!(!blocks.has_passed(0));
        assert_eq!(blocks.get(last - 1, 2), Some(&[7, 7][..]));
        assert!(blocks.has_passed(0) && blocks.get(last, 2).is_none());
    }
}
