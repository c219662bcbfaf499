//! A review as one line of JSON. Plies are counted from 1.

use serde::Serialize;
use serde_json::json;

use crate::{
    analysis::{Judgement, Review, Worth},
    game::Side,
    notation::joined,
};

#[derive(Serialize)]
struct Row {
    ply: usize,
    r#move: char,
    captured: u8,
    reviewed: bool,
    #[serde(flatten)]
    verdict: Option<Verdict>,
}

#[derive(Serialize)]
struct Verdict {
    #[serde(flatten)]
    played: Worth,
    best: Best,
    lost_seeds: f64,
    lost_score: f64,
    mark: Option<Judgement>,
}

#[derive(Serialize)]
struct Best {
    r#move: char,
    #[serde(flatten)]
    worth: Worth,
    line: String,
}

pub(super) fn of(review: &Review) -> String {
    let game = &review.record.game;
    let rows =
        game.moves().iter().zip(&review.moves).enumerate().map(|(ply, (chosen, reviewed))| {
            let verdict = reviewed.as_ref().map(|reviewed| Verdict {
                played: reviewed.played,
                best: Best {
                    r#move: reviewed.best_line[0].letter(),
                    worth: reviewed.best,
                    line: joined(&reviewed.best_line),
                },
                lost_seeds: reviewed.lost_seeds(),
                lost_score: reviewed.lost_score(),
                mark: reviewed.judgement(),
            });
            let (captured, reviewed) = (game.captured_at(ply), verdict.is_some());
            Row { ply: ply + 1, r#move: chosen.letter(), captured, reviewed, verdict }
        });
    let report = json!({
        "start": game.start().to_string(),
        "rules": game.start().rules().to_string(),
        "result": game.first_end().map(|(_, outcome)| outcome.to_string()),
        "south": review.summary(Side::South),
        "north": review.summary(Side::North),
        "turning_point": review.turning_point().map(|ply| ply + 1),
        "proven_from": review.proven_from().map(|(ply, _)| ply + 1),
        "moves": rows.collect::<Vec<_>>(),
    });
    report.to_string()
}
