//! A proof, and its file. docs/proofs.md lays the file out.

use std::io::{self, Cursor, Write};

use crate::{
    format::{FileError, FileErrorKind, Format, NamedBytes, Stored, write_sealed},
    game::{ALL_SEEDS, Board, Game, Lead, Move, Pit, Position, ROW_PITS, Rules, Side, Span},
};

/// A byte of the file holds three moves, as digits in base six.
const MOVES_PER_BYTE: usize = 3;
const BASE: u8 = ROW_PITS as u8;
/// In place of a pit, for a claim about the position itself.
const NO_MOVE: u8 = u8::MAX;

/// A proof of bounds on the final score of a game's last position, as `bonduc solve --proof` writes it.
///
/// A [`Solver`](crate::Solver) makes one. Nothing that a proof says should be believed until it has
/// passed [`check`](Self::check), which needs only the rules and the tables.
///
/// ```
/// use bonduc::{Aim, Control, Engine, Game, GameResult, Limits, Proof, Rules, Solver, Tables};
///
/// let (mut engine, tables) = (Engine::new()?, Tables::built_in(Rules::Abapa));
/// engine.set_tables(tables.clone());
/// let game = Game::new("1-0-2-1-3-1-2-0-1-3-1-1-16-16-S".parse()?);
/// let solver = Solver::new(&mut engine).aim(Aim::Result).with_proof(true);
/// let solution = solver.solve(&game.into(), &Limits::nodes(1_000_000), &Control::new());
/// let bytes = solution.proof().ok_or("the result is open")?.to_bytes();
///
/// let value = Proof::from_bytes(bytes)?.check(&tables, &Control::new())?;
/// assert_eq!(value.result(), Some(GameResult::Draw));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    pub(super) game: Game,
    /// A capture that leaves this many seeds or fewer leads to a leaf.
    pub(super) table_seeds: u8,
    pub(super) strategies: Vec<Strategy>,
    /// Whether the opponent's turns have branches too, as in format 1.
    pub(super) lists_replies: bool,
}

impl Proof {
    pub(crate) const FORMAT: Format = Format { kind: *b"PROF", version: 2, name: "proof" };

    /// Reads the bytes of a proof file. That finds damage, but doesn't [`check`](Self::check) the proof.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, FileError> {
        Self::decode(NamedBytes::new("proof", bytes))
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        write_sealed(&mut file, self.format(), |body| self.write_body(body))
            .expect("memory takes any write");
        file.into_inner()
    }

    /// The game whose last position it is about. Its earlier positions count for repetition.
    pub const fn game(&self) -> &Game {
        &self.game
    }

    /// The seeds to which tables must reach to check it.
    pub const fn table_seeds(&self) -> u8 {
        self.table_seeds
    }

    /// The final leads of the position's mover that its claims allow.
    pub(super) fn span(&self) -> Span {
        let moves =
            self.move_spans().into_iter().map(|(_, span)| Span { low: span.low, ..Span::ANY });
        moves.fold(self.claimed(None), Span::narrowed)
    }

    /// The same after each legal move. There are none unless it has claims about single moves.
    pub(crate) fn move_spans(&self) -> Vec<(Move, Span)> {
        let position = self.game.position();
        let ceiling = Span { high: self.claimed(None).high, ..Span::ANY };
        let span = |pit| {
            let span = self.claimed(Some(pit));
            (Move::new(position.mover(), pit), span.narrowed(ceiling))
        };
        let has_moves = self.strategies.iter().any(|strategy| strategy.first.is_some());
        position.board().moves().filter(|_| has_moves).map(span).collect()
    }

    /// What the claims about one move allow, or those about the position itself.
    fn claimed(&self, first: Option<Pit>) -> Span {
        let board = self.game.position().board();
        let strategies = self.strategies.iter().filter(|strategy| strategy.first == first);
        Claim::all_allow(strategies.map(|strategy| strategy.claim), board)
    }

    /// Its size: the boards in it, not counting its leaves.
    pub fn boards(&self) -> usize {
        self.strategies.iter().map(|strategy| strategy.boards).fold(0, usize::saturating_add)
    }

    /// Only a walk could tell which branches of format 1 are the opponent's, so such a proof stays in it.
    pub(crate) const fn format(&self) -> Format {
        if self.lists_replies { Format { version: 1, ..Self::FORMAT } } else { Self::FORMAT }
    }

    pub(crate) fn write_body(&self, file: &mut dyn Write) -> io::Result<()> {
        file.write_all(&game_bytes(&self.game))?;
        file.write_all(&[self.table_seeds, self.strategies.len() as u8])?;
        self.strategies.iter().try_for_each(|Strategy { claim, first, boards, branches }| {
            file.write_all(&[claim.claimant as u8, claim.lead.halves_taken(ALL_SEEDS)])?;
            file.write_all(&(*boards as u64).to_le_bytes())?;
            if self.lists_replies {
                return file.write_all(branches);
            }
            file.write_all(&[first.map_or(NO_MOVE, |pit| pit.index() as u8)])?;
            file.write_all(&(branches.len() as u64).to_le_bytes())?;
            let digit = |byte: u8, branch: &u8| byte * BASE + branch.trailing_zeros() as u8;
            let packed = branches.chunks(MOVES_PER_BYTE).map(|it| it.iter().rfold(0, digit));
            file.write_all(&packed.collect::<Vec<_>>())
        })
    }

    pub(crate) fn decode(file: NamedBytes) -> Result<Self, FileError> {
        let file = Stored::new(file, Self::FORMAT)?;
        file.check()?;
        Reader(file.body())
            .proof(file.version() < 2)
            .map_err(|what| file.error(FileErrorKind::Damaged(what)))
    }
}

