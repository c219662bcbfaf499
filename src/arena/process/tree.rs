//! An engine's process with all that it starts, which live and die together.

use std::{
    io,
    process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

use process_wrap::std::{ChildWrapper, CommandWrap};

/// Dropping it kills the tree. The engine's input must be closed first.
pub(super) struct Tree(Box<dyn ChildWrapper>);

impl Tree {
    pub fn spawn(words: &[String]) -> io::Result<(Self, ChildStdin, ChildStdout, ChildStderr)> {
        let mut command = launcher(words);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut root = in_own_group(command).spawn()?;
        let (Some(input), Some(output), Some(errors)) =
            (root.stdin().take(), root.stdout().take(), root.stderr().take())
        else {
            unreachable!("all three are piped")
        };
        Ok((Self(root), input, output, errors))
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }

    /// How the engine ended, if it does so within `timeout`.
    pub fn ending(&mut self, timeout: Duration) -> Option<String> {
        let started = Instant::now();
        loop {
            match self.0.try_wait() {
                Ok(None) if started.elapsed() < timeout => thread::sleep(Duration::from_millis(1)),
                status => return status.ok()?.map(describe),
            }
        }
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        if cfg!(target_os = "linux") {
            // The keeper also kills descendants that have left the group, so let it finish.
            self.ending(Duration::from_secs(5));
        }
        _ = self.0.start_kill();
        _ = self.0.wait();
    }
}

/// A group can be killed as a whole. It also keeps the terminal's Ctrl-C from the engine, whose
/// death would look like a crash.
fn in_own_group(command: Command) -> CommandWrap {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    {
        use process_wrap::std::{CreationFlags, JobObject, KillOnDrop};
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        // With `KillOnDrop`, Windows ends the job even if the runner is killed.
        command.wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP)).wrap(JobObject).wrap(KillOnDrop);
    }
    command
}

#[cfg(target_os = "linux")]
fn launcher(words: &[String]) -> Command {
    let mut command = super::keeper::command();
    command.args(words);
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
