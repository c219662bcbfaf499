//! Notices when the runner is resumed after a suspension.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

use signal_hook::{SigId, low_level::unregister};

/// Watches for SIGCONT. SIGSTOP can't be caught, but like Ctrl-Z it always ends with that signal.
/// Other systems have no such signal, and it never comes.
pub(super) struct Resumed {
    flag: Arc<AtomicBool>,
    handler: Option<SigId>,
}

impl Resumed {
    pub fn watch() -> io::Result<Self> {
        let flag = Arc::default();
        #[cfg(unix)]
        let handler =
            Some(signal_hook::flag::register(signal_hook::consts::SIGCONT, Arc::clone(&flag))?);
        #[cfg(not(unix))]
        let handler = None;
        Ok(Self { flag, handler })
    }

    /// Whether the signal has come since the last call.
    pub fn take(&self) -> bool {
        self.flag.swap(false, SeqCst)
    }
}

impl Drop for Resumed {
    fn drop(&mut self) {
        self.handler.map(unregister);
    }
}
