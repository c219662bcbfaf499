//! The layers at hand, and looking boards up in them.

use std::{fmt, sync::Arc};

use super::{
    contents::file_name,
    index::has_matrix_row,
    layer::{Layer, Unchecked},
};
use crate::{
    control::Control,
    format::{FileError, NamedBytes},
    game::{ALL_SEEDS, Board, Ending, Lead, Position, Rules, Span},
};

/// A table file that can't be used. It displays as the path and what is wrong.
pub type TableError = FileError;

macro_rules! assets {
    ($rules:literal: $($seeds:literal)*) => {
        &[$(include_bytes!(concat!("../../assets/tables/", $rules, "-", $seeds, ".tb"))),*]
    };
}

static SMALLEST_ABAPA: &[&[u8]] = assets!("abapa": "00" "01" "02" "03" "04" "05" "06" "07" "08");
static LARGER_ABAPA: &[&[u8]] = assets!("abapa": "09" "10" "11" "12" "13");
static SMALLEST_AWARI: &[&[u8]] = assets!("awari": "00" "01" "02" "03" "04" "05" "06" "07" "08");

/// Exact values for every board up to some number of seeds. Clones share the data.
///
/// No value is given before its bytes have passed a checksum. That is checked on first use, and
/// takes microseconds, except in a file of format 1, which must then be read whole.
///
/// ```
/// use bonduc::{Rules, Tables};
///
/// let tables = Tables::built_in(Rules::Abapa);
/// assert_eq!(tables.max_seeds(), 13);
/// assert_eq!(tables.final_lead("1-0-0-0-0-1-0-0-0-0-0-0-23-23-S".parse()?), Some(2));
/// # Ok::<(), bonduc::PositionError>(())
/// ```
#[derive(Clone)]
pub struct Tables {
    pub(super) rules: Rules,
    /// By seeds, from none up.
    pub(super) layers: Vec<Arc<Layer>>,
    pub(super) unchecked: Unchecked,
    pub(super) gap: Option<Gap>,
}

/// A bad file just above the last layer.
#[derive(Clone)]
pub(super) struct Gap {
    pub error: TableError,
    /// How far the tables would reach if all their files were sound.
    pub promised_seeds: u8,
}

impl Tables {
    /// The tables that are part of the program.
    pub fn built_in(rules: Rules) -> Self {
        Self::smallest_and(rules, if rules == Rules::Abapa { LARGER_ABAPA } else { &[] })
    }

    /// Those of the built-in tables that have up to eight seeds.
    pub(crate) fn smallest(rules: Rules) -> Self {
        Self::smallest_and(rules, &[])
    }

    fn smallest_and(rules: Rules, larger: &[&'static [u8]]) -> Self {
        let smallest = match rules {
            Rules::Abapa => SMALLEST_ABAPA,
            Rules::Awari => SMALLEST_AWARI,
        };
        let layers = (0..).zip(smallest.iter().chain(larger)).map(|(seeds, &bytes)| {
            let name = format!("built-in {}", file_name(rules, seeds));
            let layer = Layer::new(NamedBytes::new(name, bytes), rules, seeds);
            Arc::new(layer.expect("the tests verify the built-in tables"))
        });
        Self { layers: layers.collect(), ..Self::empty(rules) }
    }

    /// Adds the next layer, that of [`max_seeds`](Self::max_seeds) plus one, from the bytes of its
    /// file. All of them are checked.
    pub fn add_layer(&mut self, bytes: Vec<u8>) -> Result<(), TableError> {
        // Past the last layer, that one is replaced.
        let seeds = (self.max_seeds() + 1).min(ALL_SEEDS);
        let file = NamedBytes::new(file_name(self.rules, seeds), bytes);
        let layer = Layer::new(file, self.rules, seeds)?;
        let _never_stopped = layer.check(&Control::new());
        layer.damage().cloned().map_or(Ok(()), Err)?;
        self.layers.truncate(seeds.into());
        self.gap = None;
        self.push(layer);
        Ok(())
    }

    /// The rules that the values hold for.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The most seeds that may be left in the pits for a board to be in the tables. It falls if a
    /// layer turns out to be damaged: see [`bad_file`](Self::bad_file).
    pub fn max_seeds(&self) -> u8 {
        let is_usable = |layer: &&Arc<Layer>| {
            layer.damage().is_none()
                && (self.unchecked == Unchecked::CheckNow || !layer.needs_whole_check())
        };
        self.layers.iter().take_while(is_usable).count().saturating_sub(1) as u8
    }

    /// The mover's final lead in seeds with best play, stores included and playing on past 25, if
    /// the tables hold the position and follow its rules. It takes no earlier board into account.
    /// Damaged bytes give `None`, never a wrong lead.
    pub fn final_lead(&self, position: Position) -> Option<i32> {
        let board = Some(position.board()).filter(|board| board.rules() == self.rules)?;
        Some((self.probe(board)? + Lead::in_stores(board)).0.into())
    }

    /// The mover's lead from the pits alone with best play, for a board with no history: exact
    /// right after a capture. The board must follow the tables' rules.
    #[inline]
    pub(crate) fn probe(&self, board: Board) -> Option<Lead> {
        debug_assert_eq!(board.rules(), self.rules);
        let layer = self.layers.get(usize::from(board.seeds()))?;
        if has_matrix_row(board.other()) {
            layer.lead(board, self.unchecked)
        } else {
            self.look_ahead(board)
        }
    }

    /// Starts to fetch what a probe of `board` will read.
    #[inline]
    pub(crate) fn prefetch(&self, board: Board) {
        let layer = self.layers.get(usize::from(board.seeds()));
        layer.filter(|_| has_matrix_row(board.other())).inspect(|layer| layer.prefetch(board));
    }

    /// The best of a board's moves by the tables, which must hold the board's layer.
    #[inline(never)]
    pub(crate) fn look_ahead(&self, board: Board) -> Option<Lead> {
        let mut best = None;
        for next in board.moves().map(|pit| board.play(pit)) {
            let reply = self.layer(next.seeds()).lead(next, self.unchecked)?;
            best = best.max(Some(Lead::of(next.captured_since(board)) - reply));
        }
        best.or_else(|| Some(Ending::NoMove.lead_from_pits(board)))
    }

    /// The span of a tangled board. A probe of it must have succeeded.
    pub(crate) fn tangle(&self, board: Board) -> Option<Span> {
        has_matrix_row(board.other()).then(|| self.layer(board.seeds()).tangle(board))?
    }

    /// No layers yet, for a build from nothing.
    pub(crate) fn empty(rules: Rules) -> Self {
        Self { rules, layers: Vec::new(), unchecked: Unchecked::CheckNow, gap: None }
    }

    /// The seeds of the first layer that is lacking.
    pub(crate) fn next_seeds(&self) -> u8 {
        self.layers.len() as u8
    }

    #[inline]
    pub(crate) fn layer(&self, seeds: u8) -> &Layer {
        &self.layers[usize::from(seeds)]
    }

    pub(crate) fn push(&mut self, layer: Layer) {
        assert_eq!(layer.layout().seeds(), self.next_seeds());
        self.layers.push(Arc::new(layer));
    }

    /// Records the bad file that keeps the tables from reaching `promised_seeds`.
    pub(crate) fn end_before(&mut self, error: TableError, promised_seeds: u8) {
        self.gap = Some(Gap { error, promised_seeds });
    }
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} tables to {} seeds", self.rules, self.max_seeds())
    }
}
