//! Checks a proof with only the rules and the tables. It shares no code with the prover's search.

use rustc_hash::{FxHashMap, FxHashSet};

use super::file::{Claim, Proof, Strategy};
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

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
enum Flaw {
    #[error("the reply {0} is left out")]
    ReplyLeftOut(Move),
    #[error("the proof plays a move that is not legal")]
    IllegalMove,
    #[error("the proof gives the claimant no move")]
    NoMove,
    #[error("the proof loops: this line has been here before")]
    Loop,
    #[error("a wrong leaf: the claim fails here")]
    WrongLeaf,
    #[error("the proof is cut short")]
    CutShort,
    #[error("the proof goes on past its end")]
    Surplus,
    #[error("the tables lack this board")]
    NoEntry,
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
        for (index, Strategy { claim, branches }) in self.strategies.iter().enumerate() {
            let mut walk = Walk {
                proof: self,
                tables,
                control: &parts[index],
                claim: *claim,
                branches,
                history: self.game.repeatable_boards().collect(),
                is_proven: FxHashMap::default(),
                path: Vec::new(),
                line: Vec::new(),
            };
            walk.run().map_err(|flaw| match flaw {
                Flaw::Stopped => ProofError::Stopped,
                _ => ProofError::Refused(format!("claim {}, {}: {flaw}", index + 1, walk.place())),
            })?;
        }
        Ok(())
    }
}

/// A depth-first walk through one strategy. Its stack is its own, since a proof may be of any depth.
struct Walk<'a> {
    proof: &'a Proof,
    tables: &'a Tables,
    control: &'a Control,
    claim: Claim,
    branches: &'a [u8],
    /// The game's boards that can still recur. Coming to one ends the game.
    history: FxHashSet<Board>,
    /// The boards that have had their branch. Those on the path are not proven yet.
    is_proven: FxHashMap<Board, bool>,
    /// Each board that leads here, with the moves that are left to follow from it.
    path: Vec<(Board, PitSet)>,
    line: Vec<Move>,
}

impl Walk<'_> {
    fn run(&mut self) -> Result<(), Flaw> {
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
        if self.is_proven.len() == self.branches.len() { Ok(()) } else { Err(Flaw::Surplus) }
    }

    /// The line and the position that the walk has come to.
    fn place(&self) -> String {
        let play = |at: Position, &chosen| at.play(chosen).expect("the walk has played it");
        let position = self.line.iter().fold(self.proof.game.position(), play);
        match &self.line[..] {
            [] => format!("at its start, in {position}"),
            line => format!("after {}, in {position}", joined(line)),
        }
    }

    /// `is_fresh` says that no earlier board can recur, so that an entry of the tables is exact.
    fn visit(&mut self, board: Board, is_fresh: bool) -> Result<(), Flaw> {
        if let Some(holds) = self.leaf(board, is_fresh)? {
            return if holds { Ok(()) } else { Err(Flaw::WrongLeaf) };
        }
        if let Some(&is_proven) = self.is_proven.get(&board) {
            return if is_proven { Ok(()) } else { Err(Flaw::Loop) };
        }
        let pits = self.next_branch(board)?;
        self.is_proven.insert(board, false);
        self.path.push((board, pits));
        Ok(())
    }

    /// Whether the claim holds, if the stores, the end of the game or the tables settle that.
    fn leaf(&self, board: Board, is_fresh: bool) -> Result<Option<bool>, Flaw> {
        let holds = |from_pits: Lead| {
            let lead = Lead::in_stores(board) + from_pits;
            self.claim.lead <= if board.mover() == self.claim.claimant { lead } else { -lead }
        };
        let all = Lead::of(board.seeds());
        Ok(if holds(all) == holds(-all) {
            Some(holds(all))
        } else if let Some(ending) = Ending::past_majority(board, || self.history.contains(&board))
        {
            Some(holds(ending.lead_from_pits(board)))
        } else if is_fresh && board.seeds() <= self.proof.table_seeds {
            Some(holds(self.tables.probe(board).ok_or(Flaw::NoEntry)?))
        } else {
            None
        })
    }

    /// The moves to follow from a new board: the claimant's choice, or all of its opponent's.
    fn next_branch(&self, board: Board) -> Result<PitSet, Flaw> {
        let read = self.is_proven.len();
        if read.is_multiple_of(REPORT_INTERVAL) {
            self.control.check().map_err(|_| Flaw::Stopped)?;
            self.control.report(read as f64 / self.branches.len().max(1) as f64);
        }
        let branch = *self.branches.get(read).ok_or(Flaw::CutShort)?;
        let is_given = |pit: &Pit| branch >> pit.index() & 1 == 1;
        let pits: PitSet = board.moves().filter(is_given).collect();
        if pits.len() != branch.count_ones() as usize {
            return Err(Flaw::IllegalMove);
        }
        match board.moves().find(|pit| !is_given(pit)) {
            Some(pit) if board.mover() != self.claim.claimant => {
                Err(Flaw::ReplyLeftOut(Move::new(board.mover(), pit)))
            }
            _ if pits.is_empty() => Err(Flaw::NoMove),
            _ => Ok(pits),
        }
    }
}
