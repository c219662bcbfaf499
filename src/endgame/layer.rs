//! One open table file: the values of all boards with one number of seeds. No value leaves it
//! before its bytes have passed a checksum.

use std::{ops::Range, sync::OnceLock};

use super::{
    contents::{
        FORMAT, Fields, Form, PLAIN_FORMAT, PLAIN_SEEDS, PREAMBLE_BYTES, TANGLE_BYTES, Tangle,
        identity, tangles_start,
    },
    fingerprints::Fingerprints,
    index::Layout,
    packed::Packed,
};
use crate::{
    control::{Control, Stopped},
    format::{BAD_BLOCK, Blocks, Cut, FileError, FileErrorKind, NamedBytes, PAGE_BYTES, Stored},
    game::{Board, Lead, Rules, Span},
    prefetch::prefetch,
};

/// The file on disk that a layer's bytes are mapped from.
pub(crate) trait Origin: Send + Sync {
    /// What has been done to the file since it was opened as `blocks`, if anything.
    fn change(&self, blocks: &Blocks) -> Option<FileErrorKind>;

    /// Tells the system how some of the file's bytes will be read.
    fn expect(&self, reads: Reads, bytes: &[u8]);

    /// Adds how to mend the file.
    fn advise(&self, error: FileError) -> FileError;

    /// The command that brings the file's folder up to the present format.
    fn upgrade_command(&self) -> &str;
}

#[derive(Clone, Copy)]
pub(crate) enum Reads {
    /// A page here and there, so reading ahead would only crowd the cache.
    Scattered,
    InBulk,
    /// Start to read them now, and don't wait.
    Soon,
}

pub(crate) enum Entries {
    Plain(Fields),
    Packed(Box<Packed>),
}

pub(crate) struct Layer {
    blocks: Blocks,
    entries: Entries,
    layout: Layout,
    tangles: Range<usize>,
    origin: Option<Box<dyn Origin>>,
    fingerprints: Fingerprints,
    damage: OnceLock<FileError>,
}

impl Layer {
    /// Checks that `file` holds the layer that it should. Its values are checked as they are used.
    pub fn new(file: NamedBytes, rules: Rules, seeds: u8) -> Result<Self, FileError> {
        let file = Stored::new(file, FORMAT)?;
        Self::from_stored(file.clone(), rules, seeds).map_err(|kind| file.error(kind))
    }

    fn from_stored(file: Stored, rules: Rules, seeds: u8) -> Result<Self, FileErrorKind> {
        const BAD_LENGTH: FileErrorKind =
            FileErrorKind::Damaged("its length does not fit its seeds");
        let is_packed = file.version() > PLAIN_FORMAT.version;
        let blocks = match file.version() {
            // It has one checksum for the whole file, so it is read through here.
            ..=1 => Blocks::checked_whole(file),
            _ => Blocks::new(file, if is_packed { Cut::PAGES } else { Cut::LARGE }),
        }?;
        let (length, plain_end) = (blocks.unchecked().len(), tangles_start(rules, seeds));
        blocks.check(0..PREAMBLE_BYTES)?;
        if !blocks.unchecked().starts_with(&identity(rules, seeds)) {
            // No other layer has just this length.
            return Err(match plain_end == length as u64 {
                true => FileErrorKind::Damaged("it misstates its rules or seeds"),
                _ => FileErrorKind::Unsuitable(format!("not the {rules} table for {seeds} seeds")),
            });
        }
        let (layout, fields) = (Layout::new(seeds), Fields::new(rules, seeds));
        let (tangles, entries) = if is_packed {
            blocks.check(length - 1..length)?;
            let packed = Packed::new(&blocks, &layout, fields).ok_or(BAD_LENGTH)?;
            (packed.tangles.clone(), Entries::Packed(packed.into()))
        } else {
            (usize::try_from(plain_end).unwrap_or(usize::MAX)..length, Entries::Plain(fields))
        };
        if tangles.start > tangles.end || tangles.len() % TANGLE_BYTES != 0 {
            return Err(BAD_LENGTH);
        }
        if !tangles.is_empty() {
            blocks.check(tangles.clone())?;
        }
        let (origin, fingerprints, damage) = Default::default();
        Ok(Self { blocks, entries, layout, tangles, origin, fingerprints, damage })
    }

    pub fn mapped_from(self, origin: impl Origin + 'static) -> Self {
        if let Entries::Packed(packed) = &self.entries {
            origin.expect(Reads::Scattered, &self.blocks.unchecked()[packed.pages.clone()]);
        }
        Self { origin: Some(Box::new(origin)), ..self }
    }

    pub fn file(&self) -> &Stored {
        self.blocks.file()
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline]
    pub fn form(&self) -> Form {
        if matches!(self.entries, Entries::Plain(_)) { Form::Plain } else { Form::Packed }
    }

