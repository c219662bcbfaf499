//! The value of every legal move of a position, each from its best source.

use std::cmp::Reverse;

use serde::{Serialize, Serializer};

use crate::{
    control::Control,
    engine::Engine,
    game::{Game, Outcome, Position, ROW_PITS, Span, Value, ValuedMove},
    search::{Info, LeadEffort, Limits, SearchOptions},
};

/// With so many of a book's positions behind a move, no search replaces its value.
const MANY_POSITIONS: u64 = 100;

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
    let most_nodes = limits.nodes.unwrap_or(u64::MAX);
    let from_book = book_values(engine, game, most_nodes);
    let analysis = |lines: &[Info]| {
        let (moves, nodes) = (best_sources(&from_book, lines), lines.first().map(|it| it.nodes));
        PositionAnalysis::new(game.position(), game.outcome(), moves, nodes.unwrap_or(0))
    };
    let legal_moves = game.legal_moves().count();
    let may_yield = |known: &BookValue| known.is_outsearched(most_nodes);
    if from_book.len() == legal_moves && !from_book.iter().any(may_yield) {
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

/// A book's value of a move, and the work behind it.
struct BookValue {
    valued: ValuedMove,
    /// Those of all the book's searches behind the move. `None` if they are too many to outdo.
    nodes: Option<u64>,
}

impl BookValue {
    /// Whether a search of `nodes` is longer than all of the book's searches behind the move.
    fn is_outsearched(&self, nodes: u64) -> bool {
        self.nodes.is_some_and(|own| nodes >= own)
    }
}

/// The book's values, except where the tables or the game's history know better.
fn book_values(engine: &mut Engine, game: &Game, most_nodes: u64) -> Vec<BookValue> {
    let tables = engine.tables(game.position().rules());
    let Some(book) = engine.own_book() else { return Vec::new() };
    let with_work = |valued: ValuedMove| {
        let mut next = game.clone();
        next.play(valued.first()).ok()?;
        if next.outcome().is_some() || tables.hold(next.position().board().seeds()) {
            return None;
        }
        let nodes_per_search = book.entry(game.position())?.effort_of(valued.first()).nodes();
        // Counting further than a search of `most_nodes` can outdo would take longer than a short one.
        let enough = (most_nodes / nodes_per_search.max(1)).min(MANY_POSITIONS - 1) + 1;
        let (mut open, mut positions) = (vec![next.position()], 0);
        while let Some(position) = open.pop().filter(|_| positions < enough) {
            if book.entry(position).is_some() {
                positions += 1;
                open.extend(position.successors().map(|(_, after)| after));
            }
        }
        let nodes = (positions < enough).then(|| nodes_per_search.saturating_mul(positions.max(1)));
        Some(BookValue { valued, nodes })
    };
    book.moves(game).into_iter().filter_map(with_work).collect()
}

/// Each move once, with the value of the longer search. The book's proofs are always kept.
fn best_sources(from_book: &[BookValue], lines: &[Info]) -> Vec<ValuedMove> {
    let mut moves: Vec<_> = from_book.iter().map(|known| known.valued.clone()).collect();
    for line in lines {
        let searched = line.valued_move();
        let Some(at) = from_book.iter().position(|it| it.valued.first() == searched.first()) else {
            moves.push(searched);
            continue;
        };
        let known = &from_book[at];
        if known.is_outsearched(line.nodes) {
            let value = searched.value.narrowed(known.valued.value.proven());
            moves[at] = ValuedMove { value, ..searched };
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
