//! A game: a position with the history that the repetition rule needs.

use rustc_hash::FxHashSet;

use super::{Board, Ending, IllegalMove, Move, Outcome, Position, Side};

/// A start position and the moves played from it.
///
/// ```
/// use bonduc::{Game, Move, Position, Rules, Side};
///
/// let mut game = Game::new(Position::start(Rules::Abapa));
/// for letter in "DdFbE".chars() {
///     game.play(Move::from_letter(letter).unwrap())?;
/// }
/// assert_eq!(game.position().store(Side::South), 3);
/// assert_eq!(game.outcome(), None);
/// # Ok::<(), bonduc::IllegalMove>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// One longer than `moves`.
    positions: Vec<Position>,
    moves: Vec<Move>,
}

impl Game {
    /// A game with no moves yet.
    pub fn new(start: Position) -> Self {
        Self { positions: vec![start], moves: Vec::new() }
    }

    /// The position before the first move.
    pub fn start(&self) -> Position {
        self.positions[0]
    }

    /// The position after the last move.
    pub fn position(&self) -> Position {
        self.positions[self.moves.len()]
    }

    /// The moves played so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The moves that may be played: none once the game is over.
    pub fn legal_moves(&self) -> impl Iterator<Item = Move> + use<> {
        let is_running = self.outcome().is_none();
        self.position().legal_moves().filter(move |_| is_running)
    }

    /// Plays a move, unless it is illegal or the game is over.
    pub fn play(&mut self, chosen: Move) -> Result<(), IllegalMove> {
        if self.outcome().is_some() {
            return Err(IllegalMove::GameOver);
        }
        self.play_on(chosen)
    }

    /// Plays a move that the pits allow, even after the game's end, as records from elsewhere do.
    pub fn play_on(&mut self, chosen: Move) -> Result<(), IllegalMove> {
        self.positions.push(self.position().play(chosen)?);
        self.moves.push(chosen);
        Ok(())
    }

    /// Takes back the last move and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let last = self.moves.pop()?;
        self.positions.pop();
        Some(last)
    }

    /// The result, if the game is over in its last position.
    pub fn outcome(&self) -> Option<Outcome> {
        let board = self.position().board();
        let ending = Ending::at(board, || self.repeatable_boards().any(|old| old == board))?;
        Some(Outcome::new(board, ending))
    }

    /// The start, and the position after each move.
    pub(crate) fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The seeds that the move with this index captured.
    pub(crate) fn captured_at(&self, ply: usize) -> u8 {
        self.positions[ply + 1].board().captured_since(self.positions[ply].board())
    }

    /// The number that players give the move with this index: South's and North's share one.
    pub(crate) fn move_number(&self, ply: usize) -> usize {
        (ply + usize::from(self.start().mover() == Side::North)) / 2 + 1
    }

    /// The game as it stood after so many plies.
    pub(crate) fn after(&self, plies: usize) -> Self {
        Self { positions: self.positions[..=plies].to_vec(), moves: self.moves[..plies].to_vec() }
    }

    /// The plies after which the game was first over, and how it ended then.
    pub(crate) fn first_end(&self) -> Option<(usize, Outcome)> {
        let mut seen = FxHashSet::default();
        self.positions.iter().enumerate().find_map(|(plies, position)| {
            let ending = Ending::at(position.board(), || !seen.insert(position))?;
            Some((plies, Outcome::new(position.board(), ending)))
        })
    }

    /// The earlier boards that could still recur, latest first: those since the last capture.
    pub(crate) fn repeatable_boards(&self) -> impl Iterator<Item = Board> {
        let seeds = self.position().board().seeds();
        let earlier = self.positions.iter().rev().skip(1).map(|position| position.board());
        earlier.take_while(move |board| board.seeds() == seeds)
    }
}
