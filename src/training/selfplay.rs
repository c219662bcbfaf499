//! Games of the engine against itself, which label every board that they pass.

use std::{
    ops::Range,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use rand::{Rng, seq::IteratorRandom};

use super::{
    data_file::Setup,
    error::TrainError,
    example::{Example, SOLVED_SEEDS},
    random::random_for,
    sample::Sample,
};
use crate::{
    control::Control,
    endgame::Tables,
    eval::{Forecast, InverseTemperature, Network, Parameters},
    game::{ALL_SEEDS, Board, Game, HALF_SEEDS, Pit, Position, Row},
    search::{Limits, OutOfMemory, Search, SearchOptions, TranspositionTable, forecast_along},
    system::transposition_table,
};

/// Games open with up to so many random plies, and later moves are random at this rate.
const RANDOM_OPENING: Range<usize> = 2..12;
const RANDOM_MOVE_RATE: f64 = 0.06;
/// A label's weight on the next board's label, beside that on its own search.
const HINDSIGHT: f32 = 0.75;
/// Without this, labels would grow vaguer with each step back from the tables.
const SEARCH_SHARPENING: InverseTemperature = InverseTemperature(12);
/// Ends a game that goes round in circles, for which these games keep no history.
const MAX_PLIES: usize = 300;
/// Inside the tables a sample is only where a fit starts a walk, so few are kept. This share is for
/// the top layer. It falls with the seeds, since a search soon sees through small boards.
const KEPT_IN_TABLES: f64 = 0.4;

pub(crate) struct SelfPlay<'a> {
    network: Network,
    endgames: &'a Tables,
    setup: Setup,
}

pub(super) struct FinishedGame {
    pub number: u64,
    pub samples: Vec<Sample>,
}

/// A board above the tables, and what its search foresaw.
struct Step {
    board: Board,
    best: Pit,
    foreseen: Forecast,
    /// Whether the game went on as the search advised, and so says something about the board.
    was_followed: bool,
}

impl<'a> SelfPlay<'a> {
    /// `nodes` are searched for each move.
    pub fn new(parameters: &Parameters, endgames: &'a Tables, nodes: u64, seed: u64) -> Self {
        let network_checksum = crc32fast::hash(&parameters.body()).into();
        let setup =
            Setup { seed, nodes, network_checksum, table_seeds: endgames.max_seeds().into() };
        Self { network: Network::new(parameters), endgames, setup }
    }

    pub(super) const fn setup(&self) -> Setup {
        self.setup
    }

    /// Plays the games with these numbers on rayon's current pool, and gives them in order. If it is
    /// stopped, some are missing. It gives none if a table turns out bad.
    pub(super) fn play(
        &self,
        numbers: Range<u64>,
        control: &Control,
    ) -> Result<Vec<FinishedGame>, TrainError> {
        let (next, count) = (AtomicU64::new(numbers.start), numbers.end - numbers.start);
        let work = || {
            let megabytes = (self.setup.nodes / 4096).clamp(1, 64) as usize;
            let (mut tt, mut games) = (transposition_table(megabytes)?, Vec::new());
            while let number = next.fetch_add(1, Relaxed)
                && number < numbers.end
                && !self.endgames.has_damaged_layer()
            {
                control.report((number - numbers.start) as f64 / count as f64);
                tt.clear();
                let samples = self.game(&mut tt, &mut random_for(self.setup.seed, number), control);
                if control.is_stopped() {
                    break;
                }
                games.push(FinishedGame { number, samples });
            }
            Ok(games)
        };
        let by_thread: Result<Vec<_>, OutOfMemory> =
            rayon::broadcast(|_| work()).into_iter().collect();
        self.endgames.ensure_sound()?;
        let mut games: Vec<_> = by_thread?.into_iter().flatten().collect();
        games.sort_by_key(|game| game.number);
        Ok(games)
    }

