//! The engine: its options, and the files and memory that they give it.

use std::{
    hash::{BuildHasher, RandomState},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    vec,
};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{
    Host, OptionError, ProtocolOptions, Setting, TablePath, options::DEFAULT_HASH, skill::Strength,
};
use crate::{
    book::Book,
    endgame::Tables,
    eval::Network,
    format::FileError,
    game::{Game, Rules, ValuedMove},
    proof::Resources,
    search::{OutOfMemory, SearchOptions, TranspositionTable},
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
    host: Host,
    pub(super) options: SearchOptions,
    pub(super) tt: TranspositionTable,
    network: Arc<Network>,
    table_path: TablePath,
    /// For each rule set, opened when first needed.
    endgames: [Option<Tables>; Rules::ALL.len()],
    bad_tables: Arc<Mutex<BadTables>>,
    pub(super) book: OwnBook,
    pub(super) strength: Strength,
    pub(super) random: ChaCha8Rng,
    pub(crate) protocol: ProtocolOptions,
}

impl Engine {
    /// An engine with default options. It fails only if there is no memory for the default `Hash`.
    #[cfg(not(feature = "system"))]
    pub fn new() -> Result<Self, OptionError> {
        Self::on(Host::WITHOUT_FILES).map(Self::warmed_up)
    }

    /// An engine with no book, tables to only eight seeds, and no use of files. A program that has to
    /// be downloaded is megabytes smaller with it, and can fetch the rest later: see
    /// [`set_book`](Self::set_book) and [`Tables::add_layer`].
    pub fn light() -> Result<Self, OptionError> {
        Self::on(Host::LIGHT).map(Self::warmed_up)
    }

    pub(crate) fn on(host: Host) -> Result<Self, OptionError> {
        Ok(Self {
            host,
            options: SearchOptions::DEFAULT,
            tt: (host.transposition_table)(DEFAULT_HASH)?,
            network: Network::built_in(),
            table_path: TablePath::DataDirectory,
            endgames: Default::default(),
            bad_tables: Arc::default(),
            book: OwnBook { loaded: (host.built_in_book)(), ..OwnBook::default() },
            strength: Strength::DEFAULT,
            random: generator(0),
            protocol: ProtocolOptions::default(),
        })
    }

    /// Has the system hand over the transposition table's pages now, and not during a timed search.
    pub(crate) fn warmed_up(mut self) -> Self {
        self.tt.clear();
        self
    }

    /// A copy with one thread and an empty transposition table, for work that is shared out.
    pub(crate) fn fork(&self) -> Result<Self, OutOfMemory> {
        self.fork_with_hash(self.tt.megabytes())
    }

    /// The same with a table of another size, whose memory is taken only as it is used.
    pub(crate) fn fork_with_hash(&self, megabytes: usize) -> Result<Self, OutOfMemory> {
        Ok(Self {
            host: self.host,
            options: SearchOptions { threads: 1, ..self.options },
            tt: (self.host.transposition_table)(megabytes)?,
            network: Arc::clone(&self.network),
            table_path: self.table_path.clone(),
            endgames: self.endgames.clone(),
            bad_tables: Arc::clone(&self.bad_tables),
            book: self.book.clone(),
            strength: self.strength,
            random: self.random.clone(),
            protocol: self.protocol,
        })
    }