/// "The claimant ends at least so far ahead, whatever its opponent does." The lead counts the stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Claim {
    pub claimant: Side,
    pub lead: Lead,
}

impl Claim {
    /// The two claims that together put the final lead of `mover` within `span`.
    pub fn both_ends(span: Span, mover: Side) -> [Self; 2] {
        [Self { claimant: mover, lead: span.low }, Self { claimant: !mover, lead: -span.high }]
    }

    /// The final leads of `mover` that it allows.
    pub fn span(self, mover: Side) -> Span {
        let span = Span { low: self.lead, ..Span::ANY };
        if self.claimant == mover { span } else { -span }
    }

    /// The final leads of the board's mover that the rules and all of `claims` allow.
    pub fn all_allow(claims: impl Iterator<Item = Self>, board: Board) -> Span {
        let narrow = |span: Span, claim: Self| {
            let lead = claim.lead + Lead(claim.lead.0.rem_euclid(Lead::step(board.rules()).0));
            span.narrowed(Self { lead, ..claim }.span(board.mover()))
        };
        claims.fold(Span::any(board.seeds()) + Lead::in_stores(board), narrow)
    }
}

/// A claim, and the moves that prove it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Strategy {
    pub claim: Claim,
    /// The move that the claim is about, unless it is about the position itself.
    pub first: Option<Pit>,
    /// Those that are no leaves.
    pub boards: usize,
    /// The moves to follow at each of the claimant's turns, in the order that a depth-first walk first
    /// comes to them. Bit 0 is the mover's first pit.
    pub branches: Vec<u8>,
}

/// The rules, the start and the moves.
pub(super) fn game_bytes(game: &Game) -> Vec<u8> {
    let start = game.start();
    let rest = [start.store(Side::South), start.store(Side::North), start.mover() as u8];
    let plies = (game.moves().len() as u64).to_le_bytes();
    let moves: Vec<_> = game.moves().iter().map(|chosen| chosen.pit().index() as u8).collect();
    [&[start.rules().code()], &start.pits()[..], &rest, &plies, &moves].concat()
}

/// The bytes that are left. Its errors say what is damaged.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn proof(mut self, lists_replies: bool) -> Result<Proof, &'static str> {
        let (game, [table_seeds, claims]) = (self.game()?, self.array()?);
        if table_seeds > ALL_SEEDS || claims == 0 {
            return Err("it has no claim, or names tables of over 48 seeds");
        }
        let strategies =
            (0..claims).map(|_| self.strategy(lists_replies)).collect::<Result<_, _>>()?;
        let proof = Proof { game, table_seeds, strategies, lists_replies };
        if self.0.is_empty() { Ok(proof) } else { Err("it goes on past its last claim") }
    }

    fn game(&mut self) -> Result<Game, &'static str> {
        let [rules, pits @ .., south, north, mover] = self.array::<16>()?;
        let rules = Rules::ALL.into_iter().find(|known| known.code() == rules);
        let rules = rules.ok_or("its rules are unknown")?;
        let start = Position::new(pits, [south, north], side(mover)?, rules);
        let mut game = Game::new(start.map_err(|_| "its position doesn't have 48 seeds")?);
        for &pit in self.counted()? {
            let chosen = Pit::new(pit.into()).map(|pit| Move::new(game.position().mover(), pit));
            chosen
                .and_then(|chosen| game.play_on(chosen).ok())
                .ok_or("its game has an illegal move")?;
        }
        Ok(game)
    }

    fn strategy(&mut self, lists_replies: bool) -> Result<Strategy, &'static str> {
        let [claimant, halves] = self.array()?;
        if halves > 2 * ALL_SEEDS {
            return Err("it claims over 48 seeds");
        }
        let lead = Lead::from_halves_taken(halves, ALL_SEEDS);
        let claim = Claim { claimant: side(claimant)?, lead };
        if lists_replies {
            let branches = self.counted()?.to_vec();
            return Ok(Strategy { claim, first: None, boards: branches.len(), branches });
        }
        let (boards, [first]) = (self.count()?, self.array()?);
        let first = (first != NO_MOVE).then(|| Pit::new(first.into()).ok_or(NO_PIT)).transpose()?;
        Ok(Strategy { claim, first, boards, branches: self.packed_branches()? })
    }

    fn packed_branches(&mut self) -> Result<Vec<u8>, &'static str> {
        let (count, mut branches) = (self.count()?, Vec::new());
        for &byte in self.0.split_off(..count.div_ceil(MOVES_PER_BYTE)).ok_or(CUT_SHORT)? {
            let mut digits = byte;
            for _ in 0..MOVES_PER_BYTE.min(count - branches.len()) {
                branches.push(1 << (digits % BASE));
                digits /= BASE;
            }
            if digits > 0 {
                return Err(NO_PIT);
            }
        }
        Ok(branches)
    }

    fn count(&mut self) -> Result<usize, &'static str> {
        Ok(usize::try_from(u64::from_le_bytes(self.array()?)).unwrap_or(usize::MAX))
    }

    /// A length, and then so many bytes.
    fn counted(&mut self) -> Result<&'a [u8], &'static str> {
        let length = self.count()?;
        self.0.split_off(..length).ok_or(CUT_SHORT)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], &'static str> {
        self.0.split_off(..N).and_then(|bytes| bytes.try_into().ok()).ok_or(CUT_SHORT)
    }
}

const CUT_SHORT: &str = "it is cut short";
const NO_PIT: &str = "a move is of no pit";

fn side(code: u8) -> Result<Side, &'static str> {
    [Side::South, Side::North].get(usize::from(code)).copied().ok_or("a side is neither 0 nor 1")
}
