//! One of the two builds, and how it does each kind of work.

use std::{
    ffi::OsStr,
    fs::{self, File},
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, bail, ensure};
use tempfile::TempDir;

use crate::{inputs::Input, jobs::Work};

/// Does a job once, and gives the time that it took.
pub type Turn<'a> = Box<dyn FnMut() -> anyhow::Result<Duration> + 'a>;

pub struct Build {
    program: PathBuf,
    python: Option<PathBuf>,
    tables: PathBuf,
    large_tables: Option<PathBuf>,
    /// Its working folder, with the inputs. It is also its data directory, so the user's tables are not used.
    home: TempDir,
}

impl Build {
    pub fn new(
        program: &Path,
        python: Option<PathBuf>,
        tables: &Path,
        large_tables: Option<PathBuf>,
        inputs: &[Input],
    ) -> anyhow::Result<Self> {
        let home = tempfile::tempdir()?;
        inputs.iter().try_for_each(|(name, text)| fs::write(home.path().join(name), text))?;
        Ok(Self { program: program.into(), python, tables: tables.into(), large_tables, home })
    }

    /// Whether all that the work needs has been named.
    pub fn can_try(&self, work: &Work) -> bool {
        match work {
            Work::Run(line) => self.large_tables.is_some() || !line.contains("LARGE_TABLES"),
            Work::Ask(..) => true,
            Work::Python(_) => self.python.is_some(),
        }
    }

    pub fn prepare<'a>(&'a self, work: &'a Work) -> anyhow::Result<Turn<'a>> {
        Ok(match *work {
            Work::Run(lines) => {
                let (setup, timed) = lines.rsplit_once("; ").unwrap_or(("", lines));
                self.empty_folder("made")?;
                setup.split_terminator("; ").try_for_each(|line| self.run(line).map(drop))?;
                Box::new(move || self.empty_folder("out").and_then(|()| self.run(timed)))
            }
            Work::Ask(fields, file) => {
                let (board, requests) = (Board::start(self)?, self.requests(fields, file)?);
                Box::new(move || requests.iter().map(|request| board.ask(request)).sum())
            }
            Work::Python(statement) => Box::new(move || self.call(statement)),
        })
    }

    fn empty_folder(&self, name: &str) -> anyhow::Result<()> {
        let folder = self.home.path().join(name);
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        Ok(fs::create_dir(folder)?)
    }

    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.home).env("XDG_DATA_HOME", self.home.path()).stdin(Stdio::null());
        command
    }

    fn run(&self, line: &str) -> anyhow::Result<Duration> {
        let mut command = self.command(&self.program);
        let mut words = line.split(' ');
        while let Some(word) = words.next() {
            match word {
                "<" => command.stdin(File::open(
                    self.home.path().join(words.next().context(line.to_owned())?),
                )?),
                "PROGRAM" => command.arg(&*shell_words::quote(&self.program.to_string_lossy())),
                "TABLES" => command.arg(&self.tables),
                "TablePath=TABLES" => command
                    .arg([OsStr::new("TablePath="), self.tables.as_ref()].join(OsStr::new(""))),
                "LARGE_TABLES" => {
                    command.arg(self.large_tables.as_ref().context("no large tables")?)
                }
                _ => command.arg(word),
            };
        }
        let started = Instant::now();
        output_of(command.stdout(Stdio::null()))?;
        Ok(started.elapsed())
    }

    fn call(&self, statement: &str) -> anyhow::Result<Duration> {
        let mut python = self.command(self.python.as_ref().context("no Python")?);
        python.args(["-c", include_str!("calls.py")]).arg(&self.tables).arg(statement);
        Ok(Duration::from_secs_f64(output_of(&mut python)?.trim().parse()?))
    }

    /// Each is a line of JSON and then a file. A last word in capitals names an input, and each line
    /// of that takes its place in one request.
    fn requests(&self, fields: &str, file: Option<&str>) -> anyhow::Result<Vec<String>> {
        let input = |name: &str| fs::read_to_string(self.home.path().join(name));
        let file = file.map(input).transpose()?.unwrap_or_default();
        let request = |fields: &str| format!("{{{fields}}}\n{file}");
        let start = fields.trim_end_matches(|it: char| it.is_ascii_uppercase() || it == '_');
        Ok(match &fields[start.len()..] {
            "" => vec![request(fields)],
            name => input(name)?.lines().map(|line| request(&format!("{start}{line}"))).collect(),
        })
    }
}

/// Its standard output, or the first line of its complaint.
fn output_of(command: &mut Command) -> anyhow::Result<String> {
    let output = command.output()?;
    if !output.status.success() {
        let errors = String::from_utf8_lossy(&output.stderr);
        let is_error = |line: &&str| line.starts_with("error") || line.contains("Error");
        bail!("{}", errors.lines().find(is_error).unwrap_or(&errors));
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// A build's `gui`, on a free port of this machine.
struct Board {
    server: Child,
    host: String,
}

impl Board {
    fn start(build: &Build) -> anyhow::Result<Self> {
        let mut gui = build.command(&build.program);
        gui.args("gui --port 0 --no-open --threads 1 --dir".split(' ')).arg(&build.tables);
        let server = gui.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (mut board, mut address) = (Self { server, host: String::new() }, String::new());
        BufReader::new(board.server.stdout.take().context("no pipe")?).read_line(&mut address)?;
        board.host = address.split('/').nth(2).context("the board did not start")?.to_owned();
        Ok(board)
    }

    fn ask(&self, request: &str) -> anyhow::Result<Duration> {
        let (host, length, mut reply) = (&self.host, request.len(), String::new());
        let head = format!("POST /api/quick HTTP/1.0\r\nHost: {host}\r\nContent-Length: {length}");
        let message = format!("{head}\r\n\r\n{request}");
        let (mut stream, started) = (TcpStream::connect(host)?, Instant::now());
        stream.write_all(message.as_bytes())?;
        stream.read_to_string(&mut reply)?;
        let (time, answer) = (started.elapsed(), reply.lines().last().unwrap_or_default());
        ensure!(answer.starts_with("{\"answer\":"), "{answer:.80}");
        Ok(time)
    }
}

impl Drop for Board {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}
