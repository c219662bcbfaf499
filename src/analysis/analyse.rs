//! The value of every legal move of a position.

use serde::{Serialize, Serializer};

use crate::{
    control::Control,
    engine::Engine,
    game::{Game, Outcome, Position, ROW_PITS, Value, ValuedMove},
    search::{Info, Limits},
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
        let (legal_moves, mut so_far) = (game.legal_moves().count(), Vec::new());
        let on_line = &mut |info: &Info| {
            so_far.truncate(info.rank as usize - 1);
            so_far.push(info.clone());
            if so_far.len() == legal_moves {
                on_update(&PositionAnalysis::new(game, &so_far));
            }
        };
        let limits = &Limits { search_moves: Vec::new(), ..limits.clone() };
        PositionAnalysis::new(game, &self.run(game, limits, ROW_PITS, control, Some(on_line)))
    }
}

impl PositionAnalysis {
    /// `lines` has one for each legal move, best first.
    fn new(game: &Game, lines: &[Info]) -> Self {
        let (position, outcome) = (game.position(), game.outcome());
        let moves: Vec<_> = lines.iter().map(Info::valued_move).collect();
        let value = match outcome {
            Some(outcome) => Value::of_outcome(outcome, position.mover()),
            None => moves[0].value.among(moves.iter().map(|valued| Some(valued.value))),
        };
        Self { position, outcome, value, moves, nodes: lines.first().map_or(0, |best| best.nodes) }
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

    /// Every legal move, best first.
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
