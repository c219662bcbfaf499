//! The layers at hand, and looking boards up in them.

use std::{
    fmt, fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use etcetera::BaseStrategy;

use super::{
    Lead, Span, TableError,
    index::has_line,
    layer::{FORMAT, Layer, file_name},
};
use crate::{
    game::{ALL_SEEDS, Board, Position, Rules},
    storage::{Fault, Stored},
};

macro_rules! assets {
    ($rules:literal: $($seeds:literal)*) => {
        &[$(include_bytes!(concat!("../../assets/tables/", $rules, "-", $seeds, ".tb"))),*]
    };
}

static BUILT_IN_ABAPA: &[&[u8]] =
    assets!("abapa": "00" "01" "02" "03" "04" "05" "06" "07" "08" "09" "10" "11" "12" "13");
static BUILT_IN_AWARI: &[&[u8]] = assets!("awari": "00" "01" "02" "03" "04" "05" "06" "07" "08");

/// Where tables are kept unless the user names another folder: `bonduc/tables` in the user's data
/// directory. `None` if the user has no home.
pub fn default_directory() -> Option<PathBuf> {
    let named = std::env::var_os("XDG_DATA_HOME").map(PathBuf::from);
    let usual = || Some(etcetera::choose_base_strategy().ok()?.data_dir());
    Some(named.filter(|path| path.is_absolute()).or_else(usual)?.join("bonduc").join("tables"))
}

/// Exact values for every board up to some number of seeds. Clones share the data.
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
    rules: Rules,
    /// By seeds, from none up.
    layers: Vec<Arc<Layer>>,
}

impl Tables {
    /// The tables that are part of the program.
    pub fn built_in(rules: Rules) -> Self {
        let files = match rules {
            Rules::Abapa => BUILT_IN_ABAPA,
            Rules::Awari => BUILT_IN_AWARI,
        };
        let layers = (0..).zip(files).map(|(seeds, bytes)| {
            let name = format!("built-in {}", file_name(rules, seeds));
            let file = Stored::built_in(&name, bytes, FORMAT);
            let layer = file.and_then(|file| Layer::new(file, rules, seeds));
            Arc::new(layer.expect("the tests verify the built-in tables"))
        });
        Self { rules, layers: layers.collect() }
    }

    /// The built-in tables and the larger ones in `directory`, with an error for each bad file.
    ///
    /// A layer needs all those below it, so the tables end before the first that is bad or
    /// missing. A missing folder is an error too, unless it is the default one.
    pub fn open(directory: &Path, rules: Rules) -> (Self, Vec<TableError>) {
        let mut tables = Self::built_in(rules);
        if let Err(error) = fs::read_dir(directory) {
            let is_unused_default = error.kind() == io::ErrorKind::NotFound
                && default_directory().as_deref() == Some(directory);
            let error = (!is_unused_default).then(|| TableError::new(directory, error));
            return (tables, error.into_iter().collect());
        }
        let path = |seeds| directory.join(file_name(rules, seeds));
        let first = tables.max_seeds() + 1;
        let last = (first..=ALL_SEEDS).rfind(|&seeds| path(seeds).symlink_metadata().is_ok());
        let mut errors = Vec::new();
        for seeds in first..=last.unwrap_or(0) {
            match Layer::open(directory, rules, seeds) {
                Ok(layer) if errors.is_empty() => tables.push(layer),
                Ok(_) => {}
                Err(_) if !path(seeds).exists() => {
                    let complaint = "missing, and the larger tables need it".to_owned();
                    errors.push(TableError::new(&path(seeds), Fault::Unsuitable(complaint)));
                }
                Err(error) => errors.push(error),
            }
        }
        (tables, errors)
    }

    /// The rules that the values hold for.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The most seeds that may be left in the pits for a board to be in the tables.
    pub fn max_seeds(&self) -> u8 {
        self.layers.len().saturating_sub(1) as u8
    }

    /// The mover's final lead in seeds with best play, stores included and playing on past 25, if
    /// the tables hold the position and follow its rules. It takes no earlier board into account.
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
        Some(if has_line(board.other()) { layer.lead(board) } else { self.look_ahead(board) })
    }

    /// Starts to fetch what a probe of `board` will read.
    #[inline]
    pub(crate) fn prefetch(&self, board: Board) {
        let layer = self.layers.get(usize::from(board.seeds()));
        layer.filter(|_| has_line(board.other())).inspect(|layer| layer.prefetch(board));
    }

    /// Reads every file through, and names those that fail their checksum.
    pub(crate) fn damaged_files(&self) -> Vec<TableError> {
        self.layers.iter().filter_map(|layer| layer.file().check().err()).collect()
    }

    /// The best of a board's moves by the tables, which must hold the board's layer.
    #[inline(never)]
    pub(super) fn look_ahead(&self, board: Board) -> Lead {
        let leads = board.moves().map(|pit| {
            let next = board.play(pit);
            Lead::of(next.captured_since(board)) - self.layer(next.seeds()).lead(next)
        });
        leads.max().unwrap_or_else(|| Lead::in_rows(board))
    }

    /// The span of a tangled board. The tables must hold its layer.
    pub(super) fn tangle(&self, board: Board) -> Option<Span> {
        let layer = self.layer(board.seeds());
        (layer.loop_boards() > 0 && has_line(board.other())).then(|| layer.tangle(board))?
    }

    /// No layers yet, for a build from nothing.
    pub(super) fn empty(rules: Rules) -> Self {
        Self { rules, layers: Vec::new() }
    }

    /// The seeds of the first layer that is lacking.
    pub(super) fn next_seeds(&self) -> u8 {
        self.layers.len() as u8
    }

    #[inline]
    pub(super) fn layer(&self, seeds: u8) -> &Layer {
        &self.layers[usize::from(seeds)]
    }

    pub(super) fn push(&mut self, layer: Layer) {
        assert_eq!(layer.layout().seeds(), self.next_seeds());
        self.layers.push(Arc::new(layer));
    }
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} tables to {} seeds", self.rules, self.max_seeds())
    }
}
