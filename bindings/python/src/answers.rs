//! The library's answers as the dataclasses of `bonduc._answers`.

use bonduc::{
    Analysis, Career, CareerGame, Info, MoveCounts, PlayerSummary, PositionAnalysis, Proof, Puzzle,
    PuzzleLine, Review, ReviewedMove, Side, Solution, ThemeCount, Value, ValuedMove, WorstMove,
};
use pyo3::{prelude::*, types::PyTuple};

use crate::{
    game::{Game, Move, Position, move_tuple},
    package::{Answer, Object, call, dataclass, member},
    record::Record,
};

impl Answer for Value {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        let json = serde_json::to_string(self).expect("a value has only numbers and words");
        call(py, "_answers", "value_from", (json,))
    }
}

impl Answer for ValuedMove {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(py, ValuedMove {
            "move": Move(self.first()),
            "value": self.value().answer(py)?,
            "pv": move_tuple(py, self.pv())?,
            "depth": self.depth(),
        })
    }
}

/// The game must not have been over, so that there is a line.
impl Answer for Analysis {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        let best: &Info = &self.lines[0];
        dataclass!(py, PlayResult {
            "move": self.best_move().map(Move),
            "value": best.value().answer(py)?,
            "pv": move_tuple(py, &best.line)?,
            "depth": best.depth,
            "nodes": best.nodes,
            "time": best.time.as_secs_f64(),
        })
    }
}

impl Answer for PositionAnalysis {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(py, Analysis {
            "position": Position(self.position()),
            "value": self.value().answer(py)?,
            "moves": self.moves().answer(py)?,
            "depth": self.depth(),
            "nodes": self.nodes(),
        })
    }
}

impl Answer for Solution {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(py, Solution {
            "position": Position(self.problem().game().position()),
            "value": self.value().answer(py)?,
            "south": f64::from(self.total(self.value(), Side::South)),
            "north": f64::from(self.total(self.value(), Side::North)),
            "moves": self.moves().answer(py)?,
            "nodes": self.nodes(),
            "proof": self.proof().map(Proof::to_bytes),
        })
    }
}

/// A sound proof, and what it proves.
impl Answer for (Proof, Value) {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        let (proof, value) = self;
        dataclass!(py, CheckedProof {
            "game": Game(proof.game().clone()),
            "bounds": value.bounds().into_inner(),
            "result": value.result().map(|result| member(py, "Result", result)).transpose()?,
            "boards": proof.boards(),
            "table_seeds": proof.table_seeds(),
        })
    }
}

impl Answer for Review {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        let plies = (1..).zip(self.record().game().moves()).zip(self.moves());
        let moves = plies.filter_map(|((ply, &chosen), reviewed)| {
            Some(Ply { ply, chosen, reviewed: reviewed.as_ref()? })
        });
        dataclass!(py, Review {
            "record": Record::wrap(py, self.annotated())?,
            "moves": moves.collect::<Vec<_>>().answer(py)?,
            "south": self.summary(Side::South).answer(py)?,
            "north": self.summary(Side::North).answer(py)?,
            "turning_point": self.turning_point().map(|index| index + 1),
        })
    }
}

struct Ply<'a> {
    ply: usize,
    chosen: bonduc::Move,
    reviewed: &'a ReviewedMove,
}

impl Answer for Ply<'_> {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        let Self { ply, chosen, reviewed } = *self;
        let judgement = reviewed.judgement().map(|it| member(py, "Judgement", format!("{it:?}")));
        dataclass!(py, ReviewedMove {
            "ply": ply,
            "move": Move(chosen),
            "value": reviewed.played().answer(py)?,
            "best": reviewed.best().answer(py)?,
            "judgement": judgement.transpose()?,
            "lost_score": reviewed.lost_score(),
            "lost_seeds": reviewed.lost_seeds(),
            "imposed": reviewed.is_imposed(),
        })
    }
}

impl Answer for PlayerSummary {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        let counts: &MoveCounts = &self.play.all;
        dataclass!(py, PlayerSummary {
            "name": &self.name,
            "moves": counts.moves,
            "best_moves": counts.best_moves,
            "inaccuracies": counts.inaccuracies,
            "mistakes": counts.mistakes,
            "blunders": counts.blunders,
            "lost_seeds": counts.lost_seeds(),
            "accuracy": counts.accuracy(),
        })
    }
}

impl Answer for Career {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(py, Career {
            "name": &self.name,
            "games": self.results.games,
            "wins": self.results.wins,
            "draws": self.results.draws,
            "losses": self.results.losses,
            "history": self.history.answer(py)?,
            "themes": self.themes.answer(py)?,
            "worst": self.worst.answer(py)?,
        })
    }
}

impl Answer for CareerGame {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(py, CareerGame {
            "game": self.game,
            "date": &self.date,
            "side": member(py, "Side", &self.side)?,
            "opponent": &self.opponent,
            "result": self.result.map(|result| member(py, "Result", result)).transpose()?,
            "reviewed": self.reviewed,
            "accuracy": self.accuracy,
            "errors": self.errors,
        })
    }
}

impl Answer for ThemeCount {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(py, ThemeCount {
            "theme": self.theme.map(|theme| member(py, "Theme", theme)).transpose()?,
            "errors": self.errors,
            "games": self.games,
        })
    }
}

impl Answer for WorstMove {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        let marked = &self.marked;
        dataclass!(py, WorstMove {
            "game": self.game,
            "ply": marked.ply,
            "label": &self.label,
            "position": Position::new(&self.position, self.rules, None)?,
            "mark": &marked.mark,
            "better": bonduc::Move::from_letter(marked.better).map(Move),
            "lost_score": marked.lost_score,
            "lost_seeds": marked.lost_seeds,
            "theme": marked.theme.map(|theme| member(py, "Theme", theme)).transpose()?,
        })
    }
}

impl Answer for Puzzle {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        let accepted = self.accepted().iter().map(|moves| move_tuple(py, moves));
        dataclass!(py, Puzzle {
            "position": Position(self.position()),
            "goal": member(py, "Result", self.goal())?,
            "solution": self.solution().answer(py)?,
            "accepted": PyTuple::new(py, accepted.collect::<PyResult<Vec<_>>>()?)?,
            "wrong": self.wrong().answer(py)?,
            "theme": member(py, "Theme", self.theme())?,
            "difficulty": self.difficulty(),
            "grade": member(py, "Grade", self.grade())?,
            "game": self.game(),
            "ply": self.ply(),
            "move_number": self.move_number(),
            "played": self.played().map(Move),
        })
    }
}

impl Answer for PuzzleLine {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(py, PuzzleLine { "moves": move_tuple(py, self.moves())?, "lead": self.lead() })
    }
}
