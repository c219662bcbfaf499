//! The time that an engine takes over an answer.

use std::time::{Duration, Instant};

/// The longest single wait, and so the delay in noticing that the match has been stopped.
const SLICE: Duration = Duration::from_millis(20);
/// A gap this long between two readings means that the runner itself was suspended.
const STALL: Duration = Duration::from_millis(250);

/// A stopwatch with a limit. It leaves out stalls, so that Ctrl-Z forfeits no game.
pub(super) struct Timer {
    allowed: Duration,
    elapsed: Duration,
    last_read: Instant,
}

impl Timer {
    pub fn start(allowed: Duration) -> Self {
        Self { allowed, elapsed: Duration::ZERO, last_read: Instant::now() }
    }

    pub fn elapsed(&mut self) -> Duration {
        let now = Instant::now();
        let gap = now - std::mem::replace(&mut self.last_read, now);
        self.elapsed += if gap < STALL { gap } else { SLICE };
        self.elapsed
    }

    /// How long to wait before asking again: zero when the time is up.
    pub fn next_wait(&mut self) -> Duration {
        self.allowed.saturating_sub(self.elapsed()).min(SLICE)
    }
}
