//! One game between a person and the engine.

use crate::{
    analysis::no_capture_can_happen,
    engine::SkillLevel,
    game::{Game, IllegalMove, Move, Outcome, Side},
    notation::Record,
};

pub(crate) struct Sitting {
    record: Record,
    /// The person's.
    side: Side,
    was_finish_offered: bool,
}

impl Sitting {
    /// Goes on from the end of `record`. Its result stands until the game is changed.
    pub const fn new(record: Record, side: Side) -> Self {
        Self { record, side, was_finish_offered: false }
    }

    pub const fn game(&self) -> &Game {
        self.record.game()
    }

    pub const fn side(&self) -> Side {
        self.side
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
        let moves = self.game().moves();
        let own = (0..moves.len()).rev().filter(|&ply| moves[ply].side() == self.side);
        let Some(ply) = own.take(turns).last() else { return Vec::new() };
        let taken = moves[ply..].to_vec();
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
        self.conclude("Result", outcome, "Ended by agreement");
        outcome
    }

    pub fn resign(&mut self) {
        self.conclude("Winner", !self.side, &format!("{} lost by resignation", self.side));
    }

    /// The game as it should be saved, with its players and how it ended.
    pub fn to_record(&self, level: SkillLevel) -> Record {
        let mut record = self.record.clone();
        let engine = format!("Bonduc, level {}", level.0);
        for (side, name) in [(self.side, "Player"), (!self.side, &engine)] {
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

    /// Drops the result of a game that has changed since.
    fn reopen(&mut self) {
        for name in ["Result", "Winner", "Termination"] {
            self.record.tags.take(name);
        }
    }
}
