//! One open table file: the values of all boards with one number of seeds. No value leaves it
//! before its bytes have passed a checksum.

use std::sync::OnceLock;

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
pub(crate) trait Origin: Send + Sync {
    /// What has been done to the file since it was opened as `file`, if anything.
    fn change(&self, file: &Stored) -> Option<FileErrorKind>;

    /// Adds how to mend the file.
    fn advise(&self, error: FileError) -> FileError;

    /// The command that brings the file's folder up to the present format.
    fn upgrade_command(&self) -> &str;
}

pub(crate) struct Layer {
    blocks: Blocks,
    packing: Packing,
    layout: Layout,
    tangles_start: usize,
    origin: Option<Box<dyn Origin>>,
    damage: OnceLock<FileError>,
}

impl Layer {
    /// Checks that `file` holds the layer that it should. Its values are checked as they are used.
    pub fn new(file: NamedBytes, rules: Rules, seeds: u8) -> Result<Self, FileError> {
        let file = Stored::new(file, FORMAT)?;
        Self::from_stored(file.clone(), rules, seeds).map_err(|kind| file.error(kind))
    }

    fn from_stored(file: Stored, rules: Rules, seeds: u8) -> Result<Self, FileErrorKind> {
        // Format 1 has one checksum for the whole file, so it is read through here.
        let blocks =
            if file.version() < 2 { Blocks::checked_whole(file) } else { Blocks::new(file) }?;
        let (contents, tangles_start) = (blocks.unchecked(), tangles_start(rules, seeds));
        let tangle_bytes = (contents.len() as u64).checked_sub(tangles_start);
        blocks.check(0..contents.len().min(PREAMBLE_BYTES))?;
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
        if tangles_start < contents.len() {
            blocks.check(tangles_start..contents.len())?;
        }
        Ok(Self {
            blocks,
            packing: Packing::new(rules, seeds),
            layout: Layout::new(seeds),
            tangles_start,
            origin: None,
            damage: OnceLock::new(),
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
    /// its bytes fail their checksum.
    #[inline]
    pub(super) fn lead(&self, board: Board) -> Option<Lead> {
        let entries = Entries::new(self.blocks.unchecked(), self.packing);
        let (entry, seeds) = (self.layout.entry(board), self.layout.seeds());
        let at = entries.place(entry);
        // A checksum is no guard against a forged file, which must still give leads in range.
        (self.blocks.has_pair_passed(at) || self.check_pair(at))
            .then(|| Lead::from_halves_taken(entries.get(entry).min(2 * seeds), seeds))
    }

    #[cold]
    fn check_pair(&self, at: usize) -> bool {
        self.damage().is_none()
            && self.blocks.check(at..at + 2).map_err(|damage| self.record_damage(damage)).is_ok()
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

/// Finding damage.
impl Layer {
    /// Reads the file through, unless that has been done. [`damage`](Self::damage) has the result.
    pub fn check(&self, control: &Control) -> Result<(), Stopped> {
        if self.damage().is_none() {
            self.blocks.check_all(control)?.unwrap_or_else(|damage| self.record_damage(damage));
        }
        Ok(())
    }

    /// What has been found wrong so far.
    pub fn damage(&self) -> Option<&FileError> {
        self.damage.get()
    }

    /// Whether the layer is damaged, after a look at its file. Any write to that counts as damage,
    /// since blocks that have passed are not checked again.
    pub fn notice_change(&self) -> bool {
        if self.damage().is_none()
            && let Some(change) = self.origin.as_ref().and_then(|it| it.change(self.file()))
        {
            self.record_damage(change);
        }
        self.damage().is_some()
    }

    /// `None` unless it is from a file of an earlier format.
    pub(super) fn upgrade_command(&self) -> Option<&str> {
        let is_old = self.file().version() < FORMAT.version;
        self.origin.as_ref().filter(|_| is_old).map(|origin| origin.upgrade_command())
    }

    fn record_damage(&self, damage: FileErrorKind) {
        let error = self.file().error(damage);
        self.damage.get_or_init(|| self.origin.iter().fold(error, |error, on| on.advise(error)));
    }
}