    /// Sets one of the protocol's options. After an error the option is as it was, except that a
    /// bad `BookFile` leaves no book, and a bad file in `TablePath` leaves the tables below it.
    /// `OwnBook` is off until it is set.
    ///
    /// `Rules` and `UCI_ShowWDL` bear only on [`serve`](crate::serve): a search follows the rules of its game.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        self.apply(Setting::parse(name, value)?)
    }

    /// Evaluates boards with `network`, as the option `EvalFile` does with a file.
    pub fn set_network(&mut self, network: Network) {
        self.use_network(Arc::new(network));
    }

    /// Plays from `book`, as the option `BookFile` does with a file.
    pub fn set_book(&mut self, book: Book) {
        (self.book.loaded, self.book.may_warn) = (Some(book), true);
    }

    /// Uses `tables` for games under their rules, until `TablePath` is set.
    pub fn set_tables(&mut self, mut tables: Tables) {
        let (rules, bad_tables) = (tables.rules(), Arc::clone(&self.bad_tables));
        tables.listen(move |error| BadTables::lock(&bad_tables).report(error));
        self.endgames[rules as usize] = Some(tables);
    }

    /// The tables that it uses for games under `rules`. They are opened when first needed.
    pub fn tables(&mut self, rules: Rules) -> Tables {
        self.tables_and_tt(rules).0.clone()
    }

    /// Both at once, as a search needs them.
    pub(super) fn tables_and_tt(&mut self, rules: Rules) -> (&Tables, &mut TranspositionTable) {
        if self.endgames[rules as usize].is_none() {
            self.open_tables(rules).for_each(|error| self.report(&error));
        }
        (self.endgames[rules as usize].as_ref().expect("they have been set"), &mut self.tt)
    }

    /// Says where the tables are, and leaves them to be opened when first needed.
    pub(crate) fn set_table_path(&mut self, path: TablePath) {
        (self.table_path, self.endgames) = (path, Default::default());
    }

    /// Has `listener` hear of each table file that can't be used, once, unless
    /// [`set_option`](Self::set_option) has returned its error. The engine goes on with the layers
    /// below that file, so its answers stay right.
    ///
    /// Without a listener these errors are kept for the next [`search`](Self::search), which gives
    /// each as an [`Event::BadTable`](crate::Event::BadTable).
    pub fn on_bad_table(&mut self, mut listener: impl FnMut(&FileError) + Send + 'static) {
        self.take_bad_tables().iter().for_each(&mut listener);
        BadTables::lock(&self.bad_tables).listener = Some(Box::new(listener));
    }

    /// The errors of table files that have not been reported yet.
    pub(crate) fn take_bad_tables(&mut self) -> Vec<FileError> {
        std::mem::take(&mut BadTables::lock(&self.bad_tables).waiting)
    }

    /// Whether the user has said where the tables are.
    pub(crate) const fn has_table_path(&self) -> bool {
        matches!(self.table_path, TablePath::Folders(_))
    }

    pub(crate) fn apply(&mut self, setting: Setting) -> Result<(), OptionError> {
        self.protocol.note(&setting);
        match setting {
            Setting::Hash(megabytes) => self.resize_tt(megabytes)?,
            Setting::Threads(threads) => self.options.threads = threads,
            Setting::MultiPv(lines) => self.options.multi_pv = lines,
            Setting::Ponder(ponder) => self.options.ponder = ponder,
            Setting::MoveOverhead(overhead) => self.options.move_overhead = overhead,
            Setting::TablePath(path) => {
                self.set_table_path(path);
                let mut errors = self.open_tables(self.protocol.rules);
                let first = errors.next().map(OptionError::in_file("TablePath"));
                errors.for_each(|further| self.report(&further));
                first.map_or(Ok(()), Err)?;
            }
            Setting::EvalFile(None) => self.use_network(Network::built_in()),
            Setting::EvalFile(Some(path)) => {
                let network = (self.host.read)(&path).and_then(Network::decode);
                self.set_network(network.map_err(OptionError::in_file("EvalFile"))?);
            }
            Setting::OwnBook(is_on) => self.book.is_on = is_on,
            Setting::BookFile(None) => {
                (self.book.loaded, self.book.may_warn) = ((self.host.built_in_book)(), false)
            }
            Setting::BookFile(Some(path)) => {
                self.book.loaded = None;
                let book = (self.host.read)(&path).and_then(Book::decode);
                self.set_book(book.map_err(OptionError::in_file("BookFile"))?);
            }
            Setting::BookVariety(points) => self.book.variety = points,
            Setting::SkillLevel(level) => self.strength.level = level,
            Setting::LimitStrength(is_limited) => self.strength.is_limited = is_limited,
            Setting::Elo(elo) => self.strength.elo = elo,
            Setting::Seed(seed) => self.random = generator(seed),
            #[cfg(feature = "tune")]
            Setting::Tunable(at, value) => crate::search::TUNABLES[at].set(value),
            Setting::Rules(_) | Setting::ShowWdl(_) => {}
        }
        Ok(())
    }

    pub(crate) const fn options(&self) -> SearchOptions {
        self.options
    }

    pub(crate) fn network(&self) -> Arc<Network> {
        Arc::clone(&self.network)
    }

    /// What the options `Hash` and `Threads` allow a prover.
    pub(crate) fn prover_resources(&self) -> Resources {
        Resources { megabytes: self.tt.megabytes(), threads: self.options.threads }
    }

    /// The book, if `OwnBook` is set.
    pub(crate) fn own_book(&self) -> Option<&Book> {
        self.book.in_use()
    }

    fn resize_tt(&mut self, megabytes: usize) -> Result<(), OutOfMemory> {
        if megabytes != self.tt.megabytes() {
            self.tt = (self.host.transposition_table)(megabytes)?;
            self.tt.clear();
        }
        Ok(())
    }

    fn use_network(&mut self, network: Arc<Network>) {
        self.network = network;
        // It holds the old network's scores.
        self.tt.clear();
    }

    /// Returns an error for each bad file.
    fn open_tables(&mut self, rules: Rules) -> vec::IntoIter<FileError> {
        let (tables, errors) = (self.host.open_tables)(&self.table_path, rules);
        self.set_tables(tables);
        errors.into_iter()
    }

    fn report(&self, bad_table: &FileError) {
        BadTables::lock(&self.bad_tables).report(bad_table);
    }

    /// Forgets earlier searches, so that the next gives what a new engine would.
    pub fn new_game(&mut self) {
        self.tt.clear();
    }
}

