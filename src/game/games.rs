//! Many games that are played side by side, a move in each at a time.

use std::iter;

use super::{Board, Ending, Game, IllegalMove, Move, Outcome, Pit, Position};

/// Games under the full rules that all move at once, as in reinforcement learning.
///
/// A move is the place of its pit in the mover's row, from 0 to 5.
///
/// ```
/// use bonduc::{Game, Games, Position, Rules};
///
/// let mut games = Games::new(&vec![Game::new(Position::start(Rules::Abapa)); 2]);
/// games.step(&[0, 5])?;
/// assert_eq!(games.game(1).unwrap().moves()[0].letter(), 'F');
/// games.reset(|index| index == 1);
/// assert!(games.game(1).unwrap().moves().is_empty());
/// # Ok::<(), bonduc::StepError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Games {
    positions: Vec<Position>,
    outcomes: Vec<Option<Outcome>>,
    histories: Vec<History>,
}

/// Why [`Games::step`] has played no move. Games are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StepError {
    /// There are so many moves, and so many games.
    #[error("there are {0} moves for {1} games")]
    Count(usize, usize),
    /// This game's move is this number.
    #[error("game {0}: {1} is not a pit from 0 to 5")]
    NoPit(usize, i64),
    /// This game's move can't be played in its position.
    #[error("game {0}: illegal move {pit} in {2}: {3}", pit = .1.pit().index())]
    Illegal(usize, Move, Position, IllegalMove),
}

impl Games {
    /// They go on from where `games` stand.
    pub fn new(games: &[Game]) -> Self {
        Self {
            positions: games.iter().map(Game::position).collect(),
            outcomes: games.iter().map(Game::outcome).collect(),
            histories: games.iter().map(History::of).collect(),
        }
    }

    /// The game with this index, if there is one.
    pub fn game(&self, index: usize) -> Option<Game> {
        self.histories.get(index).map(History::game)
    }

    /// Each game's last position.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// Each game's result, if it is over.
    pub fn outcomes(&self) -> &[Option<Outcome>] {
        &self.outcomes
    }

    /// For each game, whether each of the mover's pits may be played: none once it is over.
    pub fn legal_moves(&self) -> impl ExactSizeIterator<Item = [bool; 6]> {
        iter::zip(&self.positions, &self.outcomes).map(|(position, outcome)| {
            let (moves, is_running) = (position.board().moves(), outcome.is_none());
            Pit::ALL.map(|pit| is_running & moves.contains(pit))
        })
    }

    /// Plays a move in each game that is not over, whatever the others' moves are. After an error
    /// all the games are as they were.
    pub fn step(&mut self, moves: &[i64]) -> Result<(), StepError> {
        if moves.len() != self.positions.len() {
            return Err(StepError::Count(moves.len(), self.positions.len()));
        }
        let mut legal = Vec::with_capacity(moves.len());
        for index in (0..moves.len()).filter(|&index| self.outcomes[index].is_none()) {
            legal.push((index, self.checked(index, moves[index])?));
        }
        for (index, pit) in legal {
            let (history, before) = (&mut self.histories[index], self.positions[index].board());
            let board = before.play(pit);
            history.add(pit, before, board);
            let ending = Ending::at(board, || history.has_had(board));
            self.positions[index] = Position::from_board(board);
            self.outcomes[index] = ending.map(|ending| Outcome::new(board, ending));
        }
        Ok(())
    }

    /// Takes each game whose index `is_wanted` back to its [start](Game::start).
    pub fn reset(&mut self, mut is_wanted: impl FnMut(usize) -> bool) {
        for index in (0..self.positions.len()).filter(|&index| is_wanted(index)) {
            let game = Game::new(self.histories[index].restart());
            (self.positions[index], self.outcomes[index]) = (game.position(), game.outcome());
        }
    }

    fn checked(&self, index: usize, number: i64) -> Result<Pit, StepError> {
        let pit = usize::try_from(number).ok().and_then(Pit::new);
        let (pit, position) = (pit.ok_or(StepError::NoPit(index, number))?, self.positions[index]);
        let chosen = Move::new(position.mover(), pit);
        position.check(chosen).map_err(|why| StepError::Illegal(index, chosen, position, why))?;
        Ok(pit)
    }
}

/// A [`Game`] in so little memory that thousands stay in the processor's cache.
#[derive(Clone, Debug)]
struct History {
    start: Position,
    pits: Vec<Pit>,
    /// Of the earlier boards that could still recur.
    fingerprints: Vec<u32>,
}

impl History {
    fn of(game: &Game) -> Self {
        Self {
            start: game.start(),
            pits: game.moves().iter().map(|chosen| chosen.pit()).collect(),
            fingerprints: game.repeatable_boards().map(fingerprint).collect(),
        }
    }

    #[cold]
    fn game(&self) -> Game {
        let mut game = Game::new(self.start);
        for &pit in &self.pits {
            game.play_on(Move::new(game.position().mover(), pit)).expect("it was legal before");
        }
        game
    }

    fn add(&mut self, pit: Pit, before: Board, after: Board) {
        self.pits.push(pit);
        self.fingerprints.push(fingerprint(before));
        if after.captured_since(before) > 0 {
            self.fingerprints.clear();
        }
    }

    /// Whether the last board has come before. Fingerprints may clash, so the game has the last word.
    fn has_had(&self, last: Board) -> bool {
        self.fingerprints.contains(&fingerprint(last))
            && self.game().repeatable_boards().any(|old| old == last)
    }

    /// Forgets the moves, and gives the start.
    fn restart(&mut self) -> Position {
        self.pits.clear();
        self.fingerprints.clear();
        self.start
    }
}

fn fingerprint(board: Board) -> u32 {
    board.key().0 as u32
}
