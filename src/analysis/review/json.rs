//! A review as JSON. Plies are counted from 1.

use serde::{Serialize, Serializer};

use super::{Judgement, PlayerSummary, Review, ReviewedMove};
use crate::game::{Side, Value, ValuedMove};

#[derive(Serialize)]
struct Fields<'a> {
    start: String,
    rules: &'static str,
    result: Option<String>,
    recorded: Option<Recorded>,
    south: PlayerSummary,
    north: PlayerSummary,
    turning_point: Option<usize>,
    proven_from: Option<usize>,
    moves: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Recorded {
    winner: Option<String>,
    score: Option<String>,
    dispute: Option<String>,
}

#[derive(Serialize)]
struct Row<'a> {
    ply: usize,
    r#move: char,
    captured: u8,
    own_marks: Vec<String>,
    reviewed: bool,
    #[serde(flatten)]
    comparison: Option<Comparison<'a>>,
}

#[derive(Serialize)]
struct Comparison<'a> {
    #[serde(flatten)]
    played: Value,
    best: &'a ValuedMove,
    lost_seeds: f64,
    lost_score: f64,
    mark: Option<Judgement>,
}

impl<'a> Comparison<'a> {
    fn new(reviewed: &'a ReviewedMove) -> Self {
        Self {
            played: reviewed.played(),
            best: reviewed.best(),
            lost_seeds: reviewed.lost_seeds(),
            lost_score: reviewed.lost_score(),
            mark: reviewed.judgement(),
        }
    }
}

impl Serialize for Review {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let game = self.record.game();
        let rows = self.moves.iter().enumerate().map(|(ply, reviewed)| Row {
            ply: ply + 1,
            r#move: game.moves()[ply].letter(),
            captured: game.captured_at(ply),
            own_marks: self.own_marks(ply),
            reviewed: reviewed.is_some(),
            comparison: reviewed.as_ref().map(Comparison::new),
        });
        let fields = Fields {
            start: game.start().to_string(),
            rules: game.start().rules().name(),
            result: game.first_end().map(|(_, outcome)| outcome.to_string()),
            recorded: self.record.recorded_result().map(|recorded| Recorded {
                winner: recorded.winner.map(|side| side.to_string()),
                score: recorded.score.map(|[south, north]| format!("{south}-{north}")),
                dispute: self.record.dispute(),
            }),
            south: self.summary(Side::South),
            north: self.summary(Side::North),
            turning_point: self.turning_point().map(|ply| ply + 1),
            proven_from: self.proven_from().map(|(ply, _)| ply + 1),
            moves: rows.collect(),
        };
        fields.serialize(serializer)
    }
}
