//! Answers the positions on stdin, one a line: in order, on many threads, and each as it comes.

use std::{
    collections::BTreeMap,
    io::{self, BufRead, BufReader, IsTerminal, Write},
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, ensure};
use rayon::ThreadPool;

use super::progress::note;
use crate::{
    analysis::Problem,
    notation::{ReadOptions, decoded},
    protocol::{TextLine, read_line},
};

/// The text to print, or what was wrong with the line.
type LineResult = Result<String, String>;

/// Each thread makes an answerer of its own. In JSON a bad line gets an object too, so that output
/// and input keep in step.
pub(super) fn answer_stdin<F: FnMut(&Problem) -> anyhow::Result<String>>(
    pool: &ThreadPool,
    options: ReadOptions,
    is_json: bool,
    new_answerer: impl Fn() -> anyhow::Result<F> + Sync,
) -> anyhow::Result<()> {
    if io::stdin().is_terminal() {
        note("Type one position a line, and end with Ctrl-D.");
    }
    let input = Mutex::new((BufReader::new(decoded(io::stdin())), 0));
    let output = Mutex::new(Output { is_json, ..Output::default() });
    let work = || {
        let mut answerer = new_answerer()?;
        while let Some((number, line)) = next_line(&input).context("reading stdin")? {
            let answer = match read_problem(&line, options) {
                Ok(Some(problem)) => Ok(answerer(&problem)?),
                Ok(None) => Ok(String::new()),
                Err(error) => Err(error.to_string()),
            };
            lock(&output).add(number, answer)?;
        }
        anyhow::Ok(())
    };
    pool.broadcast(|_| work()).into_iter().collect::<anyhow::Result<()>>()?;
    let Output { written, bad_lines, .. } = *lock(&output);
    ensure!(bad_lines == 0, "{bad_lines} of {written} lines could not be read");
    Ok(())
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn next_line(input: &Mutex<(impl BufRead, usize)>) -> io::Result<Option<(usize, TextLine)>> {
    let (reader, number) = &mut *lock(input);
    *number += 1;
    Ok(read_line(reader)?.map(|line| (*number, line)))
}

/// `None` for a blank line or a comment.
fn read_problem(line: &TextLine, options: ReadOptions) -> anyhow::Result<Option<Problem>> {
    if line.text.starts_with('#') {
        return Ok(None);
    }
    line.error.map_or(Ok(()), Err)?;
    let read = || Problem::read(&line.text, "", options.without_guessing());
    Ok((!line.text.is_empty()).then(read).transpose()?.map(|(problem, _)| problem))
}

#[derive(Default)]
struct Output {
    is_json: bool,
    /// Answers that came before those of earlier lines.
    early: BTreeMap<usize, LineResult>,
    written: usize,
    bad_lines: usize,
    is_closed: bool,
}

impl Output {
    fn add(&mut self, number: usize, answer: LineResult) -> io::Result<()> {
        if self.is_closed {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        self.early.insert(number, answer);
        while let Some(answer) = self.early.remove(&(self.written + 1)) {
            self.written += 1;
            self.write(answer).inspect_err(|_| self.is_closed = true)?;
        }
        Ok(())
    }

    fn write(&mut self, answer: LineResult) -> io::Result<()> {
        let text = match answer {
            Ok(text) if self.is_json || text.is_empty() => text,
            Ok(text) => text + "\n",
            Err(error) => {
                self.bad_lines += 1;
                note(format_args!("error: line {}: {error}", self.written));
                let object = serde_json::json!({ "input_line": self.written, "error": error });
                if self.is_json { format!("{object}\n") } else { String::new() }
            }
        };
        io::stdout().write_all(text.as_bytes())
    }
}
