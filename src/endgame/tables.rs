//! The layers at hand: looking boards up in them, and doing without any that prove to be damaged.

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use super::{
    contents::{Form, file_name},
    index::has_matrix_row,
    layer::Layer,
};
use crate::{
    control::{Control, Stopped},
    format::{FileError, NamedBytes},
    game::{ALL_SEEDS, Board, Ending, Lead, Position, Rules, Span},
};

macro_rules! assets {
    ($rules:literal: $($seeds:literal)*) => {
        &[$(include_bytes!(concat!("../../assets/tables/", $rules, "-", $seeds, ".tb"))),*]
    };
}

static SMALLEST_ABAPA: &[&[u8]] = assets!("abapa": "00" "01" "02" "03" "04" "05" "06" "07" "08");
static LARGER_ABAPA: &[&[u8]] = assets!("abapa": "09" "10" "11" "12" "13");
static SMALLEST_AWARI: &[&[u8]] = assets!("awari": "00" "01" "02" "03" "04" "05" "06" "07" "08");

/// No game has a board of so many seeds, since a capture takes at least two. Their layer is not built.
pub(crate) const UNREACHED_SEEDS: u8 = ALL_SEEDS - 1;

/// Exact values for every board up to some number of seeds. Clones share the data.
///
/// No value is given before its bytes have passed a checksum, or from bytes that have changed since.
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
    /// By seeds, from none up. One that is skipped has the layer below in its place.
    layers: Vec<Arc<Layer>>,
    gap: Option<Gap>,
    listener: Option<Arc<Listener>>,
}

/// A bad file just above the last layer.
#[derive(Clone)]
struct Gap {
    error: FileError,
    /// How far the tables would reach if all their files were sound.
    promised_seeds: u8,
}

/// A callback that hears of each damaged layer once.
struct Listener {
    tell: Box<dyn Fn(&FileError) + Send + Sync>,
    /// A bit for each layer that it has been told of.
    told: AtomicU64,
}

