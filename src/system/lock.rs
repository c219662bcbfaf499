//! Keeps two processes from working on one file or folder, where each would undo the other's work.
//!
//! The system's file lock is not enough: some clusters' file systems have none, and on others it
//! holds only within one machine. So a holder also keeps a lease, which needs nothing but files.
//! A holder that loses its lease ends the process, so only the program's commands take locks.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
    process,
    sync::mpsc::{self, RecvTimeoutError::Timeout, Sender},
    thread,
    time::{Duration, Instant},
};

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

use super::outputs::target;
use crate::format::FileError;

/// How often a holder renews its lease.
const HEARTBEAT: Duration = Duration::from_millis(500);
/// A lease that is not renewed for so many heartbeats is of a process that has died.
const EXPIRY_BEATS: u32 = 40;

/// Held until it is dropped, or the process dies.
pub(crate) struct Lock {
    lease: Lease,
    /// The file stays behind. If it were removed, a process that had already opened it and one that
    /// made it anew would each hold a lock.
    _file: File,
}

impl Lock {
    /// `None` if another process has it.
    pub fn take(path: &Path) -> io::Result<Option<Self>> {
        // Windows can't lock a file that is open only for appending.
        let file = File::options().create(true).write(true).truncate(false).open(path)?;
        let is_locked = match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            result => result.is_ok(),
        };
        Ok(Lease::take(path, is_locked, HEARTBEAT)?.map(|lease| Self { lease, _file: file }))
    }

    /// Guards `file`, by any of its names, with `FILE.lock`: saving replaces the file itself.
    pub fn beside(file: &Path) -> Result<Self, FileError> {
        let take = || {
            let mut path = target(file)?.into_os_string();
            path.push(".lock");
            Self::take(path.as_ref())
        };
        let busy = || FileError::unsuitable(file, "another process is at work on it");
        take().map_err(|error| FileError::new(file, error))?.ok_or_else(busy)
    }

    /// Fails if another process has taken over, as one may while this one is suspended. The next
    /// heartbeat would end the process, but that may come too late for a save.
    pub fn check(&self) -> Result<(), FileError> {
        let path = &self.lease.path;
        if path.exists() { Ok(()) } else { Err(FileError::unsuitable(path, LOST)) }
    }
}

const LOST: &str = "this run's lock is gone, so another process may have taken over its work";

/// A file `LOCK.PID@HOST`, whose contents change with every heartbeat. No clocks are compared, since
/// those of two machines may differ.
struct Lease {
    path: PathBuf,
    stop_renewing: Sender<()>,
}

impl Lease {
    /// `is_locked` says that we have the system's lock, so that no holder on this machine is alive.
    fn take(lock: &Path, is_locked: bool, heartbeat: Duration) -> io::Result<Option<Self>> {
        let mut path = lock.to_owned();
        path.as_mut_os_string().push(format!(".{}@{}", process::id(), host()));
        let started = Instant::now();
        loop {
            for (rival, local_process) in leases(lock)? {
                // A holder that is found dead falls through, and its lease is removed.
                match local_process.map(status) {
                    Some(_) if is_locked => {}
                    Some(None | Some(ProcessStatus::Zombie)) => {}
                    Some(Some(ProcessStatus::Stop)) => return Ok(None),
                    // A running process may be another that has been given the same number.
                    _ => match is_renewed(&rival, heartbeat) {
                        Ok(true) => return Ok(None),
                        Ok(false) => {}
                        Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                        Err(error) => return Err(error),
                    },
                }
                // Another newcomer may have removed it first.
                fs::remove_file(&rival)
                    .or_else(|error| if rival.exists() { Err(error) } else { Ok(()) })?;
            }
            // Each writes before it looks, so of two that get here at once, at least one sees the other.
            fs::write(&path, "")?;
            if leases(lock)?.len() <= 1 {
                return Self::renewed(path, heartbeat).map(Some);
            }
            _ = fs::remove_file(&path);
            let jitter = started.elapsed().subsec_nanos() % 97;
            thread::sleep(heartbeat * jitter / 97);
        }
    }

