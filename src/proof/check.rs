//! Checks a proof with only the rules and the tables. It shares no code with the prover's search.

use rustc_hash::FxHashSet;

use super::file::{Claim, Proof, Strategy};
use crate::{
    control::Control,
    endgame::{Tables, UNREACHED_SEEDS},
    format::FileError,
    game::{Board, Ending, Lead, Move, Pit, PitSet, Position, Rules, Value},
    notation::joined,
};

/// Boards between two reports of progress.
const REPORT_INTERVAL: usize = 1 << 14;
const CUT_SHORT: &str = "the proof is cut short";
const ILLEGAL: &str = "the proof plays a move that is not legal";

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

/// Hears of each board where a claim is to hold: the claim, the board before it, the board, and
/// whether the game ends there by repetition.
pub(super) type Visitor<'a> = dyn FnMut(Claim, Option<Board>, Board, bool) + 'a;

impl Proof {
    /// Verifies every claim, and gives a value for the position's mover with the bounds that they prove.
    /// It takes up to 32 bytes of memory for each board of the largest claim.
    pub fn check(&self, tables: &Tables, control: &Control) -> Result<Value, ProofError> {
        self.walk(tables, control, &mut |_, _, _, _| {})?;
        Ok(Value::exact(Lead(0)).within(self.span()))
    }

    /// What `visitor` hears holds only if this succeeds.
    pub(super) fn walk(
        &self,
        tables: &Tables,
        control: &Control,
        visitor: &mut Visitor,
    ) -> Result<(), ProofError> {
        let (rules, seeds) = (self.game.start().rules(), self.table_seeds);
        let parts = control.parts(self.strategies.iter().map(|it| it.boards as u64));
        let check_claim = |((number, strategy), control)| {
            let history = self.game.repeatable_boards().collect();
            let (proof, visitor, trail) = (self, &mut *visitor, Trail::default());
            Walk { proof, tables, control, visitor, number, strategy, history, trail }.run()
        };
        let verdict = if tables.rules() == rules && tables.max_seeds() >= seeds {
            (1..).zip(&self.strategies).zip(&parts).try_for_each(check_claim)
        } else {
            Err(ProofError::NeedsTables { rules, seeds })
        };
        tables.notice_changes();
        tables.bad_file_for(seeds).map_or(verdict, |error| Err(ProofError::BadTable(error.clone())))
    }
}

/// A depth-first walk through one strategy. Its stack is its own, since a proof may be of any depth.
struct Walk<'a, 'v> {
    proof: &'a Proof,
    tables: &'a Tables,
    control: &'a Control,
    visitor: &'a mut Visitor<'v>,
    /// The number of the claim, from 1.
    number: usize,
    strategy: &'a Strategy,
    /// The game's boards that can still recur. Coming to one ends the game.
    history: FxHashSet<Board>,
    trail: Trail,
}

/// Where a walk has been.
#[derive(Default)]
struct Trail {
    /// The boards that it has come to, packed. All are proven, but for those that are `open`.
    seen: FxHashSet<u64>,
    open: FxHashSet<Board>,
    /// Each open board, with the moves that are left to follow from it.
    path: Vec<(Board, PitSet)>,
    line: Vec<Move>,
    branches_read: usize,
}

impl Walk<'_, '_> {
    fn run(&mut self) -> Result<(), ProofError> {
        let root = self.proof.game.position().board();
        if let Some(first) = self.strategy.first {
            let is_legal = root.moves().contains(first) && !self.history.contains(&root);
            self.require(is_legal, ILLEGAL)?;
            self.enter(root, PitSet::from_iter([first]))?;
        } else {
            self.visit(root, self.history.is_empty())?;
        }
        self.history.insert(root);
        while let Some((board, pits)) = self.trail.path.last_mut() {
            let (board, next) = (*board, pits.next());
            self.trail.line.truncate(self.trail.path.len() - 1);
            if let Some(pit) = next {
                self.trail.line.push(Move::new(board.mover(), pit));
                self.visit(board.play(pit), board.play(pit).captured_since(board) > 0)?;
            } else {
                self.trail.open.remove(&board);
                self.trail.path.pop();
            }
        }
        let Strategy { boards, branches, .. } = self.strategy;
        let is_all_read = self.trail.branches_read == branches.len();
        self.require(
            is_all_read && self.trail.seen.len() == *boards,
            "the proof goes on past its end",
        )
    }

