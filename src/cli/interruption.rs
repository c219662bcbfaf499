//! Lets Ctrl-C, or a request to terminate, end long work in good order.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use anyhow::{Context, ensure};
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};

use crate::search::Control;

/// How often a thread that waits looks whether a signal has come.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub(super) struct Interruption(Arc<AtomicBool>);

impl Interruption {
    /// Notes the first signal from now on. A second one exits at once.
    pub fn catch() -> anyhow::Result<Self> {
        let raised = Arc::default();
        for signal in signals() {
            // First, so that it sees the flag as it was before this signal.
            flag::register_conditional_shutdown(signal, 128 + signal, Arc::clone(&raised))
                .context("catching Ctrl-C")?;
        }
        Self::raising(raised)
    }

    /// Notes any number of signals.
    pub fn catch_patiently() -> anyhow::Result<Self> {
        Self::raising(Arc::default())
    }

    fn raising(raised: Arc<AtomicBool>) -> anyhow::Result<Self> {
        for signal in signals() {
            flag::register(signal, Arc::clone(&raised)).context("catching Ctrl-C")?;
        }
        Ok(Self(raised))
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// For work that has saved what it did.
    pub fn check(&self) -> anyhow::Result<()> {
        ensure!(!self.has_come(), "interrupted: the same command goes on from here");
        Ok(())
    }

    /// Runs `work`, and stops `control` if a signal comes meanwhile.
    pub fn stopping<T>(&self, control: &Control, work: impl FnOnce() -> T) -> T {
        thread::scope(|scope| {
            let (_at_work, done) = mpsc::channel::<()>();
            scope.spawn(move || {
                while done.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    if self.has_come() {
                        return control.stop();
                    }
                }
            });
            work()
        })
    }
}

fn signals() -> impl Iterator<Item = i32> {
    let signals = [SIGINT, SIGTERM].into_iter();
    // Catching a hang-up away from a terminal would undo `nohup`.
    #[cfg(unix)]
    let signals = signals.chain(
        std::io::IsTerminal::is_terminal(&std::io::stderr()).then_some(signal_hook::consts::SIGHUP),
    );
    signals
}
