//! The engine: it holds the options, and chooses between the book, the tables and a search.

use std::{
    hash::{BuildHasher, RandomState},
    path::Path,
    sync::Arc,
};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use web_time::Instant;

use super::{
    Host, OptionError, ProtocolOptions, Setting, SkillLevel, TablePath,
    confirm::Confirmer,
    opening::OwnBook,
    options::DEFAULT_HASH,
    skill::{Handicap, Strength},
};
use crate::{
    book::{Book, BookError},
    control::Control,
    endgame::{Root, TableError, Tables},
    eval::Network,
    game::{Game, Move, ROW_PITS, Rules},
    proof::{Prover, Resources},
    search::{Info, LeadEffort, Limits, OutOfMemory, Search, SearchOptions, TranspositionTable},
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
    host: &'static dyn Host,
    options: SearchOptions,
    tt: TranspositionTable,
    network: Arc<Network>,
    table_path: TablePath,
    /// For each rule set, opened when first needed.
    endgames: [Option<Tables>; Rules::ALL.len()],
    book: OwnBook,
    strength: Strength,
    random: ChaCha8Rng,
    pub(crate) protocol: ProtocolOptions,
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
    pub(crate) fn on(host: &'static dyn Host) -> Result<Self, OptionError> {
        let mut tt = host.transposition_table(DEFAULT_HASH)?;
        tt.clear();
        Ok(Self {
            host,
            options: SearchOptions::DEFAULT,
            tt,
            network: Network::built_in(),
            table_path: TablePath::DataDirectory,
            endgames: Default::default(),
            book: OwnBook::new(host.built_in_book()),
            strength: Strength::DEFAULT,
            random: generator(0),
            protocol: ProtocolOptions::default(),
        })
    }

    /// An engine that knows what this one does, for one thread of work that is shared out.
    pub(crate) fn fork(&self) -> Result<Self, OutOfMemory> {
        Ok(Self {
            host: self.host,
            options: SearchOptions { threads: 1, ..self.options },
            tt: self.host.transposition_table(self.tt.megabytes())?,
            network: Arc::clone(&self.network),
            table_path: self.table_path.clone(),
            endgames: self.endgames.clone(),
            book: self.book.clone(),
            strength: self.strength,
            random: self.random.clone(),
            protocol: self.protocol,
        })
    }

    /// Sets one of the protocol's options. After an error the option is as it was, except that a
    /// bad `BookFile` leaves no book. `OwnBook` is off until it is set.
    ///
    /// `Rules` and `UCI_ShowWDL` bear only on [`serve`](crate::serve): a search follows the rules of its game.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        self.apply(Setting::parse(name, value)?)
    }

    /// Judges boards with `network`, as the option `EvalFile` does with a file.
    pub fn set_network(&mut self, network: Network) {
        self.use_network(Arc::new(network));
    }

    /// Takes `book` for its own, as the option `BookFile` does with a file.
    pub fn set_book(&mut self, book: Book) {
        self.book.set(Some(book));
    }

    /// Uses `tables` for games under their rules, until `TablePath` is set.
    pub fn set_tables(&mut self, tables: Tables) {
        let rules = tables.rules();
        self.endgames[rules as usize] = Some(tables);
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
                (self.table_path, self.endgames) = (path, Default::default())
            }
            Setting::EvalFile(None) => self.use_network(Network::built_in()),
            Setting::EvalFile(Some(path)) => {
                let network = self.host.read(&path).and_then(Network::decode);
                self.set_network(network.map_err(OptionError::in_file("EvalFile"))?);
            }
            Setting::OwnBook(is_on) => self.book.is_on = is_on,
            Setting::BookFile(None) => self.book.set_built_in(self.host.built_in_book()),
            Setting::BookFile(Some(path)) => self.open_book(&path)?,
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
            self.tt = self.host.transposition_table(megabytes)?;
            self.tt.clear();
        }
        Ok(())
    }

    fn use_network(&mut self, network: Arc<Network>) {
        self.network = network;
        // It holds the old network's scores.
        self.tt.clear();
    }

    fn open_book(&mut self, path: &Path) -> Result<(), OptionError> {
        self.book.set(None);
        let book = self.host.read(path).and_then(Book::decode);
        self.set_book(book.map_err(OptionError::in_file("BookFile"))?);
        Ok(())
    }

    /// The tables for `rules`, opened now if they aren't yet.
    pub(crate) fn open_tables(
        &mut self,
        rules: Rules,
        on_error: impl FnMut(&TableError),
    ) -> Tables {
        let open = || {
            let (tables, errors) = self.host.open_tables(&self.table_path, rules);
            errors.iter().for_each(on_error);
            tables
        };
        self.endgames[rules as usize].get_or_insert_with(open).clone()
    }

    /// Gets the tables ready for timed play without waiting for them, and reports new bad files.
    pub(crate) fn prepare_tables(
        &mut self,
        rules: Rules,
        mut on_error: impl FnMut(&TableError),
    ) -> Tables {
        let tables = self.open_tables(rules, &mut on_error);
        tables.check_in_background();
        tables.new_damage().for_each(on_error);
        tables
    }

    /// Waits for any layers of format 1 that play from `game` can reach, so that a result doesn't
    /// depend on how far their check has come. Once stopped, the work does without them.
    pub(crate) fn wait_for_tables(&mut self, game: &Game, control: &Control) -> Tables {
        let board = game.position().board();
        let tables = self.open_tables(board.rules(), |_| {});
        let _stopped = tables.wait_for(board.seeds(), &control.silent());
        tables
    }

    /// Forgets earlier searches, so that the next gives what a new engine would.
    pub fn new_game(&mut self) {
        self.tt.clear();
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
        control.wait_while(|| limits.holds_answer(control));
        Analysis { lines }
    }

    fn book_move(
        &mut self,
        game: &Game,
        limits: &Limits,
        on_event: &mut dyn FnMut(Event<'_>),
    ) -> Option<Info> {
        if let Some(error) = self.book.warning(game.position().rules()) {
            on_event(Event::BadBook(&error));
        }
        let is_analysis =
            limits.infinite || !limits.search_moves.is_empty() || self.options.multi_pv > 1;
        let is_wanted = !is_analysis && self.strength.handicap().is_none();
        is_wanted.then(|| self.book.choose(game, &mut self.random).map(Info::from))?
    }

    fn think(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        on_event: &mut dyn FnMut(Event<'_>),
    ) -> Vec<Info> {
        let rules = game.position().rules();
        let tables = self.open_tables(rules, |error| on_event(Event::BadTable(error)));
        if limits.is_repeatable() {
            self.wait_for_tables(game, control);
        } else {
            tables.check_in_background();
        }
        let lines = self.think_at_skill_level(game, limits, control, on_event);
        tables.new_damage().for_each(|error| on_event(Event::BadTable(error)));
        lines
    }

    fn think_at_skill_level(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        on_event: &mut dyn FnMut(Event<'_>),
    ) -> Vec<Info> {
        let options = self.options;
        let Some(handicap) = self.strength.handicap() else {
            let on_line = &mut |info: &Info| on_event(Event::Line(info));
            let options = SearchOptions { lead_effort: LeadEffort::Play, ..options };
            // In a timed game, a proof would only take time from the move.
            return match limits.is_repeatable() || limits.infinite {
                true => self.run_and_prove(game, limits, options, control, on_line),
                false => self.run(game, limits, options, control, Some(on_line)),
            };
        };
        let mut lines = self.glance(handicap, game, limits, control);
        handicap.choose(&mut lines, &mut self.random);
        lines.truncate(options.multi_pv);
        lines
    }

    /// How often a weakened `level` plays `wanted`, with nothing remembered from earlier searches.
    pub(crate) fn chance_to_play(
        &mut self,
        level: SkillLevel,
        game: &Game,
        wanted: Move,
        control: &Control,
    ) -> f64 {
        let handicap = level.handicap().expect("the level is a weakened one");
        self.new_game();
        let lines = self.glance(handicap, game, &Limits::default(), control);
        let place = lines.iter().position(|info| info.line[0] == wanted);
        place.map_or(0.0, |place| handicap.chances(&lines)[place])
    }

    /// Every move, as a weakened level sees it.
    fn glance(
        &mut self,
        handicap: Handicap,
        game: &Game,
        limits: &Limits,
        control: &Control,
    ) -> Vec<Info> {
        let options = SearchOptions { multi_pv: ROW_PITS, ..self.options };
        self.run(game, &handicap.limit(limits), options, control, None)
    }

    /// [`run`](Self::run), with the prover at work on the results that the search believes.
    pub(crate) fn run_and_prove(
        &mut self,
        game: &Game,
        limits: &Limits,
        options: SearchOptions,
        control: &Control,
        on_line: &mut dyn FnMut(&Info),
    ) -> Vec<Info> {
        let tables = self.open_tables(game.position().rules(), |_| {}).for_search();
        let (root, network) = (Root::of(game), self.network());
        let mut confirmer = Confirmer {
            prover: Prover::new(&root, &tables, &network, Confirmer::RESOURCES),
            limits,
            control,
            started: Instant::now(),
            speaks_for_position: options.lead_effort == LeadEffort::Play,
        };
        let on_line = &mut |line: &Info| on_line(&confirmer.on_the_way(line));
        let mut lines = self.run(game, limits, options, control, Some(on_line));
        lines.iter_mut().for_each(|line| confirmer.confirm(line));
        lines
    }

    /// A search at full strength. `on_line` hears of earlier iterations.
    pub(crate) fn run(
        &mut self,
        game: &Game,
        limits: &Limits,
        options: SearchOptions,
        control: &Control,
        on_line: Option<&mut dyn FnMut(&Info)>,
    ) -> Vec<Info> {
        let tables = self.open_tables(game.position().rules(), |_| {});
        let endgames = &tables.for_search();
        let (options, network) = (&options, &*self.network);
        let search = Search { game, limits, options, control, network, endgames };
        let lines = search.run(&mut self.tt, on_line);
        // A file that was written to meanwhile may have given wrong values, which must not be kept.
        if endgames.notice_changes() {
            self.tt.clear();
        }
        lines
    }
}

fn generator(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(if seed == 0 { any_seed() } else { seed })
}

/// Differs on each run. The time is mixed in for a browser, where `RandomState` is fixed.
pub(crate) fn any_seed() -> u64 {
    RandomState::new().hash_one(web_time::SystemTime::now())
}