/// How a board's value is taken from its layer.
trait Read: Fn(&Layer, Board) -> Option<Lead> {}
impl<F: Fn(&Layer, Board) -> Option<Lead>> Read for F {}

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
    pub fn add_layer(&mut self, bytes: Vec<u8>) -> Result<(), FileError> {
        // If all 48 seeds are covered already, the last layer is replaced.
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
    /// layer turns out to be damaged: see [`bad_file`](Self::bad_file). Tables to 48 seeds leave out
    /// 47, which no game reaches.
    pub fn max_seeds(&self) -> u8 {
        self.sound_layers().count().saturating_sub(1) as u8
    }

    /// The mover's final lead in seeds with best play, stores included and playing on past 25, if
    /// the tables hold the position and follow its rules. It takes no earlier board into account.
    /// A damaged or overwritten file may give `None`, but never a wrong lead.
    ///
    /// Above 24 seeds, each call asks the system whether the file has changed.
    /// [`final_leads`](Self::final_leads) asks once for all its positions.
    pub fn final_lead(&self, position: Position) -> Option<i32> {
        self.final_lead_by(position, Layer::confirmed_lead)
    }

    /// [`final_lead`](Self::final_lead) of many positions. If any of them needs a bad file, that is
    /// the error, so `None` always means a position beyond the tables or under other rules.
    pub fn final_leads(&self, positions: &[Position]) -> Result<Vec<Option<i32>>, FileError> {
        /// The reads that are under way at once.
        const BATCH: usize = 64;
        /// To confirm more leads one by one takes longer than a look at every file.
        const FEW: usize = 256;
        let layer = |position: &Position| self.layer_of(position.board().seeds());
        if positions.len() <= FEW && positions.iter().filter_map(layer).all(Layer::confirms_quickly)
        {
            for board in positions.iter().map(|position| position.board()) {
                self.layer_with_entry(board).inspect(|layer| layer.prefetch_confirmed(board));
            }
            let leads = positions.iter().map(|&position| self.final_lead(position)).collect();
            if self.bad_file().is_none() {
                return Ok(leads);
            }
        }
        let has_packed = self.layers.iter().any(|layer| layer.form() == Form::Packed);
        let mut leads = Vec::with_capacity(positions.len());
        for batch in positions.chunks(BATCH) {
            if has_packed {
                batch.iter().for_each(|position| self.prefetch_packed(position.board()));
            }
            leads.extend(batch.iter().map(|&position| self.final_lead_by(position, Layer::lead)));
        }
        self.ensure_sound_for(positions).map(|()| leads)
    }

    #[inline(always)]
    fn final_lead_by(&self, position: Position, read: impl Read) -> Option<i32> {
        let board = Some(position.board()).filter(|board| board.rules() == self.rules)?;
        Some((self.probe_by(board, read)? + Lead::in_stores(board)).0.into())
    }

    /// The mover's lead from the pits alone with best play, for a board with no history: exact
    /// right after a capture. The board must follow the tables' rules. Work that probes must run
    /// in [`with_sound_layers`](Self::with_sound_layers), or end in [`ensure_sound`](Self::ensure_sound).
    #[inline]
    pub(crate) fn probe(&self, board: Board) -> Option<Lead> {
        self.probe_by(board, Layer::lead)
    }

    #[inline(always)]
    fn probe_by(&self, board: Board, read: impl Read) -> Option<Lead> {
        debug_assert_eq!(board.rules(), self.rules);
        let layer = self.layer_of(board.seeds())?;
        if has_matrix_row(board.other()) {
            read(layer, board)
        } else {
            self.look_ahead_by(board, read)
        }
    }

    /// Starts to fetch what a probe of `board` will read.
    #[inline]
    pub(crate) fn prefetch(&self, board: Board) {
        self.layer_with_entry(board).inspect(|layer| layer.prefetch(board));
    }

    /// The same for a board of a packed layer, or for its moves if they answer for it. Plain layers
    /// are quicker without.
    fn prefetch_packed(&self, board: Board) {
        if self.layer_of(board.seeds()).is_some_and(|it| it.form() == Form::Packed) {
            if has_matrix_row(board.other()) {
                self.prefetch(board);
            } else {
                board.moves().for_each(|pit| self.prefetch(board.play(pit)));
            }
        }
    }

    /// The best of a board's moves by the tables, which must hold the board's layer.
    pub(crate) fn look_ahead(&self, board: Board) -> Option<Lead> {
        self.look_ahead_by(board, Layer::lead)
    }

    #[inline(never)]
    fn look_ahead_by(&self, board: Board, read: impl Read) -> Option<Lead> {
        self.prefetch_packed(board);
        let mut best = None;
        for next in board.moves().map(|pit| board.play(pit)) {
            let reply = read(self.layer(next.seeds()), next)?;
            best = best.max(Some(Lead::of(next.captured_since(board)) - reply));
        }
        best.or_else(|| Some(Ending::NoMove.lead_from_pits(board)))
    }

    /// The span of a tangled board. A probe of it must have succeeded.
    pub(crate) fn tangle(&self, board: Board) -> Option<Span> {
        has_matrix_row(board.other()).then(|| self.layer(board.seeds()).tangle(board))?
    }

    /// Whether boards of so many seeds are in the tables.
    pub(crate) fn hold(&self, seeds: u8) -> bool {
        seeds <= self.max_seeds() && self.layer_of(seeds).is_some()
    }

    #[inline]
    fn layer_of(&self, seeds: u8) -> Option<&Layer> {
        self.layers
            .get(usize::from(seeds))
            .map(|it| &**it)
            .filter(|it| it.layout().seeds() == seeds)
    }

    /// The layer of a board that has an entry of its own, and is not valued by its moves.
    #[inline]
    fn layer_with_entry(&self, board: Board) -> Option<&Layer> {
        self.layer_of(board.seeds()).filter(|_| has_matrix_row(board.other()))
    }

    /// No layers yet, for a build from nothing.
    pub(crate) fn empty(rules: Rules) -> Self {
        Self { rules, layers: Vec::new(), gap: None, listener: None }
    }

    /// The seeds of the next layer to be added.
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

    /// Goes on without the next layer, which no move may lead to.
    pub(crate) fn skip_layer(&mut self) {
        self.layers.extend(self.layers.last().cloned());
    }

    /// Records the bad file that keeps the tables from reaching `promised_seeds`.
    pub(crate) fn end_before(&mut self, error: FileError, promised_seeds: u8) {
        self.gap = Some(Gap { error, promised_seeds });
    }
}

/// Damage may come to light at any time: a block fails its checksum, or a file is written to.
impl Tables {
    /// The file that makes [`max_seeds`](Self::max_seeds) less than the folder promised, if any.
    /// Values are checked as they are used, so damage may come to light after opening.
    pub fn bad_file(&self) -> Option<&FileError> {
        let damage = self.layers.iter().find_map(|layer| layer.damage());
        damage.or(self.gap.as_ref().map(|gap| &gap.error))
    }

    /// The same, if boards of `seeds` seeds would be in the tables but for that file.
    pub(crate) fn bad_file_for(&self, seeds: u8) -> Option<&FileError> {
        self.bad_file().filter(|_| (self.max_seeds() + 1..=self.promised_seeds()).contains(&seeds))
    }

