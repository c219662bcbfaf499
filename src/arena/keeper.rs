//! A process that stands between the runner and an engine, and leaves no descendant behind.
//!
//! It shares the engine's input. When the runner closes that pipe, which even a killed runner
//! does, or when the engine exits, it kills all that is left. As a subreaper it inherits every
//! orphan below it, so even one that has left its process group is found.

use std::{
    ffi::OsString,
    fs, io,
    os::{fd::BorrowedFd, unix::process::ExitStatusExt},
    process::{Command, ExitStatus},
    sync::{OnceLock, mpsc},
    thread,
    time::Duration,
};

use rustix::{
    event::{PollFd, PollFlags, poll},
    io::Errno,
    process::{Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, wait},
};
use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGTERM},
    iterator::Signals,
};

/// The hidden subcommand that calls [`keep`].
pub(crate) const SUBCOMMAND: &str = "keep-engine";
/// The exit code for a program that can't be run, as in shells.
pub(crate) const NOT_STARTED: i32 = 127;
/// If a signal kills the engine, the keeper exits with this plus the signal's number, as shells do.
pub(super) const SIGNALLED: i32 = 128;

/// The words that start this program, if it is no executable of its own.
pub(crate) static LAUNCHER: OnceLock<Vec<OsString>> = OnceLock::new();

/// Starts a keeper. The engine's words are still to be added.
pub(super) fn command() -> Command {
    let launcher = LAUNCHER.get().and_then(|words| words.split_first());
    // This path holds even after a build has replaced the program's file.
    let own_file = OsString::from("/proc/self/exe");
    let (program, arguments) = launcher.unwrap_or((&own_file, &[]));
    let mut command = Command::new(program);
    command.args(arguments).args([SUBCOMMAND, "--"]);
    command
}

/// Runs the engine until it exits, `input` hangs up or a signal asks, and gives the exit code.
pub(crate) fn keep(
    program: &OsString,
    arguments: &[OsString],
    input: BorrowedFd<'static>,
) -> io::Result<i32> {
    set_child_subreaper(Some(getpid()))?;
    let (on_exit, first_end) = mpsc::channel();
    let (on_signal, on_hang_up) = (on_exit.clone(), on_exit.clone());
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP])?;
    thread::Builder::new().spawn(move || signals.forever().next().map(|_| on_signal.send(None)))?;
    thread::Builder::new().spawn(move || {
        while poll(&mut [PollFd::new(&input, PollFlags::empty())], None) == Err(Errno::INTR) {}
        on_hang_up.send(None)
    })?;
    let engine = Pid::from_child(&Command::new(program).args(arguments).spawn()?);
    let waiter = thread::Builder::new().spawn(move || on_exit.send(reap_until(engine)));
    let status = waiter.map(|_| first_end.recv().ok().flatten());
    kill_descendants();
    let status = status?.unwrap_or(ExitStatus::from_raw(Signal::KILL.as_raw()));
    Ok(status.code().unwrap_or(SIGNALLED + status.signal().unwrap_or(0)))
}

fn reap_until(engine: Pid) -> Option<ExitStatus> {
    loop {
        match wait(WaitOptions::empty()) {
            Ok(Some((pid, status))) if pid == engine => {
                return Some(ExitStatus::from_raw(status.as_raw()));
            }
            Ok(_) | Err(Errno::INTR) => {}
            Err(_) => return None,
        }
    }
}

/// Kills our children again and again: as a subreaper we inherit the children of each one killed.
fn kill_descendants() {
    // Bounded, since a process that has changed its user can't be killed.
    for _ in 0..2000 {
        while let Ok(Some(_)) = wait(WaitOptions::NOHANG) {}
        if wait(WaitOptions::NOHANG).is_err() {
            return;
        }
        children().for_each(|child| _ = kill_process(child, Signal::KILL));
        thread::sleep(Duration::from_millis(1));
    }
}

fn children() -> impl Iterator<Item = Pid> {
    let own = getpid().as_raw_nonzero().to_string();
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(move |entry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        // The state and the parent follow the name, which may itself hold a bracket.
        let parent =
            stat.rsplit(|&byte| byte == b')').next()?.split(|&byte| byte == b' ').nth(2)?;
        (parent == own.as_bytes()).then_some(pid)
    })
}
