//! Answers positions, one a line: in order, on many threads, and each as it comes.

use std::{
    collections::BTreeMap,
    io::{self, BufReader, IsTerminal, Read, Write},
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

const INPUT_BUFFER_BYTES: usize = 1 << 16;

/// The text to print, or what was wrong with the line.
pub(super) type LineResult = Result<String, String>;

/// Gives each of some positions its text, or why it has none.
pub(super) trait Answerer: FnMut(&[Problem]) -> anyhow::Result<Vec<LineResult>> {}

impl<F: FnMut(&[Problem]) -> anyhow::Result<Vec<LineResult>>> Answerer for F {}

/// An answerer that has a text for every position.
pub(super) fn one_by_one(
    mut answer: impl FnMut(&Problem) -> anyhow::Result<String>,
) -> impl Answerer {
    move |problems: &[Problem]| problems.iter().map(|problem| answer(problem).map(Ok)).collect()
}

/// In JSON and CSV a bad line gets an answer too, so that output and input keep in step.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    /// A line break follows each answer.
    Text,
    Json,
    /// The last column is for an error.
    Csv {
        columns: usize,
    },
}

impl Layout {
    pub const fn json_or_text(is_json: bool) -> Self {
        if is_json { Self::Json } else { Self::Text }
    }

    fn error(self, line: usize, error: &str) -> String {
        match self {
            Self::Text => String::new(),
            Self::Json => {
                format!("{}\n", serde_json::json!({ "input_line": line, "error": error }))
            }
            Self::Csv { columns } => {
                let error = error.replace('"', "\"\"");
                format!("{}\"line {line}: {error}\"\n", ",".repeat(columns - 1))
            }
        }
    }
}

pub(super) struct Batch {
    pub pool: ThreadPool,
    pub options: ReadOptions,
    pub layout: Layout,
    /// The most that a thread takes. It never waits for more than one.
    pub lines_at_once: usize,
}

impl Batch {
    pub fn answer_stdin<F: Answerer>(
        &self,
        new_answerer: impl Fn() -> anyhow::Result<F> + Sync,
    ) -> anyhow::Result<()> {
        if io::stdin().is_terminal() {
            note("Type one position a line, and end with Ctrl-D.");
        }
        self.answer(decoded(io::stdin()), new_answerer)
    }

    /// Each thread makes an answerer of its own.
    pub fn answer<F: Answerer>(
        &self,
        input: impl Read + Send,
        new_answerer: impl Fn() -> anyhow::Result<F> + Sync,
    ) -> anyhow::Result<()> {
        let reader = BufReader::with_capacity(INPUT_BUFFER_BYTES, input);
        let (input, output) =
            (Mutex::new(Input { reader, read: 0 }), Mutex::new(Output::default()));
        let work = || {
            let mut answerer = new_answerer()?;
            loop {
                let (before, lines) =
                    lock(&input).take(self.lines_at_once).context("reading stdin")?;
                if lines.is_empty() {
                    return anyhow::Ok(());
                }
                let answers = self.answer_lines(&lines, &mut answerer)?;
                lock(&output).add(before, answers, self.layout)?;
            }
        };
        self.pool.broadcast(|_| work()).into_iter().collect::<anyhow::Result<()>>()?;
        let Output { written, bad_lines, .. } = *lock(&output);
        ensure!(bad_lines == 0, "{bad_lines} of {written} lines could not be answered");
        Ok(())
    }

    fn answer_lines(
        &self,
        lines: &[TextLine],
        answerer: &mut impl Answerer,
    ) -> anyhow::Result<Vec<LineResult>> {
        let mut results = vec![Ok(String::new()); lines.len()];
        let (mut places, mut problems) = (Vec::new(), Vec::with_capacity(lines.len()));
        for (place, line) in lines.iter().enumerate() {
            match read_problem(line, self.options) {
                Ok(Some(problem)) => {
                    places.push(place);
                    problems.push(problem);
                }
                Ok(None) => {}
                Err(error) => results[place] = Err(error.to_string()),
            }
        }
        for (place, answer) in places.into_iter().zip(answerer(&problems)?) {
            results[place] = answer;
        }
        Ok(results)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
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

struct Input<R> {
    reader: BufReader<R>,
    read: usize,
}

impl<R: Read> Input<R> {
    /// The number of lines before these, and the next line with any that have already arrived.
    fn take(&mut self, most: usize) -> io::Result<(usize, Vec<TextLine>)> {
        let mut lines = Vec::from_iter(read_line(&mut self.reader)?);
        while lines.len() < most && self.reader.buffer().contains(&b'\n') {
            lines.extend(read_line(&mut self.reader)?);
        }
        self.read += lines.len();
        Ok((self.read - lines.len(), lines))
    }
}

#[derive(Default)]
struct Output {
    /// Answers that came before those of earlier lines, by the number of those lines.
    early: BTreeMap<usize, Vec<LineResult>>,
    written: usize,
    bad_lines: usize,
    is_closed: bool,
}

impl Output {
    fn add(&mut self, before: usize, answers: Vec<LineResult>, layout: Layout) -> io::Result<()> {
        if self.is_closed {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        self.early.insert(before, answers);
        while let Some(answers) = self.early.remove(&self.written) {
            let text: String =
                answers.into_iter().map(|answer| self.text(answer, layout)).collect();
            io::stdout().write_all(text.as_bytes()).inspect_err(|_| self.is_closed = true)?;
        }
        Ok(())
    }

    fn text(&mut self, answer: LineResult, layout: Layout) -> String {
        self.written += 1;
        match (answer, layout) {
            (Ok(text), Layout::Text) if !text.is_empty() => text + "\n",
            (Ok(text), _) => text,
            (Err(error), _) => {
                self.bad_lines += 1;
                note(format_args!("error: line {}: {error}", self.written));
                layout.error(self.written, &error)
            }
        }
    }
}
