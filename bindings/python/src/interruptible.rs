//! Long work that lets Python's other threads run, and ends on Ctrl-C.

use std::{
    panic,
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread,
    time::Duration,
};

use bonduc::Control;
use pyo3::prelude::*;

/// How often signals are looked for.
pub const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// As much as the program's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Python handles signals only on its main thread, so `work` gets a thread of its own while the
/// caller's waits. What it sends goes to `on_news`, on the caller's thread. If that or a signal's
/// handler raises an exception, `control` is stopped.
pub fn run<T: Send, News: Send>(
    py: Python<'_>,
    control: &Control,
    work: impl FnOnce(Sender<News>) -> T + Send,
    on_news: impl FnMut(Python<'_>, News) -> PyResult<()> + Send,
) -> PyResult<T> {
    py.detach(|| {
        thread::scope(|scope| {
            let (sender, news) = mpsc::channel();
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            let worker = builder.spawn_scoped(scope, || work(sender))?;
            let heard = listen(&news, on_news).inspect_err(|_| control.stop());
            let result = worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
            heard.map(|()| result)
        })
    })
}

/// Returns once the work has dropped its sender.
fn listen<News>(
    news: &Receiver<News>,
    mut on_news: impl FnMut(Python<'_>, News) -> PyResult<()>,
) -> PyResult<()> {
    loop {
        let item = match news.recv_timeout(SIGNAL_INTERVAL) {
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
            received => received.ok(),
        };
        Python::attach(|py| {
            py.check_signals()?;
            item.map_or(Ok(()), |item| on_news(py, item))
        })?;
    }
}
