//! The rules of sitting down to play, for the terminal and the board alike: one game, a match of
//! several, and the engine as an opponent.

mod advice;
mod clock;

use std::time::Duration;

pub(crate) use advice::{Purpose, next_level};
pub(crate) use clock::{ClockTerms, GameClock};
use rustc_hash::FxHashSet;

use crate::{
    control::Control,
    engine::{Engine, OptionError, Setting, SkillLevel},
    game::{Game, IllegalMove, Move, Outcome, Position, Side, Value, ValuedMove},
    notation::Record,
    search::{Info, Limits},
};

const BY_AGREEMENT: &str = "Ended by agreement";
const ON_TIME: &str = "on time";

/// How a game came to its end.
#[derive(Clone, Copy)]
pub(crate) enum Conclusion {
    PlayedOut(Outcome),
    Agreed(Outcome),
    /// By this side.
    Resigned(Side),
    /// This side's clock ran out.
    OutOfTime(Side),
}

impl Conclusion {
    pub fn winner(self) -> Option<Side> {
        match self {
            Self::PlayedOut(outcome) | Self::Agreed(outcome) => outcome.winner(),
            Self::Resigned(loser) | Self::OutOfTime(loser) => Some(!loser),
        }
    }
}

/// One game between a person and the engine, or between two people.
pub(crate) struct Sitting {
    record: Record,
    /// `None` if two people play.
    engines_side: Option<Side>,
    was_finish_offered: bool,
}

impl Sitting {
    /// Goes on from the end of `record`. Its result stands until the game is changed.
    pub const fn new(record: Record, engines_side: Option<Side>) -> Self {
        Self { record, engines_side, was_finish_offered: false }
    }

    pub const fn game(&self) -> &Game {
        self.record.game()
    }

    pub const fn record(&self) -> &Record {
        &self.record
    }

    /// The person's side, or that of the one to move if two play.
    pub fn side(&self) -> Side {
        self.engines_side.map_or(self.game().position().mover(), |side| !side)
    }

    pub fn is_engines_turn(&self) -> bool {
        self.engines_side == Some(self.game().position().mover())
    }

    /// The indexes of the moves that people made, latest first.
    pub fn own_plies(&self) -> impl Iterator<Item = usize> {
        let moves = self.game().moves();
        (0..moves.len()).rev().filter(|&ply| Some(moves[ply].side()) != self.engines_side)
    }

    /// `None` while the game goes on.
    pub fn conclusion(&self) -> Option<Conclusion> {
        self.game().outcome().map(Conclusion::PlayedOut).or_else(|| {
            let termination = self.record.tags.get("Termination")?;
            if termination == BY_AGREEMENT {
                return Some(Conclusion::Agreed(self.if_stopped()));
            }
            let loser = !self.record.recorded_result()?.winner?;
            let is_on_time = termination.ends_with(ON_TIME);
            Some(if is_on_time {
                Conclusion::OutOfTime(loser)
            } else {
                Conclusion::Resigned(loser)
            })
        })
    }

    /// Plays either side's move, and returns the seeds that it captures.
    pub fn play(&mut self, chosen: Move) -> Result<u8, IllegalMove> {
        self.record.push(chosen)?;
        self.reopen();
        Ok(self.game().captured_at(self.game().moves().len() - 1))
    }

    /// Takes back so many of the person's turns, or all if there are fewer, with the replies to
    /// them. Returns the moves that were taken back.
    pub fn take_back(&mut self, turns: usize) -> Vec<Move> {
        let Some(ply) = self.own_plies().take(turns).last() else { return Vec::new() };
        let taken = self.game().moves()[ply..].to_vec();
        self.record.truncate(ply);
        self.reopen();
        self.was_finish_offered = false;
        taken
    }

    /// Whether to offer to finish, because no capture can happen any more. It is true only once.
    pub fn is_time_to_finish(&mut self) -> bool {
        let is_time = !self.was_finish_offered && no_capture_can_happen(self.game().position());
        self.was_finish_offered |= is_time;
        is_time
    }

    /// The outcome if both agree to stop now.
    pub fn if_stopped(&self) -> Outcome {
        Outcome::agreed(self.game().position().board())
    }

    pub fn agree_to_stop(&mut self) -> Outcome {
        let outcome = self.if_stopped();
        self.conclude("Result", outcome, BY_AGREEMENT);
        outcome
    }

