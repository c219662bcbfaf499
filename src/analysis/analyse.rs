//! The value of every legal move of a position.

use std::cmp::Reverse;

use serde::{Serialize, Serializer};

use crate::{
    book::calibrated,
    control::Control,
    engine::Engine,
    game::{Game, Move, Outcome, Position, ROW_PITS, Value, ValuedMove},
    search::{Info, LeadEffort, Limits, SearchOptions},
};

/// A position with a value for each of its moves. Its JSON is that of `bonduc analyse`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PositionAnalysis {
    position: Position,
    outcome: Option<Outcome>,
    value: Value,
    moves: Vec<ValuedMove>,
    nodes: u64,
}

impl Engine {
    /// Values every legal move of the game's last position, at full strength and with nothing
    /// remembered from earlier searches. `on_update` hears of each analysis before the last.
    ///
    /// If the option `OwnBook` is set, moves that the book has a value for get that one, and only
    /// the others are searched.
    ///
    /// ```
    /// use bonduc::{Control, Engine, Game, Limits, Position, Rules};
    ///
    /// let game = Game::new(Position::start(Rules::Abapa));
    /// let analysis = Engine::new()?.analyse(&game, &Limits::nodes(20_000), &Control::new(), |_| {});
    /// assert_eq!(analysis.moves().len(), 6);
    /// for valued in analysis.moves() {
    ///     println!("{}: {:+.1} seeds", valued.first(), valued.value().lead());
    /// }
    /// # Ok::<(), bonduc::OptionError>(())
    /// ```
    pub fn analyse(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        mut on_update: impl FnMut(&PositionAnalysis),
    ) -> PositionAnalysis {
        self.new_game();
        self.analyse_on(game, limits, control, &mut on_update)
    }

    /// [`analyse`](Self::analyse), with the help of what earlier searches have found.
    pub(crate) fn analyse_on(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        on_update: &mut dyn FnMut(&PositionAnalysis),
    ) -> PositionAnalysis {
        let from_book = self.book_values(game);
        let is_open = |chosen: &Move| from_book.iter().all(|valued| valued.first() != *chosen);
        let search_moves: Vec<_> = game.legal_moves().filter(is_open).collect();
        let analysis = |lines: &[Info]| PositionAnalysis::new(game, &from_book, lines);
        if search_moves.is_empty() {
            return analysis(&[]);
        }
        let (searched, mut so_far) = (search_moves.len(), Vec::new());
        let on_line = &mut |info: &Info| {
            so_far.truncate(info.rank as usize - 1);
            so_far.push(info.clone());
            if so_far.len() == searched {
                on_update(&analysis(&so_far));
            }
        };
        let limits = &Limits { search_moves, ..limits.clone() };
        analysis(&self.run_and_prove(game, limits, self.analysis_options(), control, on_line))
    }

    /// A fresh search's value of each move, whatever the book says.
    pub(super) fn search_every_move(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
    ) -> Vec<ValuedMove> {
        self.new_game();
        let lines = self.run(game, limits, self.analysis_options(), control, None);
        lines.iter().map(Info::valued_move).collect()
    }

    fn analysis_options(&self) -> SearchOptions {
        SearchOptions { multi_pv: ROW_PITS, lead_effort: LeadEffort::Analysis, ..self.options() }
    }

    /// The book's values, except where the tables or the game's history know better.
    fn book_values(&mut self, game: &Game) -> Vec<ValuedMove> {
        let tables = self.tables(game.position().rules());
        let mut moves = self.own_book().map_or_else(Vec::new, |book| book.moves(game));
        moves.retain(|valued| {
            let mut next = game.clone();
            next.play(valued.first()).is_ok()
                && next.outcome().is_none()
                && next.position().board().seeds() > tables.max_seeds()
        });
        moves
    }
}

impl PositionAnalysis {
    /// Between them, `from_book` and `lines` have each legal move once.
    fn new(game: &Game, from_book: &[ValuedMove], lines: &[Info]) -> Self {
        let mut moves: Vec<_> = lines.iter().map(Info::valued_move).collect();
        if !from_book.is_empty() {
            // The book's values began as searches too, and all must be ranked on one scale.
            moves.iter_mut().for_each(|valued| valued.value = calibrated(valued.value));
            moves.splice(..0, from_book.iter().cloned());
        }
        Self::of_moves(
            game.position(),
            game.outcome(),
            moves,
            lines.first().map_or(0, |best| best.nodes),
        )
    }

    fn of_moves(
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
            let same = solved
                .iter()
                .find(|it| it.first() == valued.first() && it.value.result().is_some());
            if let Some(proven) = same.and_then(|it| it.value.proven().meet(valued.value.proven()))
            {
                valued.value = valued.value.within(proven);
            }
        }
        Self::of_moves(self.position, self.outcome, self.moves, self.nodes)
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
