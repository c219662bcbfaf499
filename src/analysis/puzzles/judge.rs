//! Proves whether moves reach a goal. No puzzle rests on anything else.

use crate::{
    analysis::solve::prove_reaches,
    control::Control,
    endgame::{self, Question, Root, Tables},
    game::{Game, GameResult, Move, Span},
};

/// The work that one move may take inside the tables. Only the largest loops need more.
const NODES_INSIDE_TABLES: u64 = 200_000;

pub(super) struct Judge<'a> {
    pub tables: &'a Tables,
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
        let until = |most: u64| move |nodes| nodes >= most || self.control.is_stopped();
        let question = Question { moves: [chosen.pit()].into_iter().collect(), multi_pv: 0 };
        let solved = endgame::solve(self.tables, root, question, until(NODES_INSIDE_TABLES));
        let proven = solved.map(|solved| solved.moves[0].value().proven());
        let reaches_goal = match proven {
            Some(proven) => proven.reaches(target),
            None => prove_reaches(self.tables, root, chosen.pit(), target, until(self.proof_nodes)),
        }?;
        let lead = proven.filter(|span| Span::is_exact(*span)).map(|exact| exact.low.0.into());
        Some(Verdict { chosen, reaches_goal, lead })
    }
}
