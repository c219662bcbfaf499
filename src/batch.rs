//! Answers positions, one a line: in order, on many threads, and each as soon as it has come.

use std::{
    collections::BTreeMap,
    io::{self, BufReader, Read},
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::Context;
use rayon::ThreadPool;

use crate::{
    analysis::Problem,
    notation::{Note, ReadError, ReadOptions},
    protocol::{TextLine, read_line},
};

const INPUT_BUFFER_BYTES: usize = 1 << 16;

/// The text for a position, or why it has none.
pub(crate) type Answer = Result<String, String>;

/// Answers each of some positions. An error ends the batch.
pub(crate) trait Answerer: FnMut(&[Problem]) -> anyhow::Result<Vec<Answer>> {}

impl<F: FnMut(&[Problem]) -> anyhow::Result<Vec<Answer>>> Answerer for F {}

/// An answerer that has a text for every position.
pub(crate) fn one_by_one(
    mut answer: impl FnMut(&Problem) -> anyhow::Result<String>,
) -> impl Answerer {
    move |problems: &[Problem]| problems.iter().map(|problem| answer(problem).map(Ok)).collect()
}

/// What came of one line of input.
pub(crate) enum Line {
    /// It is blank, or a comment.
    Skipped,
    TooLong(String),
    Unreadable(ReadError),
    Answered(Answer, Vec<Note>),
}

pub(crate) struct Batch {
    pub pool: ThreadPool,
    pub options: ReadOptions,
    /// The most that a thread takes. It never waits for more than one.
    pub lines_at_once: usize,
}

impl Batch {
    /// Each thread makes an answerer of its own. `on_lines` gets every line, in order.
    pub fn run<F: Answerer>(
        &self,
        input: impl Read + Send,
        new_answerer: impl Fn() -> anyhow::Result<F> + Sync,
        on_lines: impl FnMut(Vec<Line>) -> io::Result<()> + Send,
    ) -> anyhow::Result<()> {
        let reader = BufReader::with_capacity(INPUT_BUFFER_BYTES, input);
        let input = Mutex::new(Input { reader, taken: 0 });
        let output =
            Mutex::new(Output { on_lines: Some(on_lines), early: BTreeMap::new(), given: 0 });
        let work = || {
            let mut answerer = new_answerer()?;
            loop {
                let (before, texts) =
                    lock(&input).take(self.lines_at_once).context("reading stdin")?;
                if texts.is_empty() {
                    return anyhow::Ok(());
                }
                let lines = self.answer(&texts, &mut answerer)?;
                lock(&output).add(before, lines)?;
            }
        };
        self.pool.broadcast(|_| work()).into_iter().collect()
    }

    fn answer(
        &self,
        texts: &[TextLine],
        answerer: &mut impl Answerer,
    ) -> anyhow::Result<Vec<Line>> {
        let mut problems = Vec::with_capacity(texts.len());
        let read = |TextLine { text, error }: &TextLine| {
            if Problem::is_blank(text) {
                return Line::Skipped;
            }
            if let Some(error) = error {
                return Line::TooLong(error.to_string());
            }
            Problem::read(text, "", self.options).map_or_else(
                Line::Unreadable,
                |(problem, notes)| {
                    problems.push(problem);
                    Line::Answered(Ok(String::new()), notes)
                },
            )
        };
        let mut lines: Vec<_> = texts.iter().map(read).collect();
        let mut answers = answerer(&problems)?.into_iter();
        for line in &mut lines {
            if let Line::Answered(answer, _) = line {
                *answer = answers.next().expect("an answerer answers every position");
            }
        }
        Ok(lines)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Input<R> {
    reader: BufReader<R>,
    taken: usize,
}

impl<R: Read> Input<R> {
    /// The number of lines before these, and the next line with any that have already arrived.
    fn take(&mut self, most: usize) -> io::Result<(usize, Vec<TextLine>)> {
        let mut lines = Vec::from_iter(read_line(&mut self.reader)?);
        while lines.len() < most && self.reader.buffer().contains(&b'\n') {
            lines.extend(read_line(&mut self.reader)?);
        }
        self.taken += lines.len();
        Ok((self.taken - lines.len(), lines))
    }
}

/// Puts the threads' lines back in order.
struct Output<F> {
    /// `None` once it has failed, which ends the other threads too.
    on_lines: Option<F>,
    /// Lines that were answered before earlier ones, by the number of lines before them.
    early: BTreeMap<usize, Vec<Line>>,
    given: usize,
}

impl<F: FnMut(Vec<Line>) -> io::Result<()>> Output<F> {
    fn add(&mut self, before: usize, lines: Vec<Line>) -> io::Result<()> {
        let mut on_lines = self.on_lines.take().ok_or(io::ErrorKind::BrokenPipe)?;
        self.early.insert(before, lines);
        while let Some(lines) = self.early.remove(&self.given) {
            self.given += lines.len();
            on_lines(lines)?;
        }
        self.on_lines = Some(on_lines);
        Ok(())
    }
}
