//! The pipes to and from an engine. Every wait on them has a time limit, and ends when the match is
//! stopped.

#[cfg(any(test, not(unix)))]
use std::{
    collections::VecDeque,
    sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, TrySendError, sync_channel},
};
use std::{
    io::{self, ErrorKind, Read, Write},
    mem,
    process::{ChildStdin, ChildStdout},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread,
    time::{Duration, Instant},
};

#[cfg(unix)]
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use signal_hook::{SigId, low_level::unregister};

use crate::control::Control;

/// More than this before one answer is a flood.
pub(super) const MAX_LINES: u32 = 100_000;
const MAX_BYTES: usize = 8 << 20;

/// Why an exchange came to nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum PipeError {
    #[error("the pipe is closed")]
    Closed,
    #[error("the time is up")]
    Late,
    #[error("more than {MAX_LINES} lines or {} MiB without an answer", MAX_BYTES >> 20)]
    Flood,
    #[error("the match was stopped")]
    Stopped,
}

impl From<io::Error> for PipeError {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or(Self::Closed)
    }
}

/// The pipes as a reader and a writer that fail with a [`PipeError`].
pub(super) struct Connection<'a> {
    pipes: Pipes,
    pub timer: Timer,
    /// Read since the exchange began.
    bytes: usize,
    /// Ends any wait when it is stopped.
    pub control: Option<&'a Control>,
}

impl<'a> Connection<'a> {
    pub fn new(input: ChildStdin, output: ChildStdout, control: &'a Control) -> io::Result<Self> {
        let (pipes, timer) = (Pipes::new(input, output)?, Timer::new()?);
        Ok(Self { pipes, timer, bytes: 0, control: Some(control) })
    }

    /// Begins a question and its answer, which is due within `allowed`.
    pub fn begin_exchange(&mut self, allowed: Duration) {
        self.bytes = 0;
        self.timer.restart(allowed);
    }

    fn retry(
        &mut self,
        mut attempt: impl FnMut(&mut Pipes, Duration) -> io::Result<usize>,
    ) -> io::Result<usize> {
        while !self.control.is_some_and(Control::is_stopped) {
            // When the time is up there is one more look, so that a runner that was held up doesn't
            // call an engine hung whose answer is waiting.
            let timeout = self.timer.next_wait();
            match attempt(&mut self.pipes, timeout) {
                Err(e) if e.kind() == ErrorKind::WouldBlock && timeout.is_zero() => {
                    return Err(io::Error::other(PipeError::Late));
                }
                Err(e) if matches!(e.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                done => return done,
            }
        }
        Err(io::Error::other(PipeError::Stopped))
    }
}

impl Read for Connection<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.retry(|pipes, timeout| pipes.read(buffer, timeout))?;
        self.bytes += length;
        if self.bytes > MAX_BYTES { Err(io::Error::other(PipeError::Flood)) } else { Ok(length) }
    }
}

impl Write for Connection<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.retry(|pipes, timeout| pipes.write(bytes, timeout))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(not(unix))]
type Pipes = ThreadedPipes;

/// On Unix one thread can wait on the pipes with a time limit.
///
/// A call that gets nowhere within its `timeout` fails with [`ErrorKind::WouldBlock`].
#[cfg(unix)]
struct Pipes {
    input: ChildStdin,
    output: ChildStdout,
}

#[cfg(unix)]
impl Pipes {
    fn new(input: ChildStdin, output: ChildStdout) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&input, true)?;
        Ok(Self { input, output })
    }

    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        wait_until(&self.output, PollFlags::IN, timeout)?;
        self.output.read(buffer)
    }

    fn write(&mut self, bytes: &[u8], timeout: Duration) -> io::Result<usize> {
        match self.input.write(bytes) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                wait_until(&self.input, PollFlags::OUT, timeout)?;
                self.input.write(bytes)
            }
            written => written,
        }
    }
}

#[cfg(unix)]
fn wait_until(
    pipe: &impl std::os::fd::AsFd,
    ready: PollFlags,
    timeout: Duration,
) -> io::Result<()> {
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    match poll(&mut [PollFd::new(pipe, ready)], Some(&timeout))? {
        0 => Err(ErrorKind::WouldBlock.into()),
        _ => Ok(()),
    }
}

/// The same where pipes can't be polled: a thread blocks on each.
#[cfg(any(test, not(unix)))]
struct ThreadedPipes {
    outgoing: SyncSender<Vec<u8>>,
    incoming: Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
}

