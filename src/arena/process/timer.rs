//! The time that an engine takes over an answer.

use std::{
    io, mem, thread,
    time::{Duration, Instant},
};

use super::resumed::Resumed;

/// The longest single wait, and so the delay in noticing that the match has been stopped.
const SLICE: Duration = Duration::from_millis(20);
/// After a gap this long between two readings, it is worth waiting to see if it was a suspension.
const LONG_GAP: Duration = Duration::from_millis(100);
/// Time for SIGCONT's handler to run, which may be on a thread that wakes later than this one.
const HANDLER_DELAY: Duration = Duration::from_millis(20);

/// A stopwatch with a limit. It leaves out the time for which the runner is suspended, so that
/// Ctrl-Z forfeits no game. Any other delay counts.
pub(super) struct Timer {
    resumed: Resumed,
    allowed: Duration,
    last_read: Instant,
    charge: Charge,
}

impl Timer {
    pub fn new() -> io::Result<Self> {
        let (resumed, charge) = (Resumed::watch()?, Charge::default());
        Ok(Self { resumed, allowed: Duration::ZERO, last_read: Instant::now(), charge })
    }

    pub fn restart(&mut self, allowed: Duration) {
        self.resumed.take();
        (self.allowed, self.last_read, self.charge) = (allowed, Instant::now(), Charge::default());
    }

    /// How long to wait before asking again: zero when the time is up.
    pub fn next_wait(&mut self) -> Duration {
        self.read();
        if self.charge.total >= self.allowed {
            self.await_signal();
        }
        self.allowed.saturating_sub(self.charge.total).min(SLICE)
    }

    /// The time since the restart.
    pub fn elapsed(&mut self) -> Duration {
        self.read();
        self.await_signal();
        self.charge.total
    }

    fn read(&mut self) {
        // The flag first: if it is set, the suspension is surely over by `now`.
        let (was_resumed, now) = (self.resumed.take(), Instant::now());
        self.charge.add(now - mem::replace(&mut self.last_read, now));
        if was_resumed {
            self.charge.forgive_suspension();
        }
    }

    /// Makes sure, before the time is acted on, that a long gap was no suspension.
    fn await_signal(&mut self) {
        if self.charge.longest_gap >= LONG_GAP {
            thread::sleep(HANDLER_DELAY);
            if self.resumed.take() {
                self.charge.forgive_suspension();
            }
            self.charge.longest_gap = Duration::ZERO;
        }
    }
}

/// The sum of the gaps between readings of the clock.
#[derive(Default)]
struct Charge {
    total: Duration,
    longest_gap: Duration,
}

impl Charge {
    fn add(&mut self, gap: Duration) {
        self.total += gap;
        self.longest_gap = self.longest_gap.max(gap);
    }

    /// The signal may be seen a few readings late, so the suspension is taken to be the longest
    /// gap. It counts as one ordinary wait.
    fn forgive_suspension(&mut self) {
        self.total -= mem::take(&mut self.longest_gap).saturating_sub(SLICE);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signal_forgives_one_gap_and_no_ordinary_wait() {
        let mut charge = Charge::default();
        let mut total_after = |gaps: &[u64], is_resumed| {
            gaps.iter().for_each(|&gap| charge.add(Duration::from_millis(gap)));
            if is_resumed {
                charge.forgive_suspension();
            }
            charge.total.as_millis()
        };
        assert_eq!(total_after(&[20, 20, 5], true), 45);
        assert_eq!(total_after(&[300], false), 345);
        assert_eq!(total_after(&[60_000, 1], true), 366);
        assert_eq!(total_after(&[], true), 366);
    }
}
