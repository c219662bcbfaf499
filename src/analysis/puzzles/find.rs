//! Finds the puzzles of a game. The engine proposes a line, and the judge proves it or drops it.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::{
    Puzzle, PuzzleLine,
    theme::{Theme, parries},
};
use crate::{
    control::Control,
    endgame::{self, Question, Root, Tables},
    engine::{Engine, SkillLevel},
    eval::Network,
    game::{Certainty, Game, GameResult, Lead, Move, Pit, Position, ROW_PITS, Side, Span},
    proof::{Prover, Resources, Subject},
    search::{Info, Limits, SearchOptions},
};

const DEFAULT_PROOF_NODES: u64 = 200_000;
/// For each of the engine's proposals.
const SEARCH_NODES: u64 = 3000;
/// So that even a capture at once is shown with the reply, and what follows that.
const LEAST_PLIES: usize = 3;
/// The longest line that a puzzle shows, in plies, and one more to see what the reply takes back.
const HORIZON: usize = 14;
/// A capture within so many plies is one that a player can be said to have missed.
const COMBINATION_PLIES: usize = 5;
/// The work that one move may take inside the tables. Only the largest loops need more.
const NODES_INSIDE_TABLES: u64 = 200_000;
/// One thread, so that a game always gives the same puzzles.
const RESOURCES: Resources = Resources { megabytes: 64, threads: 1 };

/// [`Engine::puzzles`], in the positions from `first_ply` on. With `missed_by`, only those that this
/// side got wrong.
pub(crate) fn find_puzzles(
    engine: &mut Engine,
    game: &Game,
    first_ply: usize,
    missed_by: Option<Side>,
    limits: &Limits,
    control: &Control,
) -> Vec<Puzzle> {
    let (proof_nodes, network) = (limits.nodes.unwrap_or(DEFAULT_PROOF_NODES), &engine.network());
    engine.tables(game.start().rules()).with_sound_layers(|tables| {
        let judge = Judge { tables, network, proof_nodes, control };
        Finder { engine, judge, missed_by }.puzzles(game, first_ply)
    })
}

struct Finder<'a> {
    engine: &'a mut Engine,
    judge: Judge<'a>,
    missed_by: Option<Side>,
}

impl Finder<'_> {
    fn puzzles(&mut self, game: &Game, first_ply: usize) -> Vec<Puzzle> {
        let control = self.judge.control;
        let plies = game.first_end().map_or(game.positions().len(), |(plies, _)| plies);
        // The middle of one solution is no new puzzle.
        let (mut puzzles, mut shown) = (Vec::new(), FxHashSet::default());
        for (ply, &position) in game.positions()[..plies].iter().enumerate().skip(first_ply) {
            let found = (!shown.contains(&position)).then(|| self.puzzle(game, ply));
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

    /// The puzzle after `ply` moves of `game`, and its solution played out.
    fn puzzle(&mut self, game: &Game, ply: usize) -> Option<(Puzzle, Game)> {
        let (position, played) = (game.positions()[ply], game.moves().get(ply).copied());
        if self.missed_by.is_some() && self.missed_by != played.map(Move::side) {
            return None;
        }
        let is_for_misses = self.missed_by.is_some();
        let is_wanted = |&(first, _): &(Move, _)| !is_for_misses || played != Some(first);
        let (first, goal) = self.candidate(position).filter(is_wanted)?;
        let play = self.best_play(position, first);
        let solution = up_to_its_point(&play)?;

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
            game: None,
            ply,
            move_number: None,
            played,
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
            lines
                .iter()
                .map(|info| (info.line[0], info.uncalibrated().chances().likeliest()))
                .collect()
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
        let game = Game::new(Position::from_board(position.board().passed()));
        let verdicts = self.judge.verdicts(&game, goal).filter(|verdicts| !verdicts.is_empty());
        verdicts.is_some_and(|verdicts| verdicts.iter().all(|it| !it.reaches_goal))
    }

    fn refutation(&mut self, position: Position, wrong: &Verdict) -> PuzzleLine {
        let play = self.best_play(position, wrong.chosen);
        let plies = plies_to_gain(&play, !position.mover()).unwrap_or(2);
        PuzzleLine { moves: play.moves().iter().copied().take(plies).collect(), lead: wrong.lead }
    }
}

/// Proves whether moves reach a goal. No puzzle rests on anything else.
struct Judge<'a> {
    tables: &'a Tables,
    network: &'a Network,
    /// For each move beyond the tables.
    proof_nodes: u64,
    control: &'a Control,
}

/// What is proven of a move.
#[derive(Clone, Copy)]
struct Verdict {
    chosen: Move,
    reaches_goal: bool,
    /// The mover's final lead, if that is proven too.
    lead: Option<i32>,
}