    /// Of no use if `control` is stopped meanwhile.
    fn game(
        &self,
        tt: &mut TranspositionTable,
        random: &mut impl Rng,
        control: &Control,
    ) -> Vec<Sample> {
        let mut board = Position::start(self.endgames.rules()).board();
        for _ in 0..random.random_range(RANDOM_OPENING) {
            board = board.moves().choose(random).map_or(board, |pit| board.play(pit));
        }
        let mut steps = Vec::new();
        while board.seeds() > self.endgames.max_seeds() && steps.len() < MAX_PLIES {
            let Some((best, foreseen)) = self.search(board, tt, control) else { break };
            let pit = explore(board, random).unwrap_or(best);
            steps.push(Step { board, best, foreseen, was_followed: pit == best });
            board = board.play(pit);
        }

        let known = Example::known(board, self.endgames).map(|known| known.share);
        let mut later =
            known.unwrap_or_else(|| self.network.forecast(board, InverseTemperature::ONE));
        let mut samples = Vec::new();
        for Step { board, best, foreseen, was_followed } in steps.into_iter().rev() {
            let hindsight = if was_followed { HINDSIGHT } else { 0.0 };
            later = foreseen.blend(&later.before(board.seeds()), hindsight);
            samples.push(Sample::new(&Example {
                board,
                share: later,
                best: [best].into_iter().collect(),
            }));
        }
        self.play_out(board, random, &mut samples);
        samples
    }

    /// The best move and where it leads, or `None` if there is no move.
    fn search(
        &self,
        board: Board,
        tt: &mut TranspositionTable,
        control: &Control,
    ) -> Option<(Pit, Forecast)> {
        let game = Game::new(in_the_balance(
            board,
            &self.network.forecast(board, InverseTemperature::ONE),
        ));
        let search = Search {
            game: &game,
            limits: &Limits::nodes(self.setup.nodes),
            options: &SearchOptions::DEFAULT,
            control,
            network: &self.network,
            endgames: self.endgames,
        };
        let best = search.run(tt, None).into_iter().next()?;
        let foreseen =
            forecast_along(&game, &best.line, &self.network, self.endgames, SEARCH_SHARPENING);
        Some((best.line[0].pit(), foreseen))
    }

    /// Goes on inside the tables, where both moves and labels come for free.
    fn play_out(&self, mut board: Board, random: &mut impl Rng, samples: &mut Vec<Sample>) {
        for _ in 0..MAX_PLIES {
            let known = Example::known(board, self.endgames);
            let Some(known) = known.filter(|_| board.seeds() > SOLVED_SEEDS) else { break };
            let [seeds, top] = [board.seeds(), self.endgames.max_seeds()]
                .map(|seeds| f64::from(seeds - SOLVED_SEEDS));
            if random.random_bool(KEPT_IN_TABLES * (seeds / top).min(1.0).powi(2)) {
                samples.push(Sample::new(&known));
            }
            let Some(pit) = explore(board, random).or_else(|| known.best.choose(random)) else {
                break;
            };
            board = board.play(pit);
        }
    }
}

/// Now and then, a random move.
fn explore(board: Board, random: &mut impl Rng) -> Option<Pit> {
    random.random_bool(RANDOM_MOVE_RATE).then(|| board.moves().choose(random))?
}

/// Deals the captured seeds anew, so that the game looks as even as it can. The search then
/// fights for every seed, and a board is labelled as well in a rout as in a close game.
fn in_the_balance(board: Board, forecast: &Forecast) -> Position {
    let captured = ALL_SEEDS - board.seeds();
    let even = HALF_SEEDS.saturating_sub(forecast.expected_share().round() as u8);
    let own = even.clamp(captured.saturating_sub(HALF_SEEDS), captured.min(HALF_SEEDS));
    let [own, other] = [(board.own(), own), (board.other(), captured - own)]
        .map(|(row, store)| Row::new(row.pits(), store));
    Position::from_board(Board::new(own, other, board.mover(), board.rules()))
}
