//! The facade that the protocol, the commands and library users all drive.

mod bench;
mod options;

pub(crate) use bench::{BENCH_DEPTH, bench};
pub use options::OptionError;
pub(crate) use options::{OPTIONS, Setting};

use crate::{
    game::{Game, Move},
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
}

/// Something that happens during a search.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A line has been searched more deeply. The last ones are also the search's result.
    Line(&'a Info),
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
        Ok(Self { tuning: Tuning::DEFAULT, table })
    }

    /// Sets one of the protocol's options. After an error, the option is as it was.
    ///
    /// `Rules` has no bearing on a search, which follows the rules of its game.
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
            Setting::Rules(_) => {}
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

    /// Forgets earlier searches, so that the next gives what a new engine would.
    pub fn new_game(&mut self) {
        self.table.clear();
    }

    /// Searches the game's last position on this thread and `Threads - 1` more, until a limit is
    /// reached or `control` is stopped. With one thread and no time limit it is deterministic.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        mut on_event: impl FnMut(Event<'_>),
    ) -> Analysis {
        let search = Search { game, limits, tuning: &self.tuning, control };
        let lines = search.run(&mut self.table, |info| on_event(Event::Line(info)));
        lines.iter().for_each(|info| on_event(Event::Line(info)));
        control.wait_for_release(limits);
        Analysis { lines }
    }
}
