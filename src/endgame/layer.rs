//! One open table file: the values of all boards with one number of seeds. No value leaves it
//! before its bytes have passed a checksum.

use std::{
    panic::RefUnwindSafe,
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use super::{
    contents::{
        Entries, FORMAT, PREAMBLE_BYTES, Packing, TANGLE_BYTES, Tangle, identity, tangles_start,
    },
    index::Layout,
};
use crate::{
    control::{Control, Stopped},
    format::{Blocks, FileError, FileErrorKind, NamedBytes, Stored},
    game::{Board, Lead, Rules, Span},
};

/// The file on disk that a layer's bytes are mapped from.
pub(crate) trait Origin: Send + Sync + RefUnwindSafe {
    /// What has been done to the file since it was opened, if anything.
    fn change(&self) -> Option<FileErrorKind>;

    /// Adds how to mend the file.
    fn advise(&self, error: FileError) -> FileError;

    /// The command that brings the file's folder up to the present format.
    fn upgrade_command(&self) -> String;
}

/// What a look-up does in a file of format 1 that has not passed yet. Its one checksum takes a read
/// of the whole file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unchecked {
    CheckNow,
    Skip,
}

pub(crate) struct Layer {
    blocks: Blocks,
    packing: Packing,
    layout: Layout,
    tangles_start: usize,
    origin: Option<Box<dyn Origin>>,
    damage: OnceLock<FileError>,
    is_damage_reported: AtomicBool,
    is_check_begun: AtomicBool,
}

impl Layer {
    /// Checks that `file` holds the layer that it should, without reading its values.
    pub fn new(file: NamedBytes, rules: Rules, seeds: u8) -> Result<Self, FileError> {
        let file = Stored::new(file, FORMAT)?;
        Self::from_stored(file.clone(), rules, seeds).map_err(|kind| file.error(kind))
    }

    fn from_stored(file: Stored, rules: Rules, seeds: u8) -> Result<Self, FileErrorKind> {
        let blocks =
            if file.version() < 2 { Blocks::without_sums(file) } else { Blocks::new(file)? };
        let (contents, tangles_start) = (blocks.unchecked(), tangles_start(rules, seeds));
        let tangle_bytes = (contents.len() as u64).checked_sub(tangles_start);
        if blocks.has_sums() {
            blocks.check(0..contents.len().min(PREAMBLE_BYTES))?;
        }
        if !contents.starts_with(&identity(rules, seeds)) {
            // No other layer has just this length.
            return Err(match tangle_bytes {
                Some(0) => FileErrorKind::Damaged("it misstates its rules or seeds"),
                _ => FileErrorKind::Unsuitable(format!("not the {rules} table for {seeds} seeds")),
            });
        }
        if tangle_bytes.is_none_or(|bytes| bytes % TANGLE_BYTES as u64 != 0) {
            return Err(FileErrorKind::Damaged("its length does not fit its seeds"));
        }
        let tangles_start = tangles_start as usize;
        if blocks.has_sums() && tangles_start < contents.len() {
            blocks.check(tangles_start..contents.len())?;
        }
        Ok(Self {
            blocks,
            packing: Packing::new(rules, seeds),
            layout: Layout::new(seeds),
            tangles_start,
            origin: None,
            damage: OnceLock::new(),
            is_damage_reported: AtomicBool::new(false),
            is_check_begun: AtomicBool::new(false),
        })
    }

    pub fn mapped_from(self, origin: impl Origin + 'static) -> Self {
        Self { origin: Some(Box::new(origin)), ..self }
    }