    pub fn resign(&mut self, loser: Side) {
        self.conclude("Winner", !loser, &format!("{loser} lost by resignation"));
    }

    /// The side to move loses.
    pub fn run_out_of_time(&mut self) {
        let loser = self.game().position().mover();
        self.conclude("Winner", !loser, &format!("{loser} lost {ON_TIME}"));
    }

    /// The game as it should be saved, with its players and how it ended.
    pub fn to_record(&self, level: SkillLevel) -> Record {
        let mut record = self.record.clone();
        let engine = format!("Bonduc, level {}", level.0);
        for (side, name) in [(self.side(), "Player"), (!self.side(), &engine)] {
            if record.tags.known(&side.to_string()).is_none() {
                record.tags.set(&side.to_string(), name);
            }
        }
        if let Some(outcome) = self.game().outcome().filter(|_| record.recorded_result().is_none())
        {
            record.tags.set("Termination", format!("Ended by {}", outcome.ending().cause()));
        }
        record
    }

    fn conclude(&mut self, tag: &str, value: impl ToString, termination: &str) {
        self.reopen();
        self.record.tags.set(tag, value);
        self.record.tags.set("Termination", termination);
    }

    /// Withdraws the result, so that the game goes on.
    pub fn reopen(&mut self) {
        for name in ["Result", "Winner", "Termination"] {
            self.record.tags.take(name);
        }
    }
}

/// Every board of up to eight seeds, with either side to move, fits.
const MAX_BOARDS: usize = 200_000;

/// True only if no series of moves, however foolish, leads to a capture.
pub(crate) fn no_capture_can_happen(position: Position) -> bool {
    let (mut seen, mut open) = (FxHashSet::default(), vec![position.board()]);
    while let Some(board) = open.pop() {
        for next in board.moves().map(|pit| board.play(pit)) {
            if next.captured_since(board) > 0 || seen.len() >= MAX_BOARDS {
                return false;
            }
            open.extend(seen.insert(next).then_some(next));
        }
    }
    true
}

/// The best of so many games between players 0 and 1. Draws don't count, and the sides alternate.
pub(crate) struct Series {
    pub best_of: u32,
    /// Player 0's side in the first game.
    pub first_side: Side,
    /// The player who won each game so far, or `None` for a draw.
    pub winners: Vec<Option<usize>>,
}

impl Series {
    /// Player 0's side in the next game.
    pub fn side(&self) -> Side {
        if self.winners.len().is_multiple_of(2) { self.first_side } else { !self.first_side }
    }

    /// Counts a game, which a draw leaves without a winner.
    pub fn add(&mut self, winner: Option<Side>) {
        self.winners.push(winner.map(|side| usize::from(side != self.side())));
    }

    pub fn wins(&self) -> [usize; 2] {
        [0, 1].map(|player| self.winners.iter().filter(|&&won| won == Some(player)).count())
    }

    /// The player who has won the match, once it is decided.
    pub fn champion(&self) -> Option<usize> {
        self.wins().iter().position(|&wins| wins > self.best_of as usize / 2)
    }
}

/// In thousandths of a point: the book's choice is about as good as its best move.
const BOOK_VARIETY: u16 = 15;
/// What an estimate must promise beyond a stop to be worth playing on for.
const SCORE_MARGIN: f64 = 0.02;
const SEED_MARGIN: f64 = 0.5;

/// The engine as an opponent and an adviser.
pub(crate) struct Opponent {
    engine: Engine,
    pub level: SkillLevel,
    limits: Limits,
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
        Ok(Self { engine, level, limits: Limits::move_time(time) })
    }

    /// `None` if the game is over.
    pub fn choose(&mut self, game: &Game, control: &Control) -> Option<Move> {
        Some(self.search(game, self.level, BOOK_VARIETY, control)?.first())
    }

    /// A hint: the best move, whatever the level.
    pub fn advise(&mut self, game: &Game, control: &Control) -> Option<ValuedMove> {
        self.search(game, SkillLevel::FULL, 0, control)
    }

    /// Whether the engine, with the person to move, loses nothing by stopping now.
    pub fn agrees_to_stop(&mut self, game: &Game, control: &Control) -> bool {
        let outcome = Outcome::agreed(game.position().board());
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
        let found = self.engine.search(game, &self.limits, control, |_| {});
        found.lines.first().map(Info::valued_move)
    }
}
