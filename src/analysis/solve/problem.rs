//! A position to solve, with the moves that led to it.

use std::fmt;

use crate::{
    endgame::{Lead, Root, Span},
    game::{ALL_SEEDS, Game, Position, ROW_PITS, Rules, Side, Total},
    notation::{LineError, PositionError, parse_moves, play_line, quoted},
};

const PITS: usize = 2 * ROW_PITS;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProblemError {
    #[error(transparent)]
    Position(#[from] PositionError),
    #[error("bad position {0}: pit {1} is {2}, not a number of seeds")]
    Pit(String, usize, String),
    #[error("bad position {0}: the pits hold {1} seeds, more than 48")]
    TooManySeeds(String, u32),
    #[error(transparent)]
    Moves(#[from] LineError),
}

/// Twelve pits alone stand for South to move, and only their seeds are counted.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    game: Game,
    /// South's and North's seeds that were put in the stores only to make up 48.
    made_up: [u8; 2],
}

impl Problem {
    pub fn parse(position: &str, moves: &str, rules: Rules) -> Result<Self, ProblemError> {
        let (start, made_up) = match position.split('-').count() {
            PITS => with_level_stores(parse_pits(position)?, Side::South, rules),
            _ => (position.parse::<Position>()?.with_rules(rules), [0; 2]),
        };
        let mut game = Game::new(start);
        play_line(&mut game, &parse_moves(moves)?)?;
        Ok(Self { game, made_up })
    }

    pub fn position(&self) -> Position {
        self.game.position()
    }

    pub fn seeds(&self) -> u8 {
        self.position().board().seeds()
    }

    pub(super) fn root(&self) -> Root {
        Root::of(&self.game)
    }

    /// South's and North's final totals, when the mover gains `lead` from the pits.
    pub fn totals(&self, lead: Lead) -> [Total; 2] {
        let south_lead = if self.position().mover() == Side::South { lead } else { -lead };
        let total = |store: u8, Lead(lead): Lead| {
            Total::from_halves((2 * store + self.seeds()).wrapping_add_signed(lead))
        };
        let [south, north] = self.stores();
        [total(south, south_lead), total(north, -south_lead)]
    }

    /// The totals that South and North are sure of, when the mover's lead lies in `span`.
    pub fn least_totals(&self, span: Span) -> [Total; 2] {
        let (a, b) = (self.totals(span.low), self.totals(span.high));
        [a[0].min(b[0]), a[1].min(b[1])]
    }

    /// The winner, or `None` for a draw, if that is the same throughout `span`.
    pub fn proven_result(&self, span: Span) -> Option<Option<Side>> {
        let [worst, best] = [span.low, span.high].map(|lead| {
            let [south, north] = self.totals(lead);
            (south != north).then_some(if south > north { Side::South } else { Side::North })
        });
        (worst == best).then_some(worst)
    }

    fn stores(&self) -> [u8; 2] {
        let store = |side| self.position().store(side);
        [store(Side::South) - self.made_up[0], store(Side::North) - self.made_up[1]]
    }

    /// The game for the engine, which stops at a majority: after one, the stores are levelled.
    pub(super) fn running_game(&self) -> Game {
        if !self.position().board().is_decided() {
            return self.game.clone();
        }
        let mut before = self.game.clone();
        let mut moves: Vec<_> = self.root().earlier.iter().filter_map(|_| before.undo()).collect();
        moves.reverse();
        let start = before.position();
        let mut game = Game::new(with_level_stores(start.pits(), start.mover(), start.rules()).0);
        play_line(&mut game, &moves).expect("the stores have no say in which moves are legal");
        game
    }
}

/// The pits must hold at most 48 seeds.
fn with_level_stores(pits: [u8; PITS], mover: Side, rules: Rules) -> (Position, [u8; 2]) {
    let rest = ALL_SEEDS - pits.iter().sum::<u8>();
    let stores = [rest / 2, rest.div_ceil(2)];
    (Position::new(pits, stores, mover, rules).expect("the stores make up 48"), stores)
}

fn parse_pits(text: &str) -> Result<[u8; PITS], ProblemError> {
    let mut pits = [0; PITS];
    for (number, (pit, field)) in (1..).zip(pits.iter_mut().zip(text.split('-'))) {
        let seeds = field.parse().ok().filter(|_| !field.starts_with('+'));
        *pit = seeds.ok_or_else(|| ProblemError::Pit(quoted(text), number, quoted(field)))?;
    }
    match pits.into_iter().map(u32::from).sum() {
        seeds if seeds > u32::from(ALL_SEEDS) => {
            Err(ProblemError::TooManySeeds(quoted(text), seeds))
        }
        _ => Ok(pits),
    }
}

/// The position after the moves, without the stores that were made up.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.made_up == [0; 2] {
            return self.position().fmt(f);
        }
        f.write_str(&self.position().pits().map(|seeds| seeds.to_string()).join("-"))?;
        if self.game.moves().is_empty() {
            return Ok(());
        }
        let [south, north] = self.stores();
        let mover = if self.position().mover() == Side::South { 'S' } else { 'N' };
        write!(f, "-{south}-{north}-{mover}")
    }
}
