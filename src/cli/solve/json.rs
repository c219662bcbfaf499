//! An answer as one line of JSON.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::{
    analysis::{Answer, Appraisal, Problem},
    game::{Side, Total},
    notation::joined,
};

#[derive(Serialize)]
struct Report<'a> {
    position: String,
    #[serde(flatten)]
    value: Value,
    moves: Vec<MoveValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    build: Option<&'a str>,
}

#[derive(Serialize)]
struct MoveValue {
    r#move: char,
    #[serde(flatten)]
    value: Value,
}

#[derive(Serialize)]
struct Value {
    exact: bool,
    south: Seeds,
    north: Seeds,
    proven: Proven,
    line: String,
}

#[derive(Serialize)]
struct Proven {
    south_at_least: Seeds,
    north_at_least: Seeds,
    result: Option<&'static str>,
}

/// A whole number, unless it ends in a half.
struct Seeds(Total);

impl Serialize for Seeds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.halves() % 2 {
            0 => serializer.serialize_u8(self.0.halves() / 2),
            _ => serializer.serialize_f64(self.0.into()),
        }
    }
}

impl Value {
    fn new(problem: &Problem, appraisal: &Appraisal) -> Self {
        let [south, north] = problem.totals(appraisal.lead).map(Seeds);
        let [south_at_least, north_at_least] = problem.least_totals(appraisal.proven).map(Seeds);
        let result = problem.proven_result(appraisal.proven).map(|winner| match winner {
            Some(Side::South) => "south",
            Some(Side::North) => "north",
            None => "draw",
        });
        let proven = Proven { south_at_least, north_at_least, result };
        Self {
            exact: appraisal.proven.is_exact(),
            south,
            north,
            proven,
            line: joined(&appraisal.line),
        }
    }
}

pub(super) fn write(
    out: &mut impl Write,
    problem: &Problem,
    answer: &Answer,
    build: Option<&str>,
) -> io::Result<()> {
    let moves = answer.moves.iter().map(|appraisal| MoveValue {
        r#move: appraisal.line[0].letter(),
        value: Value::new(problem, appraisal),
    });
    let value = Value::new(problem, &answer.position);
    let report = Report { position: problem.to_string(), value, moves: moves.collect(), build };
    writeln!(out, "{}", serde_json::to_string(&report)?)
}