    pub fn file(&self) -> &Stored {
        self.blocks.file()
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The value of a board of this layer, whose opponent's row must have a matrix row. `None` if
    /// its bytes have not passed.
    #[inline]
    pub(super) fn lead(&self, board: Board, unchecked: Unchecked) -> Option<Lead> {
        let entries = Entries::new(self.blocks.unchecked(), self.packing);
        let (entry, seeds) = (self.layout.entry(board), self.layout.seeds());
        let at = entries.place(entry);
        // A checksum is no guard against a forged file, which must still give leads in range.
        (self.blocks.has_pair_passed(at) || self.check_pair(at, unchecked))
            .then(|| Lead::from_halves_taken(entries.get(entry).min(2 * seeds), seeds))
    }

    #[cold]
    fn check_pair(&self, at: usize, unchecked: Unchecked) -> bool {
        if self.damage().is_some() {
            false
        } else if self.blocks.has_sums() {
            self.blocks.check(at..at + 2).map_err(|damage| self.condemn(damage)).is_ok()
        } else {
            if unchecked == Unchecked::CheckNow {
                let _never_stopped = self.check(&Control::new());
            }
            self.blocks.has_all_passed()
        }
    }

    #[inline]
    pub fn prefetch(&self, board: Board) {
        Entries::new(self.blocks.unchecked(), self.packing).prefetch(self.layout.entry(board));
    }

    /// The span of a board of this layer, if it is tangled. The board's value must have been found.
    pub fn tangle(&self, board: Board) -> Option<Span> {
        let records = Some(self.tangle_records()).filter(|records| !records.is_empty())?;
        let entry = self.layout.entry(board);
        let at = records.binary_search_by_key(&entry, |&bytes| Tangle::decode(bytes).entry).ok()?;
        let (span, any) = (Tangle::decode(records[at]).span, Span::any(self.layout.seeds()));
        let [low, high] = [span.low, span.high].map(|end| end.clamp(any.low, any.high));
        Some(Span { low, high })
    }

    pub fn has_tangles(&self) -> bool {
        !self.tangle_records().is_empty()
    }

    fn tangle_records(&self) -> &[[u8; TANGLE_BYTES]] {
        self.blocks.unchecked()[self.tangles_start..].as_chunks().0
    }
}

/// Reading in bulk. Each of these panics unless the whole file has passed [`check`](Self::check).
impl Layer {
    #[inline]
    pub fn contents(&self) -> &[u8] {
        assert!(self.blocks.has_all_passed(), "a layer is checked before it is read in bulk");
        self.blocks.unchecked()
    }

    #[inline]
    pub fn entries(&self) -> Entries<'_> {
        Entries::new(self.contents(), self.packing)
    }

    pub fn loop_boards(&self) -> u64 {
        u64::from_le_bytes(self.contents().as_chunks().0[1])
    }
}

/// Finding damage, and telling of it.
impl Layer {
    /// Reads the file through, unless that has been done. [`damage`](Self::damage) has the result.
    pub fn check(&self, control: &Control) -> Result<(), Stopped> {
        if self.damage().is_none() {
            self.blocks.check_all(control)?.unwrap_or_else(|damage| self.condemn(damage));
        }
        Ok(())
    }

    /// What has been found wrong so far.
    pub fn damage(&self) -> Option<&FileError> {
        self.damage.get()
    }

    /// Whether the file is of format 1.
    pub fn is_old(&self) -> bool {
        !self.blocks.has_sums()
    }

    /// Whether no value can be had before the whole file is read.
    pub(super) fn needs_whole_check(&self) -> bool {
        self.is_old() && !self.blocks.has_all_passed() && self.damage().is_none()
    }

    /// True for the first caller, if the layer needs such a check.
    pub(super) fn claim_whole_check(&self) -> bool {
        self.needs_whole_check() && !self.is_check_begun.swap(true, Relaxed)
    }

    /// The damage, for the first caller after it was found.
    pub(super) fn new_damage(&self) -> Option<&FileError> {
        self.damage().filter(|_| !self.is_damage_reported.swap(true, Relaxed))
    }

    /// Whether the file has been changed in place. That counts as damage, since blocks that have
    /// passed are not checked again.
    pub fn notice_change(&self) -> bool {
        let change = self.origin.as_ref().and_then(|origin| origin.change());
        change.map(|kind| self.condemn(kind)).is_some()
    }

    pub(super) fn upgrade_command(&self) -> Option<String> {
        self.origin.as_ref().filter(|_| self.is_old()).map(|origin| origin.upgrade_command())
    }

    fn condemn(&self, damage: FileErrorKind) {
        let error = self.file().error(damage);
        self.damage.get_or_init(|| self.origin.iter().fold(error, |error, on| on.advise(error)));
    }
}
