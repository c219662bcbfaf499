//! A solution for people.

use std::fmt;

use crate::{
    analysis::Solution,
    game::{Certainty, Side, Value},
    notation::joined,
};

const SIDES: [Side; 2] = [Side::South, Side::North];

/// With the command that would make it exact.
pub(super) struct Text<'a>(pub &'a Solution, pub Option<String>);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self(solution, build), value) = (self, self.0.value());
        let [south, north] = SIDES.map(|side| solution.total(value, side));
        writeln!(f, "Position:  {}", solution.problem())?;
        let result = match solution.proven_winner(value) {
            Some(Some(winner)) => format!("{winner} wins"),
            Some(None) => "a draw".to_owned(),
            None => "the result is open".to_owned(),
        };
        if value.certainty() == Certainty::Exact {
            writeln!(f, "Exact:     South {south}, North {north}: {result}")?;
        } else {
            let least =
                SIDES.map(|side| format!("{side} at least {}", solution.least_total(value, side)));
            writeln!(f, "Proven:    {}: {result}", least.join(", "))?;
            writeln!(f, "Estimated: South {south}, North {north}")?;
        }
        if solution.moves().is_empty() {
            return writeln!(f, "The game is over.");
        }
        writeln!(f, "Line:      {}", joined(solution.pv()))?;
        for valued in solution.moves() {
            writeln!(f, "Move {}:    {}", valued.first(), totals(solution, valued.value()))?;
        }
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