    /// The value of a board of this layer, whose opponent's row must have a matrix row. `None` if
    /// its bytes fail their checksum.
    #[inline]
    pub(super) fn lead(&self, board: Board) -> Option<Lead> {
        let seeds = self.layout.seeds();
        let halves = match &self.entries {
            Entries::Plain(fields) => {
                let entry = self.layout.entry(board);
                // A checksum is no guard against a forged file, which must still give leads in range.
                let pair = self.blocks.get(fields.place(entry), 2);
                pair.map(|pair| fields.get(entry, pair).min(2 * seeds))
            }
            Entries::Packed(packed) => packed.get(&self.blocks, &self.layout, board),
        };
        Some(Lead::from_halves_taken(self.found(halves)?, seeds))
    }

    /// Passes on what was read from the entries. If that is nothing, the file is damaged.
    #[inline(always)]
    pub fn found<T>(&self, read: Option<T>) -> Option<T> {
        if read.is_none() {
            self.record_damage(BAD_BLOCK);
        }
        read
    }

    /// A packed layer may be far larger than memory. So a page that has not been used yet is asked
    /// of the disk, and many such reads can be under way.
    #[inline]
    pub fn prefetch(&self, board: Board) {
        let (contents, entry) = (self.blocks.unchecked(), self.layout.entry(board));
        match &self.entries {
            Entries::Plain(fields) => prefetch(&contents[fields.place(entry)]),
            Entries::Packed(packed) => {
                if let Some(page) = packed.prefetch(&self.blocks, entry, board)
                    && let Some(bytes) = contents.chunks(PAGE_BYTES).nth(page)
                    && !self.blocks.has_passed(page * PAGE_BYTES)
                {
                    self.origin.iter().for_each(|origin| origin.expect(Reads::Soon, bytes));
                }
            }
        }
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
        self.blocks.unchecked()[self.tangles.clone()].as_chunks().0
    }
}

/// Reading in bulk. Each of these panics unless the whole file has passed [`check`](Self::check).
impl Layer {
    #[inline]
    pub fn entries(&self) -> (&Blocks, &Entries) {
        assert!(self.blocks.has_all_passed(), "a layer is checked before it is read in bulk");
        (&self.blocks, &self.entries)
    }

    pub fn contents(&self) -> &[u8] {
        self.entries().0.unchecked()
    }

    pub fn loop_boards(&self) -> u64 {
        u64::from_le_bytes(self.contents().as_chunks().0[1])
    }

    pub fn tangles(&self) -> Vec<Tangle> {
        self.tangle_records().iter().copied().map(Tangle::decode).collect()
    }
}

/// Finding damage.
impl Layer {
    /// Reads the file through, unless that has been done. [`damage`](Self::damage) has the result.
    pub fn check(&self, control: &Control) -> Result<(), Stopped> {
        if self.damage().is_none() {
            self.origin.iter().for_each(|origin| origin.expect(Reads::InBulk, self.file().body()));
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
            && let Some(change) = self.origin.as_ref().and_then(|it| it.change(&self.blocks))
        {
            self.record_damage(change);
        }
        self.damage().is_some()
    }

    /// [`lead`](Self::lead), unless the file has been written to.
    #[inline]
    pub(super) fn confirmed_lead(&self, board: Board) -> Option<Lead> {
        let by_fingerprints = || {
            let (fields, seeds) = (self.fingerprinted()?, self.layout.seeds());
            let entry = self.layout.entry(board);
            let at = fields.place(entry);
            let is_sound = || self.blocks.get(at, 2).is_some() && !self.notice_change();
            let pair = self.fingerprints.pair(self.blocks.unchecked(), at, is_sound)?;
            Some(Lead::from_halves_taken(fields.get(entry, &pair).min(2 * seeds), seeds))
        };
        by_fingerprints().or_else(|| self.lead(board).filter(|_| !self.notice_change()))
    }

    /// Starts to fetch the bytes and the fingerprint that it will compare.
    #[inline]
    pub(super) fn prefetch_confirmed(&self, board: Board) {
        if let Some(fields) = self.fingerprinted() {
            let at = fields.place(self.layout.entry(board));
            prefetch(&self.blocks.unchecked()[at]);
            self.fingerprints.prefetch(at);
        }
    }

    /// Whether [`confirmed_lead`](Self::confirmed_lead) seldom asks the system.
    pub(super) fn confirms_quickly(&self) -> bool {
        self.origin.is_none() || self.fingerprinted().is_some()
    }

    /// The fields of a layer that keeps fingerprints. A large one's would take too much memory.
    #[inline]
    fn fingerprinted(&self) -> Option<Fields> {
        let Entries::Plain(fields) = self.entries else { return None };
        let is_small = self.layout.seeds() <= PLAIN_SEEDS;
        (is_small && self.origin.is_some() && self.damage().is_none()).then_some(fields)
    }

    /// `None` unless it is from a file of format 1.
    pub(super) fn upgrade_command(&self) -> Option<&str> {
        let is_old = self.file().version() < PLAIN_FORMAT.version;
        self.origin.as_ref().filter(|_| is_old).map(|origin| origin.upgrade_command())
    }

    #[cold]
    fn record_damage(&self, damage: FileErrorKind) {
        let error = self.file().error(damage);
        self.damage.get_or_init(|| self.origin.iter().fold(error, |error, on| on.advise(error)));
    }
}
