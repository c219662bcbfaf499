//! Proves whether moves reach a goal. No puzzle rests on anything else.

use crate::{
    control::Control,
    endgame::{self, Question, Root, Tables},
    eval::Network,
    game::{Game, GameResult, Lead, Move, Pit, Span},
    proof::{Prover, Resources, Subject},
};

/// The work that one move may take inside the tables. Only the largest loops need more.
const NODES_INSIDE_TABLES: u64 = 200_000;
/// One thread, so that a game always gives the same puzzles.
const RESOURCES: Resources = Resources { megabytes: 64, threads: 1 };

pub(super) struct Judge<'a> {
    pub tables: &'a Tables,
    pub network: &'a Network,
    /// For each move beyond the tables.
    pub proof_nodes: u64,
    pub control: &'a Control,
}

/// What is proven of a move.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    pub chosen: Move,
    pub reaches_goal: bool,
    /// The mover's final lead, if that is proven too.
    pub lead: Option<i32>,
}

impl Judge<'_> {
    /// One for each legal move, under the game's history. `None` unless all are proven.
    pub fn verdicts(&self, game: &Game, goal: GameResult) -> Option<Vec<Verdict>> {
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