    /// Names the flaw, and the line and the position that the walk has come to.
    fn refusal(&self, flaw: &str) -> ProofError {
        let play = |at: Position, &chosen| at.play(chosen).expect("the walk has played it");
        let position = self.trail.line.iter().fold(self.proof.game.position(), play);
        let way = match &self.trail.line[..] {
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
        let is_repeated = self.history.contains(&board);
        let parent = self.trail.path.last().map(|&(parent, _)| parent);
        (self.visitor)(self.strategy.claim, parent, board, is_repeated);
        if let Some(holds) = self.leaf(board, is_fresh, is_repeated)? {
            return self.require(holds, "a wrong leaf: the claim fails here");
        }
        if self.trail.seen.contains(&board.packed()) {
            let is_proven = !self.trail.open.contains(&board);
            return self.require(is_proven, "the proof loops: this line has been here before");
        }
        let pits = self.next_branch(board)?;
        self.enter(board, pits)
    }

    /// Opens a new board, from which `pits` are to be followed.
    fn enter(&mut self, board: Board, pits: PitSet) -> Result<(), ProofError> {
        let (seen, boards) = (self.trail.seen.len(), self.strategy.boards);
        self.require(seen < boards, CUT_SHORT)?;
        if seen.is_multiple_of(REPORT_INTERVAL) {
            self.control.check().map_err(|_| ProofError::Stopped)?;
            self.control.report(seen as f64 / boards as f64);
        }
        let next = pits.map(|pit| board.play(pit));
        next.filter(|it| it.seeds() <= self.proof.table_seeds)
            .for_each(|it| self.tables.prefetch(it));
        self.trail.seen.insert(board.packed());
        self.trail.open.insert(board);
        self.trail.path.push((board, pits));
        Ok(())
    }

    /// Whether the claim holds, if the stores, the end of the game or the tables settle that.
    fn leaf(
        &self,
        board: Board,
        is_fresh: bool,
        is_repeated: bool,
    ) -> Result<Option<bool>, ProofError> {
        let claim = self.strategy.claim;
        let holds = |from_pits: Lead| {
            let lead = Lead::in_stores(board) + from_pits;
            claim.lead <= if board.mover() == claim.claimant { lead } else { -lead }
        };
        let all = Lead::of(board.seeds());
        Ok(if holds(all) == holds(-all) {
            Some(holds(all))
        } else if let Some(ending) = Ending::past_majority(board, || is_repeated) {
            Some(holds(ending.lead_from_pits(board)))
        } else if is_fresh
            && board.seeds() <= self.proof.table_seeds
            && board.seeds() != UNREACHED_SEEDS
        {
            let entry = self.tables.probe(board);
            Some(holds(entry.ok_or_else(|| self.refusal("the tables lack this board"))?))
        } else {
            None
        })
    }

    /// The moves to follow from a new board: the claimant's choice, or all of its opponent's.
    fn next_branch(&mut self, board: Board) -> Result<PitSet, ProofError> {
        let Strategy { claim, branches, .. } = self.strategy;
        if board.mover() != claim.claimant && !self.proof.lists_replies {
            return Ok(board.moves());
        }
        let branch =
            *branches.get(self.trail.branches_read).ok_or_else(|| self.refusal(CUT_SHORT))?;
        self.trail.branches_read += 1;
        let is_given = |pit: &Pit| branch >> pit.index() & 1 == 1;
        let pits: PitSet = board.moves().filter(is_given).collect();
        let is_legal = pits.len() == branch.count_ones() as usize;
        self.require(is_legal, ILLEGAL)?;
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
