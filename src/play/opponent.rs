//! The engine as an opponent and an adviser.

use std::time::Duration;

use crate::{
    control::Control,
    engine::{Engine, Event, OptionError, Setting, SkillLevel},
    format::FileError,
    game::{Game, Move, Outcome, Value, ValuedMove},
    search::{Info, Limits},
};

/// In thousandths of a point: the book's choice is about as good as its best move.
const BOOK_VARIETY: u16 = 15;
/// What an estimate must promise beyond a stop to be worth playing on for.
const SCORE_MARGIN: f64 = 0.02;
const SEED_MARGIN: f64 = 0.5;

pub(crate) struct Opponent {
    engine: Engine,
    pub level: SkillLevel,
    limits: Limits,
    /// The tables that searches have found damaged, until the caller has told of them.
    pub bad_tables: Vec<FileError>,
}

impl Opponent {
    pub fn new(
        mut engine: Engine,
        level: SkillLevel,
        time: Duration,
        seed: u64,
    ) -> Result<Self, OptionError> {
        engine.apply(Setting::Seed(seed))?;
        engine.apply(Setting::OwnBook(true))?;
        Ok(Self { engine, level, limits: Limits::move_time(time), bad_tables: Vec::new() })
    }

    /// `None` if the game is over.
    pub fn choose(&mut self, game: &Game, control: &Control) -> Option<Move> {
        Some(self.search(game, self.level, BOOK_VARIETY, control)?.first())
    }

    /// A hint: the best move, whatever the level.
    pub fn advise(&mut self, game: &Game, control: &Control) -> Option<ValuedMove> {
        self.search(game, SkillLevel::FULL, 0, control)
    }

    /// Whether the engine, with the person to move, loses nothing by stopping with `outcome`.
    pub fn agrees_to(&mut self, outcome: Outcome, game: &Game, control: &Control) -> bool {
        let stopped = Value::of_outcome(outcome, !game.position().mover());
        self.advise(game, control).map(|best| -best.value()).is_none_or(|played_on| {
            played_on.score() <= stopped.score() + SCORE_MARGIN
                && played_on.lead() <= stopped.lead() + SEED_MARGIN
        })
    }

    fn search(
        &mut self,
        game: &Game,
        level: SkillLevel,
        variety: u16,
        control: &Control,
    ) -> Option<ValuedMove> {
        for setting in [Setting::SkillLevel(level), Setting::BookVariety(variety)] {
            self.engine.apply(setting).ok()?;
        }
        // What a hint found must not make a weak level stronger.
        if level != SkillLevel::FULL {
            self.engine.new_game();
        }
        let on_event = |event: Event<'_>| {
            if let Event::BadTable(error) = event {
                self.bad_tables.push(error.clone());
            }
        };
        let found = self.engine.search(game, &self.limits, control, on_event);
        found.lines.first().map(Info::valued_move)
    }
}
