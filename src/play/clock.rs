//! The clock of a game between people, or with the engine. It is plain data, and never ticks: each
//! change is told the time of day, so a clock that was stored goes on where it should.

use serde::{Deserialize, Serialize};

/// In seconds.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct ClockTerms {
    pub time: u16,
    pub increment: u16,
}

/// All in milliseconds. It stands still until the first move has been made.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct GameClock {
    /// What the mover had left after each of the game's last moves.
    times: Vec<u32>,
    /// Of this turn, before `since`.
    spent: u32,
    /// The time of day from which the mover's clock runs, or `None` while it stands.
    since: Option<u64>,
}

impl GameClock {
    pub const fn is_running(&self) -> bool {
        self.since.is_some()
    }

    /// The mover's time and the opponent's. A time of day before `since` costs nothing.
    pub fn left(&self, terms: ClockTerms, now: u64) -> [u32; 2] {
        let start = 1000 * u32::from(terms.time);
        let [mover, other] = [1, 0].map(|back| *self.times.iter().nth_back(back).unwrap_or(&start));
        [mover.saturating_sub(self.turn(now)), other]
    }

    /// How long this turn has taken.
    fn turn(&self, now: u64) -> u32 {
        let running = self.since.map_or(0, |since| now.saturating_sub(since));
        self.spent.saturating_add(running.try_into().unwrap_or(u32::MAX))
    }

    /// Charges this turn no more than `most`, and stops.
    pub fn pause(&mut self, now: u64, most: u32) {
        (self.spent, self.since) = (self.turn(now).min(most), None);
    }

    pub const fn start(&mut self, now: u64) {
        self.since = Some(now);
    }

    /// Ends the turn of a clock that has been paused, and adds the increment.
    pub fn press(&mut self, terms: ClockTerms) {
        let [left, _] = self.left(terms, 0);
        self.times.push(left.saturating_add(1000 * u32::from(terms.increment)));
        self.spent = 0;
    }

    /// Gives both sides the times that they had so many plies ago, as that turn began.
    pub fn take_back(&mut self, plies: usize) {
        self.times.truncate(self.times.len().saturating_sub(plies));
        self.spent = 0;
    }

    pub const fn has_begun(&self) -> bool {
        !self.times.is_empty()
    }
}
