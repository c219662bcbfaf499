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
    stored::{Stored, Tee},
};
use crate::control::{Control, Stopped};

/// Small enough to check within a few microseconds, in the middle of a timed search. Large enough
/// that the marks of which blocks have passed stay in the processor's cache.
const BLOCK_BYTES: usize = 16 << 10;
const SUM_BYTES: usize = size_of::<u32>();
/// What a check of the whole file reads between two looks at its [`Control`].
const PIECE_BYTES: usize = 64 * BLOCK_BYTES;

/// The length of the body that holds `contents` bytes.
pub(crate) const fn body_bytes(contents: u64) -> u64 {
    contents + contents.div_ceil(BLOCK_BYTES as u64) * SUM_BYTES as u64
}

/// Writes a body for [`Blocks`] in one pass: the contents from `fill`, then their checksums. Only
/// those are held in memory.
pub(crate) fn write_blocks(
    body: &mut dyn Write,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let (mut block, mut filled, mut sums) = (Hasher::new(), 0, Vec::new());
    fill(&mut Tee(&mut *body, |mut bytes: &[u8]| {
        while let Some((end_of_block, rest)) = bytes.split_at_checked(BLOCK_BYTES - filled) {
            block.update(end_of_block);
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

/// A file's contents, and which of their blocks have passed a check. Threads share it.
#[derive(Debug)]
pub(crate) struct Blocks {
    file: Stored,
    contents: Bytes,
    /// By block. A mark tells of bytes that never change, so it needs no ordering.
    has_passed: Box<[AtomicBool]>,
    has_all_passed: AtomicBool,
}

impl Blocks {
    /// For a body from [`write_blocks`].
    pub fn new(file: Stored) -> Result<Self, FileErrorKind> {
        let body = file.body().len();
        let contents = body.saturating_sub(body.div_ceil(BLOCK_BYTES + SUM_BYTES) * SUM_BYTES);
        if body_bytes(contents as u64) != body as u64 {
            return Err(FileErrorKind::Damaged("its length does not fit its checksums"));
        }
        Ok(Self::with_contents(file, contents))
    }

    /// For a body that is all contents, with no checksum but the header's. It is read through.
    pub fn checked_whole(file: Stored) -> Result<Self, FileErrorKind> {
        file.compare(crc32fast::hash(file.body()))?;
        let contents = file.body().len();
        let blocks = Self::with_contents(file, contents);
        blocks.pass_all();
        Ok(blocks)
    }

    fn with_contents(file: Stored, bytes: usize) -> Self {
        Self {
            contents: file.body.slice(..bytes),
            has_passed: bytemuck::zeroed_slice_box(bytes.div_ceil(BLOCK_BYTES)),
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

    /// Whether the bytes at `at` and after it lie in one block, and that has passed.
    #[inline]
    pub fn has_pair_passed(&self, at: usize) -> bool {
        self.has_passed.get(at / BLOCK_BYTES).is_some_and(|mark| mark.load(Relaxed))
            && at % BLOCK_BYTES != BLOCK_BYTES - 1
    }

    /// Checks the blocks that hold these bytes of the contents, unless they have passed.
    pub fn check(&self, bytes: Range<usize>) -> Result<(), FileErrorKind> {
        let sums = self.file.body()[self.contents.len()..].as_chunks().0;
        let blocks = bytes.start / BLOCK_BYTES..bytes.end.div_ceil(BLOCK_BYTES);
        for (block, &sum) in sums.iter().enumerate().take(blocks.end).skip(blocks.start) {
            if !self.has_passed[block].load(Relaxed) {
                let rest = &self.contents[block * BLOCK_BYTES..];
                let bytes = &rest[..rest.len().min(BLOCK_BYTES)];
                if crc32fast::hash(bytes) != u32::from_le_bytes(sum) {
                    return Err(FileErrorKind::Damaged("a block fails its checksum"));
                }
                self.has_passed[block].store(true, Relaxed);
            }
        }
        Ok(())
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
    use crate::format::{Format, HEADER_BYTES, NamedBytes, write_sealed};

    const FORMAT: Format = Format { kind: *b"TEST", version: 1, name: "test" };

    fn file(contents: &[u8], bytes_per_write: usize) -> Vec<u8> {
        let mut file = io::Cursor::new(Vec::new());
        let fill =
            |to: &mut dyn Write| contents.chunks(bytes_per_write).try_for_each(|c| to.write_all(c));
        write_sealed(&mut file, FORMAT, |body| write_blocks(body, fill)).unwrap();
        file.into_inner()
    }

    fn open(file: Vec<u8>) -> Blocks {
        Blocks::new(Stored::new(NamedBytes::new("test", file), FORMAT).unwrap()).unwrap()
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
        assert!(!blocks.has_pair_passed(0));
        blocks.check(0..2).unwrap();
        assert!(blocks.has_pair_passed(last - 1) && !blocks.has_pair_passed(last));
        assert!(blocks.check(last..last + 2).is_err());
    }
}
