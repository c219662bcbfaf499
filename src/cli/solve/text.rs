//! A solution for people.

use std::fmt;

use crate::{
    analysis::{Aim, Solution},
    game::{Certainty, Side, Value},
    notation::joined,
};

const SIDES: [Side; 2] = [Side::South, Side::North];

/// What can be shown before there is a line.
pub(super) struct Values<'a>(pub &'a Solution, pub Aim);

impl fmt::Display for Values<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (&Self(solution, aim), value) = (self, self.0.value());
        let ([south, north], proven) =
            (SIDES.map(|side| solution.total(value, side)), solution.proven(value));
        writeln!(f, "Position:  {}", solution.problem())?;
        if aim == Aim::Result {
            let label = if proven.result.is_some() { "Proven:" } else { "Unproven:" };
            return writeln!(f, "{label:10} {}", proven.result_in_words());
        }
        if value.certainty() == Certainty::Exact {
            writeln!(f, "Exact:     South {south}, North {north}: {}", proven.result_in_words())?;
        } else {
            writeln!(f, "Proven:    {proven}")?;
            writeln!(f, "Estimated: South {south}, North {north}")?;
        }
        solution.moves().iter().try_for_each(|valued| {
            writeln!(f, "Move {}:    {}", valued.first(), totals(solution, valued.value()))
        })
    }
}

/// The rest, with the command that would make it exact.
pub(super) struct Line<'a>(pub &'a Solution, pub Option<String>);

impl fmt::Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(solution, build) = self;
        if solution.moves().is_empty() {
            return writeln!(f, "The game is over.");
        }
        let cut = if solution.is_cut(solution.value(), solution.pv()) { " (cut)" } else { "" };
        writeln!(f, "Line:      {}{cut}", joined(solution.pv()))?;
        if let Some(error) = solution.bad_table() {
            writeln!(
                f,
                "The answer is no longer exact, since {} can't be used.",
                error.path().display()
            )?;
        }
        build.iter().try_for_each(|command| writeln!(f, "For an exact answer, run: {command}"))
    }
}

fn totals(solution: &Solution, value: Value) -> String {
    let [south, north] = SIDES.map(|side| solution.total(value, side));
    if value.certainty() == Certainty::Exact {
        return format!("{south}-{north}");
    }
    let [south_least, north_least] = SIDES.map(|side| solution.least_total(value, side));
    format!("about {south}-{north} (proven: South at least {south_least}, North {north_least})")
}
