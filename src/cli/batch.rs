//! Reads positions that come one a line, and prints their answers.

use std::io::{self, IsTerminal, Read, Write};

use anyhow::ensure;
use rayon::ThreadPool;

use super::{
    games::{Notes, choice},
    progress::note,
};
use crate::{
    analysis::Problem,
    batch::map_lines,
    notation::{Note, ReadOptions, decoded},
    protocol::TextLine,
};

/// The text for a position, or why it has none.
pub(super) type Answer = Result<String, String>;

/// Answers each of some positions. An error ends the batch.
pub(super) trait Answerer: FnMut(&[Problem]) -> anyhow::Result<Vec<Answer>> {}

impl<F: FnMut(&[Problem]) -> anyhow::Result<Vec<Answer>>> Answerer for F {}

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

    fn write_error(self, out: &mut Vec<u8>, line: usize, error: &str) -> io::Result<()> {
        match self {
            Self::Text => Ok(()),
            Self::Json => {
                writeln!(out, "{}", serde_json::json!({ "input_line": line, "error": error }))
            }
            Self::Csv { columns } => {
                let error = format!("line {line}: {error}");
                let row = std::iter::repeat_n("", columns - 1).chain([&*error]);
                Ok(csv::Writer::from_writer(out).write_record(row)?)
            }
        }
    }
}

pub(super) struct Batch {
    pub pool: ThreadPool,
    pub options: ReadOptions,
    pub layout: Layout,
    /// The most that a thread takes at a time.
    pub lines_at_once: usize,
}

impl Batch {
    pub fn answer_stdin<F: Answerer>(
        self,
        new_answerer: impl Fn() -> anyhow::Result<F> + Sync,
    ) -> anyhow::Result<()> {
        if io::stdin().is_terminal() {
            note("Type one position a line, and end with Ctrl-D.");
        }
        self.answer(decoded(io::stdin()), new_answerer)
    }

    /// Each thread makes an answerer of its own.
    pub fn answer<F: Answerer>(
        self,
        input: impl Read + Send,
        new_answerer: impl Fn() -> anyhow::Result<F> + Sync,
    ) -> anyhow::Result<()> {
        let Self { pool, options, layout, lines_at_once } = self;
        let (mut number, mut bad_lines, mut notes) = (0, 0, Notes::default());
        let print = |lines: Vec<Line>| {
            let mut out = Vec::new();
            for line in lines {
                number += 1;
                let Some((answer, remarks)) = line else { continue };
                remarks
                    .iter()
                    .for_each(|it| notes.add(format_args!("line {number}: {}", it.text())));
                match answer {
                    Ok(text) if matches!(layout, Layout::Text) => writeln!(out, "{text}")?,
                    Ok(text) => out.extend(text.as_bytes()),
                    Err(error) => {
                        bad_lines += 1;
                        note(format_args!("error: line {number}: {error}"));
                        layout.write_error(&mut out, number, &error)?;
                    }
                }
            }
            io::stdout().write_all(&out)
        };
        let new_worker = || {
            let mut answerer = new_answerer()?;
            Ok(move |texts: &[TextLine]| answer_lines(texts, options, &mut answerer))
        };
        map_lines(&pool, input, lines_at_once, new_worker, print)?;
        ensure!(bad_lines == 0, "{bad_lines} of {number} lines could not be answered");
        Ok(())
    }
}

/// A line's answer, and the reader's notes on it. `None` if it is blank, or a comment.
type Line = Option<(Answer, Vec<Note>)>;

fn answer_lines(
    texts: &[TextLine],
    options: ReadOptions,
    answerer: &mut impl Answerer,
) -> anyhow::Result<Vec<Line>> {
    let mut problems = Vec::with_capacity(texts.len());
    let mut read = |TextLine { text, error }: &TextLine| -> Result<Vec<Note>, String> {
        error.as_ref().map_or(Ok(()), |too_long| Err(too_long.to_string()))?;
        let (problem, notes) = Problem::read(text, "", options)
            .map_err(|error| format!("{error}{}", choice(error.numberings())))?;
        problems.push(problem);
        Ok(notes)
    };
    let lines =
        Vec::from_iter(texts.iter().map(|it| (!Problem::is_blank(&it.text)).then(|| read(it))));
    let mut answers = answerer(&problems)?.into_iter();
    let answered = |line: Option<_>| match line? {
        Ok(notes) => Some((answers.next().expect("every position has an answer"), notes)),
        Err(error) => Some((Err(error), Vec::new())),
    };
    Ok(lines.into_iter().map(answered).collect())
}
