//! Prints the answers to positions that come one a line.

use std::io::{self, IsTerminal, Read, Write};

use anyhow::ensure;
use rayon::ThreadPool;

use super::{
    games::{Notes, choice},
    progress::note,
};
pub(super) use crate::batch::one_by_one;
use crate::{
    batch::{self, Answerer, Line},
    notation::{ReadOptions, decoded},
};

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
                let answer = match line {
                    Line::Skipped => continue,
                    Line::TooLong(error) => Err(error),
                    Line::Unreadable(error) => {
                        Err(format!("{error}{}", choice(error.numberings())))
                    }
                    Line::Answered(answer, remarks) => {
                        remarks
                            .iter()
                            .for_each(|it| notes.add(format_args!("line {number}: {}", it.text())));
                        answer
                    }
                };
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
        batch::Batch { pool, options, lines_at_once }.run(input, new_answerer, print)?;
        ensure!(bad_lines == 0, "{bad_lines} of {number} lines could not be answered");
        Ok(())
    }
}
