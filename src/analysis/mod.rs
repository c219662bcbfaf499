//! Answers about positions and games, for people: typed, and each with its JSON.

mod analyse;
mod label;
mod player;
mod probe;
mod puzzles;
mod review;
mod solve;

pub use analyse::PositionAnalysis;
pub(crate) use analyse::{analyse, search_every_move};
pub(crate) use probe::Probe;
pub(crate) use puzzles::BUILT_IN_PUZZLES;
pub use puzzles::{Grade, Puzzle, PuzzleError, PuzzleLine, Theme};
pub use review::{
    Career, CareerGame, Digest, Judgement, MarkedMove, MoveCounts, OpeningScore, PlayCounts,
    PlayerScore, PlayerSummary, Results, Review, ReviewedMove, Scorecard, ThemeCount, WorstMove,
};
pub(crate) use review::{game_title, players_of, side_of};
pub use solve::{Aim, Problem, Solution, Solver};
pub(crate) use solve::{Proven, SolveEvent};

use web_time::Instant;

use crate::{
    control::Control,
    engine::Engine,
    game::{Game, Side, Source, ValuedMove},
    notation::Record,
    search::Limits,
};

impl Engine {
    /// Values every legal move of the game's last position, at full strength and with nothing
    /// remembered from earlier searches. `on_update` hears of each analysis before the last.
    ///
    /// If the option `OwnBook` is set, a move gets the book's value where that is the better source.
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
        let started = Instant::now();
        let analysis = analyse(self, game, limits, control, &mut on_update);
        prove_the_rest(self, game, analysis, limits, started, control)
    }

    /// Goes through a game's main line, and gives each of its positions `limits`. `Threads`
    /// positions are searched side by side. If `control` is stopped, it returns the moves that are
    /// done, which are the later ones.
    ///
    /// The opening that a match imposed on its players is valued, but not held against them.
    ///
    /// ```
    /// use bonduc::{Control, Engine, Judgement, Limits, ReadOptions, Side, read_games};
    ///
    /// let text = "0-0-0-0-1-1-1-0-0-0-0-1-22-22-S E";
    /// let game = read_games(text.as_bytes(), ReadOptions::default()).next().unwrap()?;
    /// let review = Engine::new()?.review(game.record, &Limits::nodes(20_000), &Control::new());
    ///
    /// let first = review.moves()[0].as_ref().unwrap();
    /// assert_eq!(first.judgement(), Some(Judgement::Blunder));
    /// assert_eq!(first.best().first().letter(), 'F');
    /// assert_eq!(review.summary(Side::South).play.all.blunders, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn review(&mut self, record: Record, limits: &Limits, control: &Control) -> Review {
        review::review(self, record, limits, control)
    }

    /// Proves what it can of a position and of each move, and estimates the rest. See [`Solver`].
    pub fn solve(&mut self, problem: &Problem, limits: &Limits, control: &Control) -> Solution {
        Solver::new(self).solve(problem, limits, control)
    }

    /// [`solve`](Self::solve), but it ends once it has proven a win, a draw or a loss, and proves no line.
    pub fn solve_result(
        &mut self,
        problem: &Problem,
        limits: &Limits,
        control: &Control,
    ) -> Solution {
        Solver::new(self).aim(Aim::Result).solve(problem, limits, control)
    }

    /// Finds the positions of a game where one move alone wins or saves it, and a short line shows
    /// why. If `control` is stopped, it returns those found so far.
    ///
    /// Of `limits` it heeds the nodes, which are for the proof of each move beyond the tables. The
    /// default is 200,000, and with 0 it keeps to the tables.
    ///
    /// ```
    /// use bonduc::{Control, Engine, Game, Limits, Puzzle};
    ///
    /// let known = Puzzle::built_in().into_iter().find(|puzzle| puzzle.position().pits().iter().sum::<u8>() < 14);
    /// let game = Game::new(known.unwrap().position());
    /// let found = Engine::new()?.puzzles(&game, &Limits::default(), &Control::new());
    /// assert_eq!(found.len(), 1);
    /// # Ok::<(), bonduc::OptionError>(())
    /// ```
    pub fn puzzles(&mut self, game: &Game, limits: &Limits, control: &Control) -> Vec<Puzzle> {
        puzzles::find_puzzles(self, game, 0, None, limits, control)
    }

    /// The [`puzzles`](Self::puzzles) of a recorded game, after any opening that a match imposed.
    pub fn puzzles_in(
        &mut self,
        record: &Record,
        limits: &Limits,
        control: &Control,
    ) -> Vec<Puzzle> {
        let first_ply = review::imposed_plies(record);
        puzzles::find_puzzles(self, record.game(), first_ply, None, limits, control)
    }

    /// Those of the [`puzzles_in`](Self::puzzles_in) a game where `side` played another move than
    /// the solution. Each has the number of its move.
    pub fn missed_puzzles(
        &mut self,
        record: &Record,
        side: Side,
        limits: &Limits,
        control: &Control,
    ) -> Vec<Puzzle> {
        let (game, first_ply) = (record.game(), review::imposed_plies(record));
        let missed = puzzles::find_puzzles(self, game, first_ply, Some(side), limits, control);
        missed.into_iter().map(|puzzle| puzzle.numbered_as_in(record)).collect()
    }
}

/// Inside the tables, a game's history can leave a result open after the search has ended early.
/// The solver then gets what is left of `limits`.
fn prove_the_rest(
    engine: &mut Engine,
    game: &Game,
    analysis: PositionAnalysis,
    limits: &Limits,
    started: Instant,
    control: &Control,
) -> PositionAnalysis {
    /// A proof has no depth, so a limit on depth stands for so many nodes.
    const NODES_FOR_A_DEPTH: u64 = 1 << 20;
    let is_open = |valued: &ValuedMove| {
        valued.value().source() == Source::Tables && valued.value().result().is_none()
    };
    let nodes = limits.nodes.or(limits.depth.map(|_| NODES_FOR_A_DEPTH));
    let nodes = nodes.map(|nodes| nodes.saturating_sub(analysis.nodes()));
    let move_time = limits.move_time.map(|time| time.saturating_sub(started.elapsed()));
    let is_spent = nodes == Some(0) || move_time.is_some_and(|time| time.is_zero());
    if is_spent || control.is_stopped() || !analysis.moves().iter().any(is_open) {
        return analysis;
    }
    let rest = Limits { nodes, move_time, ..limits.clone() };
    analysis.within(Solver::new(engine).solve(&game.clone().into(), &rest, control).moves())
}
