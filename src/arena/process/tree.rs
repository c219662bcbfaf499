//! An engine's process with all that it starts, which live and die together.

use std::{
    io,
    process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

/// Dropping it kills the tree. The engine's input must be closed first.
pub(super) struct Tree {
    root: Child,
}

impl Tree {
    pub fn spawn(words: &[String]) -> io::Result<(Self, ChildStdin, ChildStdout, ChildStderr)> {
        let mut command = launcher(words);
        // Its own group keeps the terminal's Ctrl-C from it, which would look like a crash.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, NEW_PROCESS_GROUP);
        let mut root =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (Some(input), Some(output), Some(errors)) =
            (root.stdin.take(), root.stdout.take(), root.stderr.take())
        else {
            unreachable!("all three are piped")
        };
        Ok((Self { root }, input, output, errors))
    }

    /// How the engine ended, if it does so within `patience`.
    pub fn ending(&mut self, patience: Duration) -> Option<String> {
        let started = Instant::now();
        loop {
            match self.root.try_wait() {
                Ok(None) if started.elapsed() < patience => thread::sleep(Duration::from_millis(1)),
                status => return status.ok()?.map(describe),
            }
        }
    }

    #[cfg(unix)]
    fn kill(&mut self) {
        use rustix::process::{Pid, Signal, kill_process_group};
        if cfg!(target_os = "linux") {
            // The keeper is at work, and reaches further than the group does.
            self.ending(Duration::from_secs(5));
        }
        _ = kill_process_group(Pid::from_child(&self.root), Signal::KILL);
    }

    #[cfg(not(unix))]
    fn kill(&mut self) {
        if self.ending(Duration::ZERO).is_none() {
            let id = self.root.id().to_string();
            _ = Command::new("taskkill").args(["/T", "/F", "/PID", &id]).output();
        }
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.kill();
        _ = self.root.kill();
        _ = self.root.wait();
    }
}

#[cfg(windows)]
const NEW_PROCESS_GROUP: u32 = 0x200;

#[cfg(target_os = "linux")]
fn launcher(words: &[String]) -> Command {
    // This path holds even after a build has replaced the program's file.
    let mut command = Command::new("/proc/self/exe");
    command.args([super::keeper::SUBCOMMAND, "--"]).args(words);
    command
}

#[cfg(not(target_os = "linux"))]
fn launcher(words: &[String]) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

fn describe(status: ExitStatus) -> String {
    match status.code() {
        #[cfg(target_os = "linux")]
        Some(code @ 129..=192) => {
            format!("was killed by signal {}", code - super::keeper::SIGNALLED)
        }
        #[cfg(target_os = "linux")]
        Some(super::keeper::NOT_STARTED) => "could not be run".to_owned(),
        Some(code) => format!("exited with status {code}"),
        None => format!("was killed by {status}"),
    }
}
