//! Checks a proof with only the rules and the tables. It shares no code with the prover's search.

use rustc_hash::{FxHashMap, FxHashSet};

use super::file::{Proof, Strategy};
use crate::{
    control::Control,
    endgame::Tables,
    format::FileError,
    game::{Board, Ending, Lead, Move, Pit, PitSet, Position, Rules, Value},
    notation::joined,
};

/// Boards between two reports of progress.
const REPORT_INTERVAL: usize = 1 << 14;

/// Why a [`Proof`] has not passed its check.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProofError {
    /// The tables are for other rules, or end too early.
    #[error("it needs {rules} tables to {seeds} seeds")]
    NeedsTables {
        /// The proof's rules.
        rules: Rules,
        /// The seeds to which the tables must reach.
        seeds: u8,
    },
    /// A table that it needs is damaged.
    #[error("it can't be checked: {0}")]
    BadTable(FileError),
    /// The proof is unsound. The text says where, and how.
    #[error("refused: {0}")]
    Refused(String),
    /// The [`Control`] ended the check.
    #[error("interrupted")]
    Stopped,
}

impl Proof {
    /// Verifies every claim, and gives a value for the position's mover with the bounds that they prove.
    pub fn check(&self, tables: &Tables, control: &Control) -> Result<Value, ProofError> {
        let (rules, seeds) = (self.game.start().rules(), self.table_seeds);
        let verdict = if tables.rules() == rules && tables.max_seeds() >= seeds {
            self.check_claims(tables, control)
        } else {
            Err(ProofError::NeedsTables { rules, seeds })
        };
        tables.notice_changes();
        match tables.bad_file_for(seeds) {
            Some(error) => Err(ProofError::BadTable(error.clone())),
            None => verdict.map(|()| Value::exact(Lead(0)).within(self.span())),
        }
    }

    fn check_claims(&self, tables: &Tables, control: &Control) -> Result<(), ProofError> {
        let parts = control.parts(self.strategies.iter().map(|it| it.branches.len() as u64));
        for ((number, strategy), control) in (1..).zip(&self.strategies).zip(&parts) {
            let history = self.game.repeatable_boards().collect();
            let (is_proven, path, line) = Default::default();
            Walk { proof: self, tables, control, number, strategy, history, is_proven, path, line }
                .run()?;
        }
        Ok(())
    }
}

/// A depth-first walk through one strategy. Its stack is its own, since a proof may be of any depth.
struct Walk<'a> {
    proof: &'a Proof,
    tables: &'a Tables,
    control: &'a Control,
    /// The number of the claim, from 1.
    number: usize,
    strategy: &'a Strategy,
    /// The game's boards that can still recur. Coming to one ends the game.
    history: FxHashSet<Board>,
    /// The boards that have had their branch. Those on the path are not proven yet.
    is_proven: FxHashMap<Board, bool>,
    /// Each board that leads here, with the moves that are left to follow from it.
    path: Vec<(Board, PitSet)>,
    line: Vec<Move>,
}

impl Walk<'_> {
    fn run(&mut self) -> Result<(), ProofError> {
        let root = self.proof.game.position().board();
        self.visit(root, self.history.is_empty())?;
        self.history.insert(root);
        while let Some((board, pits)) = self.path.last_mut() {
            let (board, next) = (*board, pits.next());
            self.line.truncate(self.path.len() - 1);
            if let Some(pit) = next {
                self.line.push(Move::new(board.mover(), pit));
                self.visit(board.play(pit), board.play(pit).captured_since(board) > 0)?;
            } else {
                self.is_proven.insert(board, true);
                self.path.pop();
            }
        }
        let is_all_read = self.is_proven.len() == self.strategy.branches.len();
        self.require(is_all_read, "the proof goes on past its end")
    }

    /// Names the flaw, and the line and the position that the walk has come to.
    fn refusal(&self, flaw: &str) -> ProofError {
        let play = |at: Position, &chosen| at.play(chosen).expect("the walk has played it");
        let position = self.line.iter().fold(self.proof.game.position(), play);
        let way = match &self.line[..] {
            [] => "at its start".to_owned(),
            line => format!("after {}", joined(line)),
        };
        ProofError::Refused(format!("claim {}, {way}, in {position}: {flaw}", self.number))
    }

    fn require(&self, condition: bool, flaw: &str) -> Result<(), ProofError> {
        if condition { Ok(()) } else { Err(self.refusal(flaw)) }
    }

    /// `is_fresh` says that no earlier board can recur, so that an entry of the tables is exact.
    fn visit(&mut self, board: Board, is_fresh: bool) -> Result<(), ProofError> {
        if let Some(holds) = self.leaf(board, is_fresh)? {
            return self.require(holds, "a wrong leaf: the claim fails here");
        }
        if let Some(&is_proven) = self.is_proven.get(&board) {
            return self.require(is_proven, "the proof loops: this line has been here before");
        }
        let pits = self.next_branch(board)?;
        self.is_proven.insert(board, false);
        self.path.push((board, pits));
        Ok(())
    }

    /// Whether the claim holds, if the stores, the end of the game or the tables settle that.
    fn leaf(&self, board: Board, is_fresh: bool) -> Result<Option<bool>, ProofError> {
        let claim = self.strategy.claim;
        let holds = |from_pits: Lead| {
            let lead = Lead::in_stores(board) + from_pits;
            claim.lead <= if board.mover() == claim.claimant { lead } else { -lead }
        };
        let all = Lead::of(board.seeds());
        Ok(if holds(all) == holds(-all) {
            Some(holds(all))
        } else if let Some(ending) = Ending::past_majority(board, || self.history.contains(&board))
        {
            Some(holds(ending.lead_from_pits(board)))
        } else if is_fresh && board.seeds() <= self.proof.table_seeds {
            let entry = self.tables.probe(board);
            Some(holds(entry.ok_or_else(|| self.refusal("the tables lack this board"))?))
        } else {
            None
        })
    }

    /// The moves to follow from a new board: the claimant's choice, or all of its opponent's.
    fn next_branch(&self, board: Board) -> Result<PitSet, ProofError> {
        let (Strategy { claim, branches }, read) = (self.strategy, self.is_proven.len());
        if read.is_multiple_of(REPORT_INTERVAL) {
            self.control.check().map_err(|_| ProofError::Stopped)?;
            self.control.report(read as f64 / branches.len().max(1) as f64);
        }
        let branch = *branches.get(read).ok_or_else(|| self.refusal("the proof is cut short"))?;
        let is_given = |pit: &Pit| branch >> pit.index() & 1 == 1;
        let pits: PitSet = board.moves().filter(is_given).collect();
        let is_legal = pits.len() == branch.count_ones() as usize;
        self.require(is_legal, "the proof plays a move that is not legal")?;
        match board.moves().find(|pit| !is_given(pit)) {
            Some(pit) if board.mover() != claim.claimant => {
                let reply = Move::new(board.mover(), pit);
                Err(self.refusal(&format!("the reply {reply} is left out")))
            }
            _ if pits.is_empty() => Err(self.refusal("the proof gives the claimant no move")),
            _ => Ok(pits),
        }
    }
}
