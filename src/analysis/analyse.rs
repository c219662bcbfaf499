//! The value of every legal move of a position, each from its best source.

use std::cmp::Reverse;

use serde::{Serialize, Serializer};

use crate::{
    control::Control,
    engine::Engine,
    game::{Game, Outcome, Position, ROW_PITS, Span, Value, ValuedMove},
    search::{Info, LeadEffort, Limits, SearchOptions},
};

/// From so many thousandths above or below an even score, a book's lead is not to be trusted.
const ONE_SIDED: u32 = 400;
/// A search of fewer plies replaces no value of a book.
const LEAST_DEPTH: u32 = 4;

/// A position with a value for each of its moves. Its JSON is that of `bonduc analyse`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PositionAnalysis {
    position: Position,
    outcome: Option<Outcome>,
    value: Value,
    moves: Vec<ValuedMove>,
    nodes: u64,
}

/// [`Engine::analyse`], with the help of what earlier searches have found.
pub(crate) fn analyse(
    engine: &mut Engine,
    game: &Game,
    limits: &Limits,
    control: &Control,
    on_update: &mut dyn FnMut(&PositionAnalysis),
) -> PositionAnalysis {
    let from_book = book_values(engine, game);
    let analysis = |lines: &[Info]| {
        let (moves, nodes) = (best_sources(&from_book, lines), lines.first().map(|it| it.nodes));
        PositionAnalysis::new(game.position(), game.outcome(), moves, nodes.unwrap_or(0))
    };
    let legal_moves = game.legal_moves().count();
    if from_book.len() == legal_moves && !from_book.iter().any(has_doubtful_lead) {
        return analysis(&[]);
    }
    let mut so_far = Vec::new();
    let on_line = &mut |info: &Info| {
        so_far.truncate(info.rank as usize - 1);
        so_far.push(info.clone());
        if so_far.len() == legal_moves {
            on_update(&analysis(&so_far));
        }
    };
    // The book's moves are searched too, so that the others get the same values as with no book.
    let limits = &Limits { search_moves: Vec::new(), ..limits.clone() };
    analysis(&engine.run_and_prove(game, limits, every_move(engine), control, on_line))
}

/// A fresh search's value of each move, whatever the book says.
pub(crate) fn search_every_move(
    engine: &mut Engine,
    game: &Game,
    limits: &Limits,
    control: &Control,
) -> Vec<ValuedMove> {
    engine.new_game();
    let lines = engine.run(game, limits, every_move(engine), control, None);
    lines.iter().map(Info::valued_move).collect()
}

fn every_move(engine: &Engine) -> SearchOptions {
    SearchOptions { multi_pv: ROW_PITS, lead_effort: LeadEffort::Analysis, ..engine.options() }
}

/// The book's values, except where the tables or the game's history know better.
fn book_values(engine: &mut Engine, game: &Game) -> Vec<ValuedMove> {
    let tables = engine.tables(game.position().rules());
    let mut moves = engine.own_book().map_or_else(Vec::new, |book| book.moves(game));
    moves.retain(|valued| {
        let mut next = game.clone();
        next.play(valued.first()).is_ok()
            && next.outcome().is_none()
            && next.position().board().seeds() > tables.max_seeds()
    });
    moves
}

/// Whether a book's value is one-sided and comes straight from a leaf's search. That search played
/// for the result alone, so its losing side may have gambled any number of seeds on a slim chance.
fn has_doubtful_lead(from_book: &ValuedMove) -> bool {
    from_book.pv.len() <= 2 && from_book.value.chances().tilt() >= ONE_SIDED
}

/// Each move once. The book's value stands, unless its lead is doubtful and the search expects the
/// same result. Then only the book's proof is kept.
fn best_sources(from_book: &[ValuedMove], lines: &[Info]) -> Vec<ValuedMove> {
    let mut moves = from_book.to_vec();
    let likeliest = |valued: &ValuedMove| valued.value.chances().likeliest();
    for searched in lines.iter().map(Info::valued_move) {
        let Some(known) = moves.iter_mut().find(|known| known.first() == searched.first()) else {
            moves.push(searched);
            continue;
        };
        let agrees = searched.depth >= LEAST_DEPTH && likeliest(known) == likeliest(&searched);
        if agrees && has_doubtful_lead(known) {
            let value = searched.value.narrowed(known.value.proven());
            *known = ValuedMove { value, ..searched };
        }
    }
    moves
}

impl PositionAnalysis {
    fn new(
        position: Position,
        outcome: Option<Outcome>,
        mut moves: Vec<ValuedMove>,
        nodes: u64,
    ) -> Self {
        moves.sort_by_key(|valued| Reverse(valued.value.rank()));
        let value = match outcome {
            Some(outcome) => Value::of_outcome(outcome, position.mover()),
            None => moves[0].value.among(moves.iter().map(|valued| Some(valued.value))),
        };
        Self { position, outcome, value, moves, nodes }
    }

    /// The same, made to agree with the results that are proven of `solved`.
    pub(crate) fn within(mut self, solved: &[ValuedMove]) -> Self {
        for valued in &mut self.moves {
            let same = solved.iter().find(|it| it.first() == valued.first());
            let proof = same.filter(|it| it.value.result().is_some());
            valued.value = valued.value.narrowed(proof.map_or(Span::ANY, |it| it.value.proven()));
        }
        Self::new(self.position, self.outcome, self.moves, self.nodes)
    }

    /// The position that was analysed.
    pub const fn position(&self) -> Position {
        self.position
    }

    /// The result, if the game is over.
    pub const fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// What the position is worth to its mover.
    pub const fn value(&self) -> Value {
        self.value
    }

    /// Every legal move, best first: by its chances, and then by its lead.
    pub fn moves(&self) -> &[ValuedMove] {
        &self.moves
    }

    /// The plies to which the best move was searched.
    pub fn depth(&self) -> u32 {
        self.moves.first().map_or(0, ValuedMove::depth)
    }

    /// The nodes that it took, in all.
    pub const fn nodes(&self) -> u64 {
        self.nodes
    }
}

impl Serialize for PositionAnalysis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            position: String,
            result: Option<String>,
            best: Option<char>,
            #[serde(flatten)]
            value: Value,
            depth: u32,
            nodes: u64,
            moves: &'a [ValuedMove],
        }
        let fields = Fields {
            position: self.position.to_string(),
            result: self.outcome.map(|outcome| outcome.to_string()),
            best: self.moves.first().map(|best| best.first().letter()),
            value: self.value,
            depth: self.depth(),
            nodes: self.nodes,
            moves: &self.moves,
        };
        fields.serialize(serializer)
    }
}