impl Judge<'_> {
    /// One for each legal move, under the game's history. `None` unless all are proven.
    fn verdicts(&self, game: &Game, goal: GameResult) -> Option<Vec<Verdict>> {
        let root = Root::of(game);
        game.legal_moves().map(|chosen| self.verdict(&root, chosen, goal)).collect()
    }

    fn verdict(&self, root: &Root, chosen: Move, goal: GameResult) -> Option<Verdict> {
        let target = goal.leads(root.board.rules()).low;
        let should_stop = |nodes| nodes >= NODES_INSIDE_TABLES || self.control.is_stopped();
        let question = Question { moves: [chosen.pit()].into_iter().collect(), multi_pv: 0 };
        let solved = endgame::solve(self.tables, root, question, should_stop);
        let proven = solved.map(|solved| solved.moves[0].value().proven());
        let reaches_goal = match proven {
            Some(proven) => proven.reaches(target),
            None => self.prove(root, chosen.pit(), target),
        }?;
        let lead = proven.filter(|span| Span::is_exact(*span)).map(|exact| exact.low.0.into());
        Some(Verdict { chosen, reaches_goal, lead })
    }

    /// Whether a move beyond the tables reaches `target`, if that can be proven.
    fn prove(&self, root: &Root, pit: Pit, target: Lead) -> Option<bool> {
        let (mut prover, subject) =
            (Prover::new(root, self.tables, self.network, RESOURCES), Subject::Move(pit));
        while prover.nodes() < self.proof_nodes
            && !self.control.is_stopped()
            && prover.step_to_target(subject, target)
        {}
        prover.bounds(subject).reaches(target)
    }
}

/// As much of `play` as shows what its first move is for. `None` if that is no gain and no parry.
fn up_to_its_point(play: &Game) -> Option<Game> {
    let plies = plies_to_gain(play, play.start().mover()).or(parries(play).then_some(0))?;
    Some(play.after(plies.max(LEAST_PLIES).min(play.moves().len())))
}

/// What a player overlooked in choosing `played` over the line `better`: a capture that it leaves
/// to the opponent, or else the theme that the better line would have as a puzzle.
pub(crate) fn theme_of_error(
    position: Position,
    played: Move,
    better: &[Move],
    is_zugzwang: impl FnOnce() -> bool,
) -> Option<Theme> {
    let mut play = Game::new(position);
    better.iter().take(HORIZON).try_for_each(|&chosen| play.play(chosen).ok());
    let board = position.board();
    let [after_played, after_better] =
        [played, *play.moves().first()?].map(|it| board.play(it.pit()));
    if after_better.captured_since(board) > after_played.captured_since(board) {
        Some(Theme::Capture)
    } else if after_played.largest_capture() > after_better.largest_capture() {
        Some(Theme::Threat)
    } else {
        let solution = up_to_its_point(&play)?;
        // Most lines capture something sooner or later, which says nothing of their first move.
        let is_near = solution.moves().len() <= COMBINATION_PLIES;
        Theme::of(&solution, is_zugzwang).filter(|&theme| theme != Theme::Capture || is_near)
    }
}

/// The plies of `play` that show what `side` gets: all, if the game ends, and otherwise those up to
/// its greatest net gain of seeds. `None` if it gains nothing.
fn plies_to_gain(play: &Game, side: Side) -> Option<usize> {
    if play.outcome().is_some() {
        return Some(play.moves().len());
    }
    let lead = |plies: usize| {
        let position = play.positions()[plies];
        i32::from(position.store(side)) - i32::from(position.store(!side))
    };
    let after_own_moves =
        (1..play.moves().len()).filter(|plies| play.moves()[plies - 1].side() == side);
    let gains = after_own_moves.map(|plies| (lead(plies + 1) - lead(0), Reverse(plies)));
    gains.max().filter(|&(gain, _)| gain > 0).map(|(_, Reverse(plies))| plies)
}

/// How many of the weakened levels can be expected to miss one of the solution's only moves, to a
/// tenth. Like a person, they have no tables.
fn difficulty(
    engine: &mut Engine,
    solution: &Game,
    accepted: &[Vec<Move>],
    control: &Control,
) -> f64 {
    let rules = solution.start().rules();
    let tables = engine.tables(rules);
    engine.set_tables(Tables::empty(rules));
    let chance_to_solve = |level| -> f64 {
        let turns = (0..).step_by(2).zip(accepted).filter(|(_, moves)| moves.len() == 1);
        turns
            .map(|(ply, only)| engine.chance_to_play(level, &solution.after(ply), only[0], control))
            .product()
    };
    let failures: f64 =
        SkillLevel::weakened().map(chance_to_solve).map(|chance| 1.0 - chance).sum();
    engine.set_tables(tables);
    (10.0 * failures).round() / 10.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::ReadOptions;

    #[test]
    fn an_error_is_of_the_kind_that_it_overlooks() {
        for (position, played, better, theme) in [
            ("0-0-1-0-0-1-1-0-0-0-3-0-21-21-S", 'C', "F", Some(Theme::Capture)),
            ("1-0-0-4-4-0-0-0-0-0-4-1-17-17-S", 'D', "A", Some(Theme::Threat)),
            ("1-0-3-0-0-0-0-0-0-0-0-1-22-21-S", 'C', "Af", Some(Theme::Threat)),
            ("4-4-4-4-4-4-4-4-4-4-4-4-0-0-S", 'A', "Ff", None),
        ] {
            let better = crate::notation::parse_moves(better).unwrap();
            let played = Move::from_letter(played).unwrap();
            let found = theme_of_error(position.parse().unwrap(), played, &better, || false);
            assert_eq!(found, theme, "{position}");
        }
    }

    #[test]
    fn a_line_ends_with_the_capture_that_gains_most() {
        // South takes three seeds with its third move.
        let play = Game::read("DdFbEaB", ReadOptions::default()).unwrap();
        assert_eq!(play.position().store(Side::North), 0);
        assert_eq!(
            (plies_to_gain(&play, Side::South), plies_to_gain(&play, Side::North)),
            (Some(5), None)
        );
    }
}
