//! An engine's pipes where they can't be polled: a thread blocks on each.

use std::{
    collections::VecDeque,
    io::{self, Read, Write},
    sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, TrySendError, sync_channel},
    thread,
    time::Duration,
};

const QUEUED_CHUNKS: usize = 16;

/// A call that gets nowhere within its `timeout` fails with [`io::ErrorKind::WouldBlock`].
pub(super) struct Pipes {
    outgoing: SyncSender<Vec<u8>>,
    incoming: Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
}

impl Pipes {
    pub fn new(
        mut input: impl Write + Send + 'static,
        mut output: impl Read + Send + 'static,
    ) -> io::Result<Self> {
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

    pub fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        if self.unread.is_empty() {
            match self.incoming.recv_timeout(timeout) {
                Ok(chunk) => self.unread = chunk.into(),
                Err(RecvTimeoutError::Timeout) => return Err(io::ErrorKind::WouldBlock.into()),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            }
        }
        self.unread.read(buffer)
    }

    pub fn write(&mut self, bytes: &[u8], timeout: Duration) -> io::Result<usize> {
        match self.outgoing.try_send(bytes.to_vec()) {
            Ok(()) => Ok(bytes.len()),
            Err(TrySendError::Disconnected(_)) => Err(io::ErrorKind::BrokenPipe.into()),
            Err(TrySendError::Full(_)) => {
                thread::sleep(timeout);
                Err(io::ErrorKind::WouldBlock.into())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_read_waits_no_longer_than_asked_and_loses_nothing() {
        let (output, input) = io::pipe().unwrap();
        let mut pipes = Pipes::new(input, output).unwrap();
        let (mut buffer, long) = ([0; 3], Duration::from_secs(600));
        let silence = pipes.read(&mut buffer, Duration::from_millis(1));
        assert_eq!(silence.unwrap_err().kind(), io::ErrorKind::WouldBlock);
        assert_eq!(pipes.write(b"uciok", long).unwrap(), 5);
        assert_eq!((pipes.read(&mut buffer, long).unwrap(), &buffer), (3, b"uci"));
        assert_eq!((pipes.read(&mut buffer, long).unwrap(), &buffer), (2, b"oki"));
    }
}
