//! Keeps two processes from working on one file or folder, where each would undo the other's work.
//!
//! The system's file lock is not enough: some clusters' file systems have none, and on others it
//! holds only within one machine. So a holder also keeps a lease, which needs nothing but files.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
    process,
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

use super::outputs::target;
use crate::format::{FileError, FileErrorKind};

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
        let busy = FileErrorKind::Unsuitable("another process is at work on it".into());
        take().map_err(|error| FileError::new(file, error))?.ok_or(FileError::new(file, busy))
    }

    /// Fails if another process has taken over, as one may while this one is suspended. The next
    /// heartbeat would end the process, but that may come too late for a save.
    pub fn check(&self) -> Result<(), FileError> {
        let lost = || FileError::new(&self.lease.path, FileErrorKind::Unsuitable(LOST.into()));
        self.lease.path.exists().then_some(()).ok_or_else(lost)
    }
}

const LOST: &str = "this run's lock is gone, so another process may have taken over its work";

/// A file `LOCK.PID@HOST`, whose contents change with every heartbeat. No clocks are compared, since
/// those of two machines may differ.
struct Lease {
    path: PathBuf,
    /// Dropping the sender ends the thread.
    renewer: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Lease {
    /// `is_locked` says that we have the system's lock, so that no holder on this machine is alive.
    fn take(lock: &Path, is_locked: bool, heartbeat: Duration) -> io::Result<Option<Self>> {
        let mut path = lock.to_owned();
        path.as_mut_os_string().push(format!(".{}@{}", process::id(), host()));
        for attempt in 0_u32.. {
            for rival in leases(lock)? {
                match rival.state(is_locked, heartbeat) {
                    State::Held => return Ok(None),
                    State::Abandoned => ignore_missing(fs::remove_file(&rival.path))?,
                    State::Released => {}
                }
            }
            // Each writes before it looks, so of two that get here at once, at least one sees the other.
            fs::write(&path, "")?;
            let lease = Self { path: path.clone(), renewer: None };
            if leases(lock)?.len() == 1 {
                return lease.keep_renewing(heartbeat).map(Some);
            }
            drop(lease);
            let jitter = crc32fast::hash(format!("{path:?} {attempt}").as_bytes()) % 100;
            thread::sleep(heartbeat * jitter / 100);
        }
        Ok(None)
    }

    fn keep_renewing(mut self, heartbeat: Duration) -> io::Result<Self> {
        let ((sender, stop), path) = (mpsc::channel(), self.path.clone());
        let renew = move || {
            let beats = (0_u64..)
                .take_while(|_| stop.recv_timeout(heartbeat) == Err(RecvTimeoutError::Timeout));
            for beat in beats {
                // Over NFS, only opening and closing a file carries it between machines.
                let written = File::options()
                    .write(true)
                    .open(&path)
                    .and_then(|mut file| write!(file, "{beat}"));
                if written.is_err_and(|error| error.kind() == io::ErrorKind::NotFound) {
                    // All long work survives being killed, and none survives a second writer.
                    _ = writeln!(io::stderr(), "error: {}: {LOST}", path.display());
                    process::exit(1);
                }
            }
        };
        self.renewer = Some((sender, thread::Builder::new().stack_size(1 << 16).spawn(renew)?));
        Ok(self)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.renewer.take() {
            drop(sender);
            _ = thread.join();
        }
        _ = fs::remove_file(&self.path);
    }
}

/// A lease that was found on disk.
struct Found {
    path: PathBuf,
    /// Its holder, if that ran on this machine.
    local_process: Option<Pid>,
}

enum State {
    Held,
    Abandoned,
    Released,
}

impl Found {
    /// Where only a heartbeat can tell, this waits for one, or for the lease to expire.
    fn state(&self, is_locked: bool, heartbeat: Duration) -> State {
        match self.local_process.map(status) {
            Some(_) if is_locked => return State::Abandoned,
            Some(None | Some(ProcessStatus::Zombie)) => return State::Abandoned,
            Some(Some(ProcessStatus::Stop)) => return State::Held,
            // A running process may be another that has been given the same number.
            _ => {}
        }
        let (read, started) =
            (|| fs::read(&self.path).map_err(|error| error.kind()), Instant::now());
        let first = read();
        while started.elapsed() < EXPIRY_BEATS * heartbeat {
            match read() {
                Err(io::ErrorKind::NotFound) => return State::Released,
                now if now != first => return State::Held,
                _ => thread::sleep(heartbeat / 10),
            }
        }
        // One that we may not read may be in use.
        if first.is_err() { State::Held } else { State::Abandoned }
    }
}

fn leases(lock: &Path) -> io::Result<Vec<Found>> {
    let lock = std::path::absolute(lock)?;
    let prefix = format!("{}.", lock.file_name().unwrap_or_default().display());
    let parse = |path: PathBuf| {
        let name = path.file_name()?.to_string_lossy();
        let (pid, its_host) = name.strip_prefix(&prefix)?.split_once('@')?;
        Some(Found { local_process: Some(pid.parse().ok()?).filter(|_| its_host == host()), path })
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

fn ignore_missing(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| (error.kind() == io::ErrorKind::NotFound).then_some(()).ok_or(error))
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
            let holder = Lease { path, renewer: None }.keep_renewing(BEAT).unwrap();
            assert!(Lease::take(&lock, false, HEARTBEAT).unwrap().is_none());
            drop(holder);
            assert!(Lease::take(&lock, false, HEARTBEAT).unwrap().is_some());
            assert!(leases(&lock).unwrap().is_empty());
        }
    }

    #[test]
    fn a_system_lock_that_holds_on_one_machine_is_not_trusted() {
        let (_folder, lock, path) = left_by(1, "elsewhere");
        let _holder = Lease { path, renewer: None }.keep_renewing(BEAT).unwrap();
        assert!(Lock::take(&lock).unwrap().is_none());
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