#[cfg(any(test, not(unix)))]
impl ThreadedPipes {
    fn new(
        mut input: impl Write + Send + 'static,
        mut output: impl Read + Send + 'static,
    ) -> io::Result<Self> {
        const QUEUED_CHUNKS: usize = 16;
        let (outgoing, to_write) = sync_channel::<Vec<u8>>(QUEUED_CHUNKS);
        let (was_read, incoming) = sync_channel(QUEUED_CHUNKS);
        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|chunk| input.write_all(&chunk)))?;
        thread::Builder::new().spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut buffer)
                && was_read.send(buffer[..length].to_vec()).is_ok()
            {}
        })?;
        Ok(Self { outgoing, incoming, unread: VecDeque::new() })
    }

    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        if self.unread.is_empty() {
            match self.incoming.recv_timeout(timeout) {
                Ok(chunk) => self.unread = chunk.into(),
                Err(RecvTimeoutError::Timeout) => return Err(ErrorKind::WouldBlock.into()),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            }
        }
        self.unread.read(buffer)
    }

    fn write(&mut self, bytes: &[u8], timeout: Duration) -> io::Result<usize> {
        match self.outgoing.try_send(bytes.to_vec()) {
            Ok(()) => Ok(bytes.len()),
            Err(TrySendError::Disconnected(_)) => Err(ErrorKind::BrokenPipe.into()),
            Err(TrySendError::Full(_)) => {
                thread::sleep(timeout);
                Err(ErrorKind::WouldBlock.into())
            }
        }
    }
}

/// The longest single wait, and so the delay in noticing that the match has been stopped.
const LONGEST_WAIT: Duration = Duration::from_millis(20);
/// After a gap this long between two readings, it is worth waiting to see if it was a suspension.
const LONG_GAP: Duration = Duration::from_millis(100);
/// Time for SIGCONT's handler to run, which may be on a thread that wakes later than this one.
const HANDLER_DELAY: Duration = Duration::from_millis(20);

/// A stopwatch with a limit. It leaves out the time for which the runner is suspended, so that
/// Ctrl-Z forfeits no game. Any other delay counts.
pub(super) struct Timer {
    /// Set by SIGCONT, on Unix. SIGSTOP can't be caught, but like Ctrl-Z it always ends with that.
    resumed: Arc<AtomicBool>,
    handler: Option<SigId>,
    allowed: Duration,
    last_read: Instant,
    charge: ChargedTime,
}

impl Timer {
    fn new() -> io::Result<Self> {
        let (resumed, charge) = (Arc::default(), ChargedTime::default());
        #[cfg(unix)]
        let handler = Some(signal_hook::flag::register(libc::SIGCONT, Arc::clone(&resumed))?);
        #[cfg(not(unix))]
        let handler = None;
        Ok(Self { resumed, handler, allowed: Duration::ZERO, last_read: Instant::now(), charge })
    }

    fn restart(&mut self, allowed: Duration) {
        self.resumed.store(false, SeqCst);
        (self.allowed, self.last_read, self.charge) =
            (allowed, Instant::now(), ChargedTime::default());
    }

    /// How long to wait before asking again: zero when the time is up.
    fn next_wait(&mut self) -> Duration {
        self.read();
        if self.charge.total >= self.allowed {
            self.await_signal();
        }
        self.allowed.saturating_sub(self.charge.total).min(LONGEST_WAIT)
    }

    /// The time since the restart.
    pub fn elapsed(&mut self) -> Duration {
        self.read();
        self.await_signal();
        self.charge.total
    }

    fn read(&mut self) {
        // The flag first: if it is set, the suspension is surely over by `now`.
        let (was_resumed, now) = (self.resumed.swap(false, SeqCst), Instant::now());
        self.charge.add(now - mem::replace(&mut self.last_read, now));
        if was_resumed {
            self.charge.forgive_suspension();
        }
    }

    /// Makes sure, before the time is acted on, that a long gap was no suspension.
    fn await_signal(&mut self) {
        if self.charge.longest_gap >= LONG_GAP {
            thread::sleep(HANDLER_DELAY);
            if self.resumed.swap(false, SeqCst) {
                self.charge.forgive_suspension();
            }
            self.charge.longest_gap = Duration::ZERO;
        }
    }
}

/// The sum of the gaps between readings of the clock.
#[derive(Default)]
struct ChargedTime {
    total: Duration,
    longest_gap: Duration,
}

impl ChargedTime {
    fn add(&mut self, gap: Duration) {
        self.total += gap;
        self.longest_gap = self.longest_gap.max(gap);
    }

    /// The signal may be seen a few readings late, so the suspension is taken to be the longest
    /// gap. It counts as one ordinary wait.
    fn forgive_suspension(&mut self) {
        self.total -= mem::take(&mut self.longest_gap).saturating_sub(LONGEST_WAIT);
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        self.handler.map(unregister);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_read_waits_no_longer_than_asked_and_loses_nothing() {
        let (output, input) = io::pipe().unwrap();
        let mut pipes = ThreadedPipes::new(input, output).unwrap();
        let (mut buffer, long) = ([0; 3], Duration::from_secs(600));
        let silence = pipes.read(&mut buffer, Duration::from_millis(1));
        assert_eq!(silence.unwrap_err().kind(), ErrorKind::WouldBlock);
        assert_eq!(pipes.write(b"uciok", long).unwrap(), 5);
        assert_eq!((pipes.read(&mut buffer, long).unwrap(), &buffer), (3, b"uci"));
        assert_eq!((pipes.read(&mut buffer, long).unwrap(), &buffer), (2, b"oki"));
    }

    #[test]
    fn a_signal_forgives_one_gap_and_no_ordinary_wait() {
        let mut charge = ChargedTime::default();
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
