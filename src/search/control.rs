//! Steers a running search from another thread.

use std::{
    sync::{
        Condvar, Mutex, OnceLock, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Instant,
};

use super::Limits;

/// The handle to one search. Signals sent before the search starts are not lost.
#[derive(Debug, Default)]
pub struct Control {
    stopped: AtomicBool,
    ponder_hit: OnceLock<Instant>,
    lock: Mutex<()>,
    signalled: Condvar,
}

impl Control {
    /// A handle with no signal sent.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends the search, which returns its best move so far.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
        self.wake();
    }

    /// Says that the move pondered on was played, so the search's time limits now apply.
    pub fn ponder_hit(&self) {
        self.ponder_hit.get_or_init(Instant::now);
        self.wake();
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    pub(super) fn ponder_hit_at(&self) -> Option<Instant> {
        self.ponder_hit.get().copied()
    }

    /// Whether the answer must be kept back, even if the search has nothing left to do.
    pub(crate) fn holds(&self, limits: &Limits) -> bool {
        !self.is_stopped() && (limits.infinite || limits.ponder && self.ponder_hit_at().is_none())
    }

    /// Sleeps until the answer may be given.
    pub(crate) fn wait_for_release(&self, limits: &Limits) {
        let guard = self.lock.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.signalled.wait_while(guard, |()| self.holds(limits)));
    }

    /// Takes the lock, so that a waiter can't miss the signal between its test and its sleep.
    fn wake(&self) {
        let _guard = self.lock.lock();
        self.signalled.notify_all();
    }
}
