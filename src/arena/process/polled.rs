//! An engine's pipes on Unix, where one thread can wait on them with a time limit.

use std::{
    io::{self, Read, Write},
    os::fd::AsFd,
    process::{ChildStdin, ChildStdout},
    time::Duration,
};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// A call that gets nowhere within its `timeout` fails with [`io::ErrorKind::WouldBlock`].
pub(super) struct Pipes {
    input: ChildStdin,
    output: ChildStdout,
}

impl Pipes {
    pub fn new(input: ChildStdin, output: ChildStdout) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&input, true)?;
        Ok(Self { input, output })
    }

    pub fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        wait_until(&self.output, PollFlags::IN, timeout)?;
        self.output.read(buffer)
    }

    pub fn write(&mut self, bytes: &[u8], timeout: Duration) -> io::Result<usize> {
        match self.input.write(bytes) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                wait_until(&self.input, PollFlags::OUT, timeout)?;
                self.input.write(bytes)
            }
            written => written,
        }
    }
}

fn wait_until(pipe: &impl AsFd, ready: PollFlags, timeout: Duration) -> io::Result<()> {
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    match poll(&mut [PollFd::new(pipe, ready)], Some(&timeout))? {
        0 => Err(io::ErrorKind::WouldBlock.into()),
        _ => Ok(()),
    }
}
