//! An answer for people.

use std::io::{self, Write};

use crate::{
    analysis::{Answer, Appraisal, Problem},
    notation::joined,
};

pub(super) fn write(
    out: &mut impl Write,
    problem: &Problem,
    answer: &Answer,
    advice: Option<&str>,
) -> io::Result<()> {
    let position = &answer.position;
    let [south, north] = problem.totals(position.lead);
    writeln!(out, "Position:  {problem}")?;
    let [south_least, north_least] = problem.least_totals(position.proven);
    let result = match problem.proven_result(position.proven) {
        Some(Some(winner)) => format!("{winner} wins"),
        Some(None) => "a draw".to_owned(),
        None => "the result is open".to_owned(),
    };
    if position.proven.is_exact() {
        writeln!(out, "Exact:     South {south}, North {north}: {result}")?;
    } else {
        writeln!(
            out,
            "Proven:    South at least {south_least}, North at least {north_least}: {result}"
        )?;
        writeln!(out, "Estimated: South {south}, North {north}")?;
    }
    if answer.moves.is_empty() {
        return writeln!(out, "The game is over.");
    }
    writeln!(out, "Line:      {}", joined(&position.line))?;
    for appraisal in &answer.moves {
        writeln!(out, "Move {}:    {}", appraisal.line[0], value(problem, appraisal))?;
    }
    advice.map_or(Ok(()), |command| writeln!(out, "For an exact answer, run: {command}"))
}

fn value(problem: &Problem, appraisal: &Appraisal) -> String {
    let [south, north] = problem.totals(appraisal.lead);
    if appraisal.proven.is_exact() {
        return format!("{south}-{north}");
    }
    let [south_least, north_least] = problem.least_totals(appraisal.proven);
    format!("about {south}-{north} (proven: South at least {south_least}, North {north_least})")
}