    /// Has `tell` hear of each layer that proves to be damaged, in these tables or in later clones,
    /// unless they have a listener already.
    pub(crate) fn listen(&mut self, tell: impl Fn(&FileError) + Send + Sync + 'static) {
        let listener = || Arc::new(Listener { tell: Box::new(tell), told: AtomicU64::new(0) });
        self.listener.get_or_insert_with(listener);
    }

    /// Runs `work` with the layers below any damaged one. If one of those proves to be damaged by
    /// the end, the answer may rest on wrong values, so the work is done again without that layer.
    pub(crate) fn with_sound_layers<T>(&self, mut work: impl FnMut(&Self) -> T) -> T {
        self.notice_changes();
        loop {
            let gap = |error| Gap { error, promised_seeds: self.promised_seeds() };
            let sound = Self {
                rules: self.rules,
                layers: self.sound_layers().cloned().collect(),
                gap: self.bad_file().cloned().map(gap),
                listener: self.listener.clone(),
            };
            let answer = work(&sound);
            if !sound.notice_changes() {
                return answer;
            }
        }
    }

    /// Fails if any file is bad, for work that must not go on with fewer layers. Call it before
    /// keeping what the tables have said.
    pub(crate) fn ensure_sound(&self) -> Result<(), FileError> {
        self.layers.iter().for_each(|layer| _ = layer.notice_change());
        self.bad_file().cloned().map_or(Ok(()), Err)
    }

    /// Looks at the files, and fails if any of `positions` needs a bad one.
    pub(crate) fn ensure_sound_for(&self, positions: &[Position]) -> Result<(), FileError> {
        self.notice_changes();
        let lost = || positions.iter().find_map(|it| self.bad_file_for(it.board().seeds()));
        self.bad_file().and_then(|_| lost()).cloned().map_or(Ok(()), Err)
    }

    /// Looks at the files, tells the listener of new damage, and says whether any layer has some.
    pub(crate) fn notice_changes(&self) -> bool {
        for layer in &self.layers {
            let seeds = layer.layout().seeds();
            if layer.notice_change()
                && let Some((listener, error)) = self.listener.as_ref().zip(layer.damage())
                && listener.told.fetch_or(1 << seeds, Relaxed) & 1 << seeds == 0
            {
                (listener.tell)(error);
            }
        }
        self.has_damaged_layer()
    }

    /// Whether a layer that opened is known to be damaged. It does not look at the files.
    pub(crate) fn has_damaged_layer(&self) -> bool {
        self.sound_layers().count() < self.layers.len()
    }

    /// Reads every file through, so that all damage comes to light.
    pub(crate) fn check_all(&self, control: &Control) -> Result<(), Stopped> {
        let parts = control.parts(self.layers.iter().map(|it| it.file().body().len() as u64));
        self.layers.iter().zip(&parts).try_for_each(|(layer, control)| layer.check(control))?;
        self.notice_changes();
        Ok(())
    }

    /// What to tell a user who has files of an earlier format.
    pub(crate) fn upgrade_advice(&self) -> Option<String> {
        let command = self.layers.iter().find_map(|layer| layer.upgrade_command())?;
        Some(format!(
            "tables of format 1 are read whole at each start; to spare that, run: {command}"
        ))
    }

    fn sound_layers(&self) -> impl Iterator<Item = &Arc<Layer>> {
        self.layers.iter().take_while(|layer| layer.damage().is_none())
    }

    fn promised_seeds(&self) -> u8 {
        self.gap.as_ref().map_or(self.next_seeds().saturating_sub(1), |gap| gap.promised_seeds)
    }
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} tables to {} seeds", self.rules, self.max_seeds())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_skipped_layer_gives_no_values_and_the_next_one_does() {
        let (all, mut tables) = (Tables::built_in(Rules::Abapa), Tables::smallest(Rules::Abapa));
        tables.skip_layer();
        tables.layers.push(all.layers[10].clone());
        let [nine, ten] = ["9-0-0-0-0-0-0-0-0-0-0-0-20-19-S", "9-1-0-0-0-0-0-0-0-0-0-0-19-19-S"]
            .map(|text| text.parse::<Position>().unwrap());
        assert_eq!((tables.max_seeds(), tables.hold(9), tables.hold(10)), (10, false, true));
        let leads = tables.final_leads(&[nine, ten]).unwrap();
        assert!(leads == [None, all.final_lead(ten)] && leads[1].is_some());
    }
}
