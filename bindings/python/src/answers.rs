//! The library's answers as the dataclasses of `bonduc._answers`.

use bonduc::{
    Analysis, Ending, Info, MoveCounts, Outcome, PlayerSummary, PositionAnalysis, Review,
    ReviewedMove, Side, Solution, Value, ValuedMove,
    internals::{ProofFile, proof_bytes},
};
use pyo3::{
    prelude::*,
    types::{PyDict, PyTuple},
};

use crate::{
    game::Game,
    moves::{Move, move_tuple},
    package::{Object, member},
    position::Position,
    record::Record,
};

pub trait Answer {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py>;
}

macro_rules! dataclass {
    ($py:ident, $class:ident { $($field:literal: $value:expr),* $(,)? }) => {{
        let fields = PyDict::new($py);
        $(fields.set_item($field, $value)?;)*
        $py.import("bonduc._answers")?.call_method(stringify!($class), (), Some(&fields))
    }};
}

impl<T: Answer> Answer for Option<T> {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.as_ref().map_or_else(|| Ok(py.None().into_bound(py)), |inner| inner.answer(py))
    }
}

impl<T: Answer> Answer for [T] {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        let items = self.iter().map(|item| item.answer(py)).collect::<PyResult<Vec<_>>>()?;
        Ok(PyTuple::new(py, items)?.into_any())
    }
}

impl Answer for Outcome {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        let ending = match self.ending() {
            Ending::NoMove => "no move".to_owned(),
            other => format!("{other:?}"),
        };
        dataclass!(py, Outcome {
            "winner": self.winner().map(|side| member(py, "Side", side)).transpose()?,
            "ending": member(py, "Ending", ending)?,
            "south": f64::from(self.total(Side::South)),
            "north": f64::from(self.total(Side::North)),
        })
    }
}

impl Answer for Value {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        let share = |thousandths| f64::from(thousandths) / 1000.0;
        dataclass!(py, Value {
            "lead": self.lead(),
            "win": share(self.chances().win),
            "draw": share(self.chances().draw),
            "loss": share(self.chances().loss),
            "bounds": self.bounds().into_inner(),
            "certainty": member(py, "Certainty", format!("{:?}", self.certainty()))?,
            "result": self.result().map(|result| member(py, "Result", result)).transpose()?,
            "source": member(py, "Source", self.source())?,
        })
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
            "proof": proof_bytes(self),
        })
    }
}

/// A sound proof, and what it proves.
impl Answer for (ProofFile, Value) {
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
