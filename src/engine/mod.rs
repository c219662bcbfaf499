//! The facade that the protocol, the commands and library users all drive.

mod bench;
mod opening;
mod options;
mod skill;

use std::{path::Path, sync::Arc};

pub(crate) use bench::{BENCH_DEPTH, bench};
use opening::OwnBook;
pub use options::OptionError;
pub(crate) use options::{Setting, TablePath, options};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
pub(crate) use skill::SkillLevel;

use crate::{
    book::BookError,
    endgame::{TableError, Tables, default_directory},
    eval::{Network, Parameters},
    game::{Game, Move, ROW_PITS, Rules},
    search::{Control, Info, Limits, OutOfMemory, Search, Table, Tuning},
};

/// The engine: its options, and what it remembers from one search to the next.
///
/// ```
/// use bonduc::{Control, Engine, Game, Limits, Position, Rules};
///
/// let mut engine = Engine::new()?;
/// engine.set_option("MultiPV", "2")?;
/// let game = Game::new(Position::start(Rules::Abapa));
/// let analysis = engine.search(&game, &Limits::depth(8), &Control::new(), |_| {});
/// assert_eq!(analysis.lines.len(), 2);
/// assert!(analysis.best_move().is_some());
/// # Ok::<(), bonduc::OptionError>(())
/// ```
pub struct Engine {
    tuning: Tuning,
    table: Table,
    network: Arc<Network>,
    table_path: TablePath,
    /// Opened when first needed, by when the path and the rules are known.
    endgames: Option<Tables>,
    book: OwnBook,
    skill: SkillLevel,
    random: ChaCha8Rng,
}

/// Something that happens during a search.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A line has been searched more deeply. The last ones are also the search's result.
    Line(&'a Info),
    /// A table file can't be used, and the search goes on without it. Each is reported once.
    BadTable(&'a TableError),
    /// The `BookFile` is for other rules, and the search goes on without it. It is reported once.
    BadBook(&'a BookError),
}

/// The result of a search.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The best lines, best first: as many as `MultiPV` asks for, and none if the game is over.
    pub lines: Vec<Info>,
}

impl Analysis {
    /// The move to play.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.line.first().copied()
    }

    /// The answer that the engine expects to it.
    pub fn expected_reply(&self) -> Option<Move> {
        self.lines.first()?.line.get(1).copied()
    }
}

impl Engine {
    /// An engine with default options. It fails only if there is no memory for the default `Hash`.
    pub fn new() -> Result<Self, OptionError> {
        let mut table = Table::new(options::DEFAULT_HASH)?;
        table.clear();
        Ok(Self {
            tuning: Tuning::DEFAULT,
            table,
            network: Network::built_in(),
            table_path: TablePath::DataDirectory,
            endgames: None,
            book: OwnBook::new(),
            skill: SkillLevel::FULL,
            random: generator(0),
        })
    }

