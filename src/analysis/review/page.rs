//! A review as one web page. The page knows no rules: it is given every board that it can show.

use serde_json::{Value, json};

use super::{Review, ReviewedMove};
use crate::game::{Move, Position, Side};

const TEMPLATE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/page.css");
const SCRIPT: &str = include_str!("page/page.js");
const SHOWN_PLIES: usize = 16;

impl Review {
    pub(crate) fn page(&self) -> String {
        // Without a `<`, no name or comment can end the element that holds the data.
        let data = self.data().to_string().replace('<', "\\u003c");
        let page = TEMPLATE.replace("/* style */", STYLE).replace("/* script */", SCRIPT);
        page.replace("/* data */", &data)
    }

    fn data(&self) -> Value {
        let game = self.record.game();
        let moves = game.moves().iter().enumerate().map(|(ply, &chosen)| {
            let before = game.positions()[ply];
            json!({
                "label": self.label(ply),
                "step": step(before, chosen),
                "marks": self.own_marks(ply),
                "comment": self.record.annotation_at(ply).comment,
                "review": self.moves[ply].as_ref().map(|reviewed| review(before, reviewed)),
            })
        });
        let tags = ["Event", "Site", "Date"].map(|name| self.record.tags.get(name));
        json!({
            "players": ([Side::South, Side::North].map(|side| self.summary(side))),
            "details": tags.into_iter().flatten().filter(|tag| !tag.starts_with('?')).collect::<Vec<_>>(),
            "preface": self.record[self.record.root()].annotation().comment,
            "story": self.story(),
            "start": board(game.start()),
            "moves": moves.collect::<Vec<_>>(),
        })
    }
}

fn review(before: Position, reviewed: &ReviewedMove) -> Value {
    let line = reviewed.best().pv.iter().take(SHOWN_PLIES).scan(before, |at, &chosen| {
        let next = at.play(chosen).ok()?;
        Some(step(std::mem::replace(at, next), chosen))
    });
    json!({
        "played": reviewed.played(),
        "best": reviewed.best().value,
        "judgement": reviewed.judgement(),
        "mark": reviewed.judgement().map(|judgement| judgement.mark()),
        "better": (!reviewed.was_best()).then(|| line.collect::<Vec<_>>()),
    })
}

fn board(position: Position) -> Value {
    let stores = [Side::South, Side::North].map(|side| position.store(side));
    json!({ "pits": position.pits(), "stores": stores })
}

/// A legal move and the board after it, with the seeds captured from each pit.
fn step(before: Position, chosen: Move) -> Value {
    let after = before.play(chosen).unwrap_or(before);
    let (from, taken) = (chosen.place(), before.captures(chosen));
    json!({ "move": chosen.letter(), "from": from, "taken": taken, "board": board(after) })
}
