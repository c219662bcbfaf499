//! A position to solve, with the moves that led to it.

use std::fmt;

use crate::{
    game::{Game, Lead, Position, Side, Span, Total},
    notation::{
        Expected, Note, ReadError, ReadOptions, Setup, lone_position, play_line, read_game,
    },
};

/// A position to solve, with the moves that led to it. Any [`Game`] converts into one.
///
/// Where pits were given without stores, its totals count only their seeds.
#[derive(Clone, Debug)]
pub struct Problem {
    game: Game,
    /// South's and North's seeds that were put in the stores only to make up 48.
    made_up: [u8; 2],
}

impl Problem {
    /// `text` is a position, moves or both, with a remark or without. `more_moves` follow.
    pub(crate) fn read(
        text: &str,
        more_moves: &str,
        options: ReadOptions,
    ) -> Result<(Self, Vec<Note>), ReadError> {
        let options = options.expecting(Expected::Position);
        let (mut game, made_up, mut notes) = match lone_position(text, options) {
            Some(setup) => (Game::new(setup.position), setup.made_up, Vec::new()),
            None => {
                read_game(text, options).map(|it| (it.record.into_game(), it.made_up, it.notes))?
            }
        };
        if !more_moves.is_empty() {
            let more =
                read_game(more_moves, options.expecting(Expected::MovesFrom(game.position())))?;
            play_line(&mut game, more.record.game().moves()).expect("they were played from there");
            notes.extend(more.notes);
        }
        Ok((Self { game, made_up }, notes))
    }

    /// Whether a line of a list holds no problem: only a remark, or a table's empty row.
    pub(crate) fn is_blank(line: &str) -> bool {
        let text = line.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        text.is_empty() || text.starts_with(['#', ';'])
    }

    /// The game, whose last position is the one to solve.
    pub const fn game(&self) -> &Game {
        &self.game
    }

    fn position(&self) -> Position {
        self.game.position()
    }

    /// What `side` ends with, when the mover's final `lead` counts the made-up seeds too.
    pub(super) fn total(&self, lead: Lead, side: Side) -> Total {
        let board = self.position().board();
        let from_pits = lead - Lead::in_stores(board);
        let own_lead = if side == board.mover() { from_pits } else { -from_pits };
        Total::of(self.stores()[side as usize], board.seeds(), own_lead)
    }

    /// The seeds that `side` is sure of, when the mover's final lead is within `bounds`.
    pub(crate) fn least_total(&self, bounds: Span, side: Side) -> Total {
        self.total(bounds.low, side).min(self.total(bounds.high, side))
    }

    /// The mover's final leads that mean a win, a loss and a draw. The leads count the made-up seeds,
    /// but who wins does not depend on them.
    pub(crate) fn results(&self) -> Vec<Span> {
        let board = self.position().board();
        let (even, step) =
            (Lead::in_stores(board) - self.lead_in_stores(), Lead::step(board.rules()));
        let can_draw = even.0 % step.0 == 0;
        let margin = if can_draw { step } else { Lead(1) };
        let decisive =
            [Span { low: even + margin, ..Span::ANY }, Span { high: even - margin, ..Span::ANY }];
        decisive.into_iter().chain(can_draw.then_some(Span::exactly(even))).collect()
    }

    /// The mover's lead in the stores, without the seeds that were made up.
    pub(in crate::analysis) fn lead_in_stores(&self) -> Lead {
        let mover = self.position().mover();
        Lead::of(self.stores()[mover as usize]) - Lead::of(self.stores()[!mover as usize])
    }

    fn stores(&self) -> [u8; 2] {
        let store = |side| self.position().store(side);
        [store(Side::South) - self.made_up[0], store(Side::North) - self.made_up[1]]
    }

    /// The game for the engine, which stops at a majority: after one, the stores are evened out.
    pub(super) fn running_game(&self) -> Game {
        if !self.position().board().is_decided() {
            return self.game.clone();
        }
        let mut before = self.game.clone();
        let mut moves: Vec<_> =
            self.game.repeatable_boards().filter_map(|_| before.undo()).collect();
        moves.reverse();
        let start = before.position();
        let mut game = Game::new(Setup::level(start.pits(), start.mover(), start.rules()).position);
        play_line(&mut game, &moves).expect("the stores have no say in which moves are legal");
        game
    }
}

impl From<Game> for Problem {
    fn from(game: Game) -> Self {
        Self { game, made_up: [0; 2] }
    }
}

/// The position after the moves, without the stores that were made up.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.made_up == [0; 2] {
            return self.position().fmt(f);
        }
        f.write_str(&self.position().pits().map(|seeds| seeds.to_string()).join("-"))?;
        if self.game.moves().is_empty() && self.position().mover() == Side::South {
            return Ok(());
        }
        let [south, north] = self.stores();
        write!(f, "-{south}-{north}-{}", self.position().mover().initial())
    }
}
