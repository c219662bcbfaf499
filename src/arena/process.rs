//! An engine's process: starting it, exchanging lines with it, logging them, and killing it with
//! all that it has started.

use std::{
    fmt::Display,
    fs::File,
    io::{self, BufRead, BufReader, Read, Write},
    path::Path,
    process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio},
    sync::{
        Arc, Mutex, OnceLock,
        mpsc::{self, Receiver},
    },
    thread,
    time::{Duration, Instant, SystemTime},
};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::{
    pipes::{Connection, MAX_LINES, PipeError},
    settings::EngineId,
};
use crate::{
    control::Control,
    format::FileError,
    notation::decode,
    protocol::read_line,
    system::{Kind, Outputs},
};

/// Dropping it kills the engine.
pub(super) struct Process<'a> {
    // Fields drop in order, and the engine's input must close before its tree is killed.
    pub connection: BufReader<Connection<'a>>,
    tree: ProcessTree,
    /// That of the topmost process.
    pub id: u32,
    /// Gets the last lines of stderr when that closes.
    stderr_tail: Receiver<String>,
    engine_log: EngineLog,
    /// Received since the last question.
    lines: u32,
}

impl<'a> Process<'a> {
    pub fn spawn(
        command: &[String],
        engine_log: EngineLog,
        control: &'a Control,
    ) -> io::Result<Self> {
        engine_log.write('#', format_args!("starting {}", shell_words::join(command)));
        let (tree, input, output, errors) = ProcessTree::spawn(command)?;
        let connection = BufReader::new(Connection::new(input, output, control)?);
        let ((sender, stderr_tail), log) = (mpsc::channel(), engine_log.clone());
        thread::Builder::new().spawn(move || sender.send(drain_stderr(errors, &log)))?;
        Ok(Self { connection, id: tree.0.id(), tree, stderr_tail, engine_log, lines: 0 })
    }

    /// Sends the lines in one write. The answer is due within `allowed`.
    pub fn ask(&mut self, lines: &[String], allowed: Duration) -> Result<(), PipeError> {
        let mut text = String::new();
        for line in lines {
            self.engine_log.write('>', line);
            text.extend([line, "\n"]);
        }
        let connection = self.connection.get_mut();
        self.lines = 0;
        connection.begin_exchange(allowed);
        Ok(connection.write_all(text.as_bytes())?)
    }

    pub fn receive(&mut self) -> Result<String, PipeError> {
        self.lines += 1;
        if self.lines > MAX_LINES {
            return Err(PipeError::Flood);
        }
        let line = read_line(&mut self.connection)?.ok_or(PipeError::Closed)?.text;
        self.engine_log.write('<', &line);
        Ok(line)
    }

    /// What became of an engine whose pipe has closed.
    pub fn describe_exit(&mut self) -> String {
        let Some(ending) = self.tree.ending(Duration::from_secs(1)) else {
            return "closed its pipe".to_owned();
        };
        match self.stderr_tail.recv_timeout(Duration::from_millis(500)) {
            Ok(words) if !words.is_empty() => format!("{ending}: {words}"),
            _ => ending,
        }
    }

    /// Adds a remark to the log.
    pub fn note(&self, text: impl Display) {
        self.engine_log.write('#', text);
    }
}

/// A process and its descendants. Dropping it kills them. The engine's input must be closed first.
struct ProcessTree(Box<dyn ChildWrapper>);

impl ProcessTree {
    fn spawn(words: &[String]) -> io::Result<(Self, ChildStdin, ChildStdout, ChildStderr)> {
        #[cfg(target_os = "linux")]
        let (mut command, arguments) = (super::keeper::command(), words);
        #[cfg(not(target_os = "linux"))]
        let (mut command, arguments) = (Command::new(&words[0]), &words[1..]);
        command.args(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut root = in_own_group(command).spawn()?;
        let (Some(input), Some(output), Some(errors)) =
            (root.stdin().take(), root.stdout().take(), root.stderr().take())
        else {
            unreachable!("all three are piped")
        };
        Ok((Self(root), input, output, errors))
    }

    /// How the engine ended, if it does so within `timeout`.
    fn ending(&mut self, timeout: Duration) -> Option<String> {
        let started = Instant::now();
        loop {
            match self.0.try_wait() {
                Ok(None) if started.elapsed() < timeout => thread::sleep(Duration::from_millis(1)),
                status => return status.ok()?.map(describe),
            }
        }
    }
}

impl Drop for ProcessTree {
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

/// Reads an engine's stderr to its end, so that it never blocks the engine, and returns the last
/// lines, which say why it crashed.
fn drain_stderr(errors: ChildStderr, engine_log: &EngineLog) -> String {
    const MAX_LINE_BYTES: u64 = 1000;
    const MAX_LOGGED_LINES: u64 = 10_000;
    /// A crash is often followed by a stack trace or a hint, so its cause is seldom the last line.
    const KEPT_LINES: usize = 3;
    let (mut errors, mut bytes, mut kept) = (BufReader::new(errors), Vec::new(), Vec::new());
    for count in 0_u64.. {
        bytes.clear();
        let Ok(1..) = errors.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes) else {
            break;
        };
        let line = decode(&bytes).replace(char::is_control, " ").trim().to_owned();
        if count < MAX_LOGGED_LINES {
            engine_log.write('!', &line);
        }
        if !line.is_empty() {
            kept.push(line);
            kept.drain(..kept.len().saturating_sub(KEPT_LINES));
        }
    }
    kept.join(" / ")
}

/// The file of every line exchanged with the engines. All game slots append to it.
pub(crate) struct Log {
    file: Mutex<File>,
    /// Why lines are missing, if any are. A full disk here is no reason to lose a game.
    pub(super) failure: OnceLock<io::Error>,
}

impl Log {
    /// Only an earlier log is appended to.
    pub fn open(path: &Path, outputs: &mut Outputs) -> Result<Arc<Self>, FileError> {
        outputs.claim(path, Kind::marked("log", "Z t1 e1 # starting "))?;
        let file = File::options().create(true).append(true).open(path);
        let file = file.map_err(|error| FileError::new(path, error))?;
        Ok(Arc::new(Self { file: Mutex::new(file), failure: OnceLock::new() }))
    }
}

/// One engine process's part of the log, if there is a log.
#[derive(Clone)]
pub(super) struct EngineLog {
    pub log: Option<Arc<Log>>,
    pub slot: usize,
    pub engine: EngineId,
}

impl EngineLog {
    /// `mark` is `>` for a line sent, `<` for one received, `!` for stderr and `#` for a remark.
    fn write(&self, mark: char, text: impl Display) {
        let Some(log) = &self.log else { return };
        let time = humantime::format_rfc3339_micros(SystemTime::now());
        let (slot, engine) = (self.slot + 1, self.engine.0 + 1);
        let text = text.to_string().replace(char::is_control, " ");
        let line = format!("{time} t{slot} e{engine} {mark} {text}\n");
        if let Ok(mut file) = log.file.lock()
            && let Err(error) = file.write_all(line.as_bytes())
        {
            _ = log.failure.set(error);
        }
    }
}
