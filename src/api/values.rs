//! The values of moves, as the board shows them. What it has once seen proven stays proven.

use std::{cmp::Reverse, time::Duration};

use serde::{Deserialize, Serialize};

use super::tree::Played;
use crate::{
    analysis::{Aim, Judgement, PositionAnalysis, ReviewedMove, Solver, analyse},
    control::Control,
    engine::{Engine, OptionError, Setting},
    game::{Certainty, Game, Lead, Source, Span, ValuedMove},
    notation::parse_moves,
    search::Limits,
};

/// Few players follow a line further.
const SHOWN_PLIES: usize = 20;
const PROVER_MEGABYTES: usize = 128;
/// For the estimates that go with a proof.
const MILLISECONDS_AFTER_A_PROOF: u16 = 300;

/// A move's value, and how it compares with the others'.
#[derive(Clone, Serialize)]
pub(super) struct Valued {
    #[serde(flatten)]
    pub valued: ValuedMove,
    from: usize,
    /// The mover's seeds and the opponent's, if the move ends the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<[f64; 2]>,
    best: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judgement: Option<Judgement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<&'static str>,
    /// How many of the book's positions lie behind the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub positions: Option<usize>,
}

impl Valued {
    /// Each move, judged as a review would judge it.
    pub fn all(game: &Game, moves: &[ValuedMove]) -> Vec<Self> {
        let judged = |valued: &ValuedMove| {
            let (chosen, mut after) = (valued.first(), game.clone());
            let outcome = after.play_on(chosen).ok().and_then(|()| after.outcome());
            let sides = [chosen.side(), !chosen.side()];
            let verdict = ReviewedMove::judge(game, chosen, moves.to_vec());
            let judgement = verdict.as_ref().and_then(ReviewedMove::judgement);
            let mut valued = valued.clone();
            valued.pv.truncate(SHOWN_PLIES);
            Self {
                valued,
                from: chosen.place(),
                score: outcome.map(|end| sides.map(|side| end.total(side).into())),
                best: verdict.is_some_and(|verdict| verdict.was_best()),
                judgement,
                mark: judgement.map(Judgement::mark),
                positions: None,
            }
        };
        moves.iter().map(judged).collect()
    }
}

/// What an earlier answer proved of a move in the same position.
#[derive(Deserialize)]
struct ProvenMove {
    bounds: [i8; 2],
    source: String,
    line: String,
}

impl ProvenMove {
    /// Narrows a new value of the same move. Where this knows more, its source and line stay too.
    fn narrow(&self, valued: &mut ValuedMove) {
        let line = parse_moves(&self.line).unwrap_or_default();
        let [low, high] = self.bounds.map(Lead);
        let known = valued.value.proven();
        let narrower = known.meet(Span { low, high }).filter(|&both| both != known);
        if let Some(both) = narrower.filter(|_| line.first() == Some(&valued.first())) {
            let mut sources = [Source::Book, Source::Tables].into_iter();
            let source = sources.find(|it| it.to_string() == self.source).unwrap_or(Source::Proof);
            valued.value = valued.value.within(both);
            if valued.value.result().is_some() {
                (valued.value, valued.pv) = (valued.value.with_source(source), line);
            }
        }
    }
}

#[derive(Serialize)]
pub(super) struct ShownAnalysis {
    /// Best first.
    moves: Vec<Valued>,
    depth: u32,
    nodes: u64,
    /// Whether more thought can change nothing.
    settled: bool,
    /// Whether the position is inside the tables, where the engine proves and doesn't search.
    solving: bool,
}

/// What came of "Prove it".
#[derive(Serialize)]
pub(super) struct ProofAttempt {
    nodes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    proof: Option<ShownProof>,
}

#[derive(Serialize)]
struct ShownProof {
    result: &'static str,
    analysis: ShownAnalysis,
}

/// A position to think about.
#[derive(Deserialize)]
pub(super) struct Question {
    game: Played,
    milliseconds: u16,
    /// Whether the book's values will do, in an analysis.
    #[serde(default)]
    book: bool,
    #[serde(default)]
    proven: Vec<ProvenMove>,
}

impl Question {
    pub fn analyse(
        &self,
        engine: &mut Engine,
        control: &Control,
    ) -> Result<ShownAnalysis, OptionError> {
        let limits = move_time(self.milliseconds);
        engine.apply(Setting::OwnBook(self.book))?;
        let analysis = analyse(engine, &self.game.0, &limits, control, &mut |_| {});
        engine.apply(Setting::OwnBook(true))?;
        Ok(self.show(engine, &analysis))
    }

    pub fn prove(&self, engine: &mut Engine, control: &Control) -> ProofAttempt {
        let (game, limits) = (&self.game.0, move_time(self.milliseconds));
        let solver = Solver::new(engine).aim(Aim::Result).megabytes(PROVER_MEGABYTES);
        let solution = solver.solve(&game.clone().into(), &limits, control);
        let verdict = solution.proven(solution.value());
        let proof = verdict.result.map(|_| {
            let limits = move_time(MILLISECONDS_AFTER_A_PROOF);
            let analysis = analyse(engine, game, &limits, &control.silent(), &mut |_| {});
            let analysis = self.show(engine, &analysis.within(solution.moves()));
            ShownProof { result: verdict.result_in_words(), analysis }
        });
        ProofAttempt { nodes: solution.nodes(), proof }
    }

    fn show(&self, engine: &mut Engine, analysis: &PositionAnalysis) -> ShownAnalysis {
        let game = &self.game.0;
        let mut moves = analysis.moves().to_vec();
        for valued in &mut moves {
            self.proven.iter().for_each(|proven| proven.narrow(valued));
        }
        moves.sort_by_key(|valued| Reverse(valued.value().rank()));
        // The depth of a move from the book or the tables says nothing of the search.
        let is_open = |valued: &&ValuedMove| {
            valued.value().source() != Source::Book
                && valued.value().certainty() != Certainty::Exact
        };
        let depth = moves.iter().filter(is_open).map(ValuedMove::depth).min();
        let tables = engine.tables(game.position().rules());
        ShownAnalysis {
            moves: Valued::all(game, &moves),
            depth: depth.unwrap_or(0),
            nodes: analysis.nodes(),
            settled: depth.is_none(),
            solving: tables.hold(game.position().board().seeds()),
        }
    }
}

pub(super) fn move_time(milliseconds: u16) -> Limits {
    Limits::move_time(Duration::from_millis(milliseconds.into()))
}