/// The book, as the options set it up.
#[derive(Clone, Default)]
pub(super) struct OwnBook {
    pub is_on: bool,
    /// In thousandths of a point.
    pub variety: u16,
    /// `None` after a bad file.
    loaded: Option<Book>,
    /// Whether to warn when a game follows other rules than the book. A user's book gets one
    /// warning. The built-in book gets none, since nobody chose it.
    may_warn: bool,
}

impl OwnBook {
    pub fn in_use(&self) -> Option<&Book> {
        self.loaded.as_ref().filter(|_| self.is_on)
    }

    /// The error to report, if this is the first game under rules that the book is not for.
    pub fn warning(&mut self, rules: Rules) -> Option<FileError> {
        let error = self.in_use()?.check_rules(rules).err()?;
        std::mem::take(&mut self.may_warn).then_some(error)
    }

    pub fn choose(&self, game: &Game, random: &mut impl Rng) -> Option<ValuedMove> {
        self.in_use()?.choose(game, self.variety.into(), random)
    }
}

type Listener = dyn FnMut(&FileError) + Send;

/// Where the errors of table files go: to the listener, or else into a queue for the next search.
#[derive(Default)]
struct BadTables {
    listener: Option<Box<Listener>>,
    waiting: Vec<FileError>,
}

impl BadTables {
    fn lock(shared: &Mutex<Self>) -> MutexGuard<'_, Self> {
        shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn report(&mut self, error: &FileError) {
        match &mut self.listener {
            Some(listener) => listener(error),
            None => self.waiting.push(error.clone()),
        }
    }
}

fn generator(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(if seed == 0 { any_seed() } else { seed })
}

/// Differs on each run. The time is mixed in for a browser, where `RandomState` is fixed.
pub(crate) fn any_seed() -> u64 {
    RandomState::new().hash_one(web_time::SystemTime::now())
}