    /// Sets one of the protocol's options. After an error the option is as it was, except that a
    /// bad `BookFile` leaves no book. `OwnBook` is off until it is set.
    ///
    /// `Rules` and `UCI_ShowWDL` bear only on the protocol: a search follows the rules of its game.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        self.apply(Setting::parse(name, value)?)
    }

    pub(crate) fn apply(&mut self, setting: Setting) -> Result<(), OptionError> {
        match setting {
            Setting::Hash(megabytes) => self.resize_table(megabytes)?,
            Setting::Threads(threads) => self.tuning.threads = threads,
            Setting::MultiPv(lines) => self.tuning.lines = lines,
            Setting::Ponder(ponder) => self.tuning.ponder = ponder,
            Setting::MoveOverhead(overhead) => self.tuning.move_overhead = overhead,
            Setting::TablePath(path) => (self.table_path, self.endgames) = (path, None),
            Setting::EvalFile(path) => self.load_network(path.as_deref())?,
            Setting::OwnBook(is_on) => self.book.is_on = is_on,
            Setting::BookFile(path) => {
                self.book.open(path.as_deref()).map_err(OptionError::in_file("BookFile"))?;
            }
            Setting::BookVariety(points) => self.book.variety = points,
            Setting::SkillLevel(level) => self.skill = level,
            Setting::Seed(seed) => self.random = generator(seed),
            Setting::Rules(_) | Setting::ShowWdl(_) => {}
        }
        Ok(())
    }

    fn resize_table(&mut self, megabytes: usize) -> Result<(), OutOfMemory> {
        if megabytes != self.table.megabytes() {
            self.table = Table::new(megabytes)?;
            self.table.clear();
        }
        Ok(())
    }

    fn load_network(&mut self, path: Option<&Path>) -> Result<(), OptionError> {
        self.network = match path {
            Some(path) => Arc::new(Network::new(
                &Parameters::read(path).map_err(OptionError::in_file("EvalFile"))?,
            )),
            None => Network::built_in(),
        };
        // It holds the old network's scores.
        self.table.clear();
        Ok(())
    }

    /// Sets `TablePath` to where `tables` were opened from, without opening them again.
    pub(crate) fn use_tables(&mut self, path: TablePath, tables: &Tables) {
        (self.table_path, self.endgames) = (path, Some(tables.clone()));
    }

    /// The tables for `rules`, opened now if they aren't yet.
    pub(crate) fn open_tables(
        &mut self,
        rules: Rules,
        on_error: impl FnMut(&TableError),
    ) -> Tables {
        if let Some(tables) = self.endgames.as_ref().filter(|tables| tables.rules() == rules) {
            return tables.clone();
        }
        let folder = match &self.table_path {
            TablePath::DataDirectory => default_directory(),
            TablePath::Nowhere => None,
            TablePath::Folder(folder) => Some(folder.clone()),
        };
        let built_in = || (Tables::built_in(rules), Vec::new());
        let (tables, errors) = folder.map_or_else(built_in, |folder| Tables::open(&folder, rules));
        errors.iter().for_each(on_error);
        self.endgames.insert(tables).clone()
    }

    /// Forgets earlier searches, so that the next gives what a new engine would.
    pub fn new_game(&mut self) {
        self.table.clear();
    }

    /// Searches the game's last position on this thread and `Threads - 1` more, until a limit is
    /// reached or `control` is stopped. With one thread, no time limit and no random
    /// choice (see the `Seed` option), it is deterministic.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        mut on_event: impl FnMut(Event<'_>),
    ) -> Analysis {
        let lines = match self.book_move(game, limits, &mut on_event) {
            Some(info) => vec![info],
            None => self.think(game, limits, control, &mut on_event),
        };
        lines.iter().for_each(|info| on_event(Event::Line(info)));
        control.wait_for_release(limits);
        Analysis { lines }
    }

    fn book_move(
        &mut self,
        game: &Game,
        limits: &Limits,
        on_event: &mut dyn FnMut(Event<'_>),
    ) -> Option<Info> {
        if let Some(error) = self.book.complaint(game.position().rules()) {
            on_event(Event::BadBook(&error));
        }
        let is_analysis =
            limits.infinite || !limits.search_moves.is_empty() || self.tuning.lines > 1;
        let is_wanted = !is_analysis && self.skill == SkillLevel::FULL;
        is_wanted.then(|| self.book.choose(game, &mut self.random))?
    }

    fn think(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        on_event: &mut dyn FnMut(Event<'_>),
    ) -> Vec<Info> {
        let endgames =
            &self.open_tables(game.position().rules(), |error| on_event(Event::BadTable(error)));
        let (tuning, network) = (&self.tuning, &*self.network);
        let search = Search { game, limits, tuning, control, network, endgames };
        let Some(handicap) = self.skill.handicap() else {
            return search.run(&mut self.table, Some(&mut |info| on_event(Event::Line(info))));
        };
        let (limits, all) = (&handicap.limit(limits), Tuning { lines: ROW_PITS, ..*tuning });
        let mut lines = Search { limits, tuning: &all, ..search }.run(&mut self.table, None);
        handicap.choose(&mut lines, &mut self.random);
        lines.truncate(tuning.lines);
        lines
    }
}

fn generator(seed: u64) -> ChaCha8Rng {
    if seed == 0 { ChaCha8Rng::from_os_rng() } else { ChaCha8Rng::seed_from_u64(seed) }
}
