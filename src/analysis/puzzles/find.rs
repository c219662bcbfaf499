//! Finds the puzzles of a game. The engine proposes a line, and the judge proves it or drops it.

use rustc_hash::FxHashSet;

use super::{
    difficulty::difficulty,
    judge::{Judge, Verdict},
    point::{HORIZON, point},
    puzzle::{Origin, Puzzle, PuzzleLine},
    theme::{Theme, parries, passed},
};
use crate::{
    control::Control,
    endgame::Tables,
    engine::Engine,
    game::{Certainty, Game, GameResult, Lead, Move, Position, ROW_PITS},
    search::{Info, Limits, SearchOptions},
};

const DEFAULT_PROOF_NODES: u64 = 200_000;
/// For each of the engine's proposals.
const SEARCH_NODES: u64 = 3000;
/// So that even a capture at once is shown with the reply, and what follows that.
const LEAST_PLIES: usize = 3;

impl Engine {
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
        let tables = self.tables(game.start().rules());
        tables.with_sound_layers(|tables| self.puzzles_by(tables, game, limits, control))
    }

    fn puzzles_by(
        &mut self,
        tables: &Tables,
        game: &Game,
        limits: &Limits,
        control: &Control,
    ) -> Vec<Puzzle> {
        let proof_nodes = limits.nodes.unwrap_or(DEFAULT_PROOF_NODES);
        let network = &self.network();
        let mut finder =
            Finder { engine: self, judge: Judge { tables, network, proof_nodes, control } };
        let plies = game.first_end().map_or(game.positions().len(), |(plies, _)| plies);
        // The middle of one solution is no new puzzle.
        let (mut puzzles, mut shown) = (Vec::new(), FxHashSet::default());
        for (ply, &position) in game.positions()[..plies].iter().enumerate() {
            let origin = Origin { game: None, ply, played: game.moves().get(ply).copied() };
            let found = (!shown.contains(&position)).then(|| finder.puzzle(position, origin));
            if control.is_stopped() {
                break;
            }
            if let Some((puzzle, solution)) = found.flatten() {
                shown.extend(solution.positions().iter().step_by(2).copied());
                puzzles.push(puzzle);
            }
            control.report((ply + 1) as f64 / plies as f64);
        }
        puzzles
    }
}

struct Finder<'a> {
    engine: &'a mut Engine,
    judge: Judge<'a>,
}

impl Finder<'_> {
    /// The puzzle, and its solution played out.
    fn puzzle(&mut self, position: Position, origin: Origin) -> Option<(Puzzle, Game)> {
        let (first, goal) = self.candidate(position)?;
        let play = self.best_play(position, first);
        let plies = point(&play, position.mover()).or(parries(&play).then_some(0))?;
        let solution = play.after(plies.max(LEAST_PLIES).min(play.moves().len()));

        let verdicts = self.judge.verdicts(&Game::new(position), goal)?;
        let (right, wrong): (Vec<Verdict>, _) = verdicts.iter().partition(|it| it.reaches_goal);
        let lead = right.first().filter(|only| right.len() == 1 && only.chosen == first)?.lead;
        let later = (2..solution.moves().len()).step_by(2);
        let later = later.map(|ply| self.accepted(&solution, ply, goal));
        let accepted: Vec<_> =
            [Some(vec![first])].into_iter().chain(later).collect::<Option<_>>()?;

        let puzzle = Puzzle {
            position,
            goal,
            solution: PuzzleLine { moves: solution.moves().to_vec(), lead },
            theme: Theme::of(&solution, || self.is_zugzwang(solution.positions()[1], goal))?,
            wrong: wrong.iter().map(|verdict| self.refutation(position, verdict)).collect(),
            difficulty: difficulty(self.engine, &solution, &accepted, self.judge.control),
            accepted,
            origin,
        };
        Some((puzzle, solution))
    }

    /// A move that seems to get a better result than all the others, and that result.
    fn candidate(&mut self, position: Position) -> Option<(Move, GameResult)> {
        let tables = self.judge.tables;
        let mut results: Vec<(Move, GameResult)> = if tables.final_lead(position).is_some() {
            let result = |next| Some(GameResult::of(Lead(-tables.final_lead(next)? as i8)));
            position
                .successors()
                .filter_map(|(chosen, next)| Some((chosen, result(next)?)))
                .collect()
        } else if self.judge.proof_nodes > 0 {
            self.engine.new_game();
            let lines = self.search(&Game::new(position), ROW_PITS);
            lines.iter().map(|info| (info.line[0], info.value().chances().likeliest())).collect()
        } else {
            return None;
        };
        results.sort_by_key(|&(_, result)| result);
        let (best, next_best) = (results.pop()?, results.pop()?);
        (best.1 > next_best.1).then_some(best)
    }

    fn search(&mut self, game: &Game, multi_pv: usize) -> Vec<Info> {
        let options = SearchOptions { multi_pv, ..SearchOptions::DEFAULT };
        self.engine.run(game, &Limits::nodes(SEARCH_NODES), options, self.judge.control, None)
    }

    /// `first` and the engine's moves, up to the horizon or the end of the game.
    fn best_play(&mut self, position: Position, first: Move) -> Game {
        let (mut play, mut next) = (Game::new(position), vec![first]);
        self.engine.new_game();
        while !next.is_empty() {
            for chosen in next {
                if play.play(chosen).is_err() || play.moves().len() == HORIZON {
                    return play;
                }
            }
            next = self.search(&play, 1).pop().map_or(Vec::new(), |best| {
                // A search is surest of its first move, but the tables are sure of them all.
                let is_exact = best.value().certainty() == Certainty::Exact;
                best.line.into_iter().take(if is_exact { HORIZON } else { 1 }).collect()
            });
        }
        play
    }

    /// The moves that keep the goal at one of the solver's turns, if the solution's is among them.
    fn accepted(&self, solution: &Game, ply: usize, goal: GameResult) -> Option<Vec<Move>> {
        let verdicts = self.judge.verdicts(&solution.after(ply), goal)?;
        let right = verdicts.iter().filter(|it| it.reaches_goal).map(|it| it.chosen);
        Some(right.collect::<Vec<_>>()).filter(|moves| moves.contains(&solution.moves()[ply]))
    }

    /// Whether the solver would miss the goal if the opponent, who is to move, could pass.
    fn is_zugzwang(&self, position: Position, goal: GameResult) -> bool {
        let game = Game::new(Position::from_board(passed(position.board())));
        let verdicts = self.judge.verdicts(&game, goal).filter(|verdicts| !verdicts.is_empty());
        verdicts.is_some_and(|verdicts| verdicts.iter().all(|it| !it.reaches_goal))
    }

    fn refutation(&mut self, position: Position, wrong: &Verdict) -> PuzzleLine {
        let play = self.best_play(position, wrong.chosen);
        let plies = point(&play, !position.mover()).unwrap_or(2);
        PuzzleLine { moves: play.moves().iter().copied().take(plies).collect(), lead: wrong.lead }
    }
}