    fn renewed(path: PathBuf, heartbeat: Duration) -> io::Result<Self> {
        let (stop_renewing, stop) = mpsc::channel();
        let lease = Self { path: path.clone(), stop_renewing };
        thread::Builder::new().stack_size(1 << 16).spawn(move || {
            for beat in (0_u64..).take_while(|_| stop.recv_timeout(heartbeat) == Err(Timeout)) {
                // Over NFS, only opening and closing a file carries it between machines.
                match File::options().write(true).open(&path) {
                    Ok(mut file) => _ = write!(file, "{beat}"),
                    Err(error) if error.kind() != io::ErrorKind::NotFound => {}
                    Err(_) if stop.try_recv().is_ok() => break,
                    Err(_) => {
                        // All long work survives being killed, and none survives a second writer.
                        _ = writeln!(io::stderr(), "error: {}: {LOST}", path.display());
                        process::exit(1);
                    }
                }
            }
        })?;
        Ok(lease)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        _ = self.stop_renewing.send(());
        _ = fs::remove_file(&self.path);
    }
}

/// Waits for a heartbeat, or for the lease to expire.
fn is_renewed(lease: &Path, heartbeat: Duration) -> io::Result<bool> {
    let (first, started) = (fs::read(lease)?, Instant::now());
    while started.elapsed() < EXPIRY_BEATS * heartbeat {
        thread::sleep(heartbeat / 10);
        if fs::read(lease)? != first {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The leases on a lock, each with its holder if that ran on this machine.
fn leases(lock: &Path) -> io::Result<Vec<(PathBuf, Option<Pid>)>> {
    let lock = std::path::absolute(lock)?;
    let prefix = format!("{}.", lock.file_name().unwrap_or_default().display());
    let parse = |path: PathBuf| {
        let name = path.file_name()?.to_string_lossy();
        let (pid, its_host) = name.strip_prefix(&prefix)?.split_once('@')?;
        let local_process = Some(pid.parse().ok()?).filter(|_| its_host == host());
        Some((path, local_process))
    };
    let paths = fs::read_dir(lock.parent().unwrap_or(&lock))?.map(|entry| Ok(entry?.path()));
    paths.filter_map(|path| path.map(parse).transpose()).collect()
}

fn host() -> String {
    let name = System::host_name().unwrap_or_default();
    name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-")
}

fn status(pid: Pid) -> Option<ProcessStatus> {
    let (mut system, which) = (System::new(), ProcessesToUpdate::Some(&[pid]));
    system.refresh_processes_specifics(which, true, ProcessRefreshKind::nothing());
    system.process(pid).map(sysinfo::Process::status)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_who_opened_the_lock_before_its_release_still_excludes_a_newcomer() {
        let folder = tempfile::tempdir().unwrap();
        let book = folder.path().join("book");
        let first = Lock::beside(&book).unwrap();
        let second = File::options().write(true).open(folder.path().join("book.lock")).unwrap();
        assert!(matches!(second.try_lock(), Err(TryLockError::WouldBlock)));
        drop(first);
        second.lock().unwrap();
        assert!(Lock::beside(&book).is_err());
        drop(second);
        assert!(Lock::beside(&book).is_ok());
    }

    const BEAT: Duration = Duration::from_millis(5);

    /// A lock in a new folder, and the lease that process `pid` on `host` has left there.
    fn left_by(pid: u32, host: &str) -> (tempfile::TempDir, PathBuf, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let [lock, lease] =
            ["a.lock", &format!("a.lock.{pid}@{host}")].map(|it| folder.path().join(it));
        fs::write(&lease, "").unwrap();
        (folder, lock, lease)
    }

    #[test]
    fn with_no_system_lock_a_holder_on_any_machine_excludes_others_until_it_lets_go() {
        for (pid, host) in [(1, "elsewhere"), (process::id(), &host())] {
            let (_folder, lock, path) = left_by(pid, host);
            let holder = Lease::renewed(path, BEAT).unwrap();
            assert!(Lease::take(&lock, false, HEARTBEAT).unwrap().is_none());
            // The system's lock may hold only within one machine.
            assert!(host != "elsewhere" || Lock::take(&lock).unwrap().is_none());
            drop(holder);
            assert!(Lease::take(&lock, false, HEARTBEAT).unwrap().is_some());
            assert!(leases(&lock).unwrap().is_empty());
        }
    }

    #[test]
    fn a_killed_holder_does_not_block_the_next() {
        let never = Duration::from_secs(3600);
        for (pid, host, heartbeat) in [(1, "elsewhere", BEAT), (i32::MAX as u32, &host(), never)] {
            let (_folder, lock, left) = left_by(pid, host);
            let taken = Lease::take(&lock, false, heartbeat).unwrap();
            assert!(taken.is_some() && !left.exists());
        }
    }
}
