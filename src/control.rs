//! The one way to stop long work, and to hear how far it has come.

use std::{
    fmt,
    sync::{
        Arc, Condvar, Mutex, OnceLock, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
};

use web_time::Instant;

/// What to tell a user who has stopped work that saves itself.
pub(crate) const INTERRUPTED: &str = "interrupted; run the same command again to resume";

type Listener = dyn Fn(f64) + Send + Sync;

/// The handle to a piece of work, such as a search or a review. Any thread may stop it, and signals
/// sent before the work starts are not lost. Clones steer the same work.
///
/// ```
/// use bonduc::Control;
///
/// let control = Control::new().on_progress(|share| eprintln!("{:.0}%", 100.0 * share));
/// control.clone().stop();
/// assert!(control.is_stopped());
/// ```
#[derive(Clone, Default)]
pub struct Control {
    signals: Arc<Signals>,
    listener: Option<Arc<Listener>>,
}

#[derive(Debug, Default)]
struct Signals {
    stopped: Arc<AtomicBool>,
    ponder_hit: OnceLock<Instant>,
    lock: Mutex<()>,
    changed: Condvar,
}

/// Work that its [`Control`] ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("interrupted")]
pub(crate) struct Stopped;

impl Control {
    /// A handle with no signal sent.
    pub fn new() -> Self {
        Self::default()
    }

    /// Has `listener` called, on any thread, with the share of the work that is done, from 0 to 1.
    /// Work with no known end, such as a search, reports what it finds instead.
    #[must_use]
    pub fn on_progress(self, listener: impl Fn(f64) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// Ends the work, which returns what it has so far.
    pub fn stop(&self) {
        self.signals.stopped.store(true, Relaxed);
        self.wake();
    }

    /// Says that the move pondered on was played, so the search's time limits now apply.
    pub fn ponder_hit(&self) {
        self.signals.ponder_hit.get_or_init(Instant::now);
        self.wake();
    }

    /// Whether [`stop`](Self::stop) has been called.
    pub fn is_stopped(&self) -> bool {
        self.signals.stopped.load(Relaxed)
    }

    pub(crate) fn check(&self) -> Result<(), Stopped> {
        if self.is_stopped() { Err(Stopped) } else { Ok(()) }
    }

    /// Tells the listener that `share` of the work is done.
    pub(crate) fn report(&self, share: f64) {
        self.listener.iter().for_each(|listener| listener(share));
    }

    /// For work of `total` steps that threads share. Each call reports so many more as done.
    pub(crate) fn counter(&self, total: usize) -> impl Fn(usize) + Sync {
        let done = AtomicUsize::new(0);
        move |steps| {
            let done = done.fetch_add(steps, Relaxed) + steps;
            self.report(done.min(total) as f64 / total as f64);
        }
    }

    /// A handle that stops with this one, for work that is no part of its progress.
    pub(crate) fn silent(&self) -> Self {
        Self { listener: None, ..self.clone() }
    }

    /// A handle for each of the work's parts, which have these sizes and are done in order.
    pub(crate) fn parts(&self, sizes: impl IntoIterator<Item = u64>) -> Vec<Self> {
        let sizes: Vec<f64> = sizes.into_iter().map(|size| size as f64).collect();
        let (total, mut done) = (sizes.iter().sum::<f64>().max(1.0), 0.0);
        let part = |size: f64| {
            let (whole, before) = (self.clone(), done);
            done += size;
            self.clone().on_progress(move |share| whole.report((before + share * size) / total))
        };
        sizes.into_iter().map(part).collect()
    }

    /// For a signal handler, which may only set a flag. That wakes no thread in `wait_while`.
    pub(crate) fn stop_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.signals.stopped)
    }

    pub(crate) fn ponder_hit_at(&self) -> Option<Instant> {
        self.signals.ponder_hit.get().copied()
    }

    /// Sleeps until a signal makes `condition` false.
    pub(crate) fn wait_while(&self, condition: impl Fn() -> bool) {
        let guard = self.signals.lock.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.signals.changed.wait_while(guard, |()| condition()));
    }

    /// Takes the lock, so that a waiter can't miss the signal between its test and its sleep.
    fn wake(&self) {
        let _guard = self.signals.lock.lock();
        self.signals.changed.notify_all();
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("is_stopped", &self.is_stopped()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_report_their_share_of_the_whole_and_stop_with_it() {
        let (sender, heard) = std::sync::mpsc::channel();
        let whole = Control::new().on_progress(move |share| sender.send(share).unwrap());
        let parts = whole.parts([1, 3]);
        parts.iter().for_each(|part| part.report(0.5));
        assert!(heard.try_iter().eq([0.125, 0.625]));
        whole.stop();
        assert_eq!(parts[1].check(), Err(Stopped));
    }
}
