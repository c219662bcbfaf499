//! Games of the engine against itself, which label every board that they pass, and the folder that
//! keeps them.

use std::{
    fs,
    ops::Range,
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use anyhow::{Context, Result, bail, ensure};
use rand::{Rng, seq::IteratorRandom};

use super::{
    data::{DataFile, EXTENSION, Origin, PlaySettings},
    example::{Example, SOLVED_SEEDS, Sample},
    random_for,
};
use crate::{
    control::{Control, INTERRUPTED},
    endgame::Tables,
    eval::{Forecast, InverseTemperature, Network, Parameters},
    game::{ALL_SEEDS, Board, Game, HALF_SEEDS, Pit, Position, Row},
    search::{Limits, OutOfMemory, Search, SearchOptions, TranspositionTable, forecast_along},
    system::{Lock, files_in, transposition_table},
};

const GAMES_PER_FILE: u64 = 2000;
/// Games open with up to so many random plies, and later moves are random at this rate.
const RANDOM_OPENING: Range<usize> = 2..12;
const RANDOM_MOVE_RATE: f64 = 0.06;
/// A label is a blend of the board's own search and the next board's label, which has this weight:
/// the λ of TD(λ).
const LAMBDA: f32 = 0.75;
/// Multiplies the log-odds of a forecast. Without it, labels would grow vaguer with each ply
/// back from the tables.
const SEARCH_SHARPENING: InverseTemperature = InverseTemperature(12);
/// Ends a game that goes round in circles, for which these games keep no history.
const MAX_PLIES: usize = 300;
/// Inside the tables a sample is only where a fit starts a walk, so few are kept. This share is for
/// the top layer. It falls with the seeds, since a search soon sees through small boards.
const KEPT_IN_TABLES: f64 = 0.4;

/// Plays the games of one seed. Each game's number decides its random moves.
pub(crate) struct SelfPlay<'a> {
    network: Network,
    tables: &'a Tables,
    seed: u64,
    settings: PlaySettings,
}

struct FinishedGame {
    number: u64,
    samples: Vec<Sample>,
}

/// A board above the tables, and its search's forecast.
struct SearchedBoard {
    board: Board,
    best: Pit,
    forecast: Forecast,
    /// Whether the game went on as the search advised, and so says something about the board.
    was_followed: bool,
}

impl<'a> SelfPlay<'a> {
    /// `nodes` are searched for each move.
    pub fn new(parameters: &Parameters, tables: &'a Tables, nodes: u64, seed: u64) -> Self {
        let network_checksum = crc32fast::hash(&parameters.body()).into();
        let settings =
            PlaySettings { nodes, network_checksum, table_seeds: tables.max_seeds().into() };
        Self { network: Network::new(parameters), tables, seed, settings }
    }

    /// Plays the games with these numbers on rayon's current pool, and gives them in order. If it is
    /// stopped, some are missing. It gives none if a table turns out bad.
    fn play(&self, numbers: Range<u64>, control: &Control) -> Result<Vec<FinishedGame>> {
        let (next, count) = (AtomicU64::new(numbers.start), numbers.end - numbers.start);
        let work = || {
            let megabytes = (self.settings.nodes / 4096).clamp(1, 64) as usize;
            let (mut tt, mut games) = (transposition_table(megabytes)?, Vec::new());
            while let number = next.fetch_add(1, Relaxed)
                && number < numbers.end
                && !self.tables.has_damaged_layer()
            {
                control.report((number - numbers.start) as f64 / count as f64);
                tt.clear();
                let samples = self.game(&mut tt, &mut random_for(self.seed, number), control);
                if control.is_stopped() {
                    break;
                }
                games.push(FinishedGame { number, samples });
            }
            Ok(games)
        };
        let by_thread: Result<Vec<_>, OutOfMemory> =
            rayon::broadcast(|_| work()).into_iter().collect();
        self.tables.ensure_sound()?;
        let mut games: Vec<_> = by_thread?.into_iter().flatten().collect();
        games.sort_by_key(|game| game.number);
        Ok(games)
    }

    /// The samples of one game. They must be dropped if `control` is stopped meanwhile.
    fn game(
        &self,
        tt: &mut TranspositionTable,
        random: &mut impl Rng,
        control: &Control,
    ) -> Vec<Sample> {
        let mut board = Position::start(self.tables.rules()).board();
        for _ in 0..random.random_range(RANDOM_OPENING) {
            board = board.moves().choose(random).map_or(board, |pit| board.play(pit));
        }
        let mut searched = Vec::new();
        while board.seeds() > self.tables.max_seeds() && searched.len() < MAX_PLIES {
            let Some((best, forecast)) = self.search(board, tt, control) else { break };
            let pit = explore(board, random).unwrap_or(best);
            searched.push(SearchedBoard { board, best, forecast, was_followed: pit == best });
            board = board.play(pit);
        }

        let known = Example::exact(board, self.tables).map(|known| known.share);
        let mut later =
            known.unwrap_or_else(|| self.network.forecast(board, InverseTemperature::ONE));
        let mut samples = Vec::new();
        for SearchedBoard { board, best, forecast, was_followed } in searched.into_iter().rev() {
            let lambda = if was_followed { LAMBDA } else { 0.0 };
            later = forecast.blend(&later.before(board.seeds()), lambda);
            let best = [best].into_iter().collect();
            samples.push(Sample::new(&Example { board, share: later, best }));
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
        let unsearched = self.network.forecast(board, InverseTemperature::ONE);
        let game = Game::new(with_even_stores(board, &unsearched));
        let search = Search {
            game: &game,
            limits: &Limits::nodes(self.settings.nodes),
            options: &SearchOptions::DEFAULT,
            control,
            network: &self.network,
            endgames: self.tables,
        };
        let best = search.run(tt, None).into_iter().next()?;
        let forecast =
            forecast_along(&game, &best.line, &self.network, self.tables, SEARCH_SHARPENING);
        Some((best.line[0].pit(), forecast))
    }

    /// Goes on inside the tables, where both moves and labels come for free.
    fn play_out(&self, mut board: Board, random: &mut impl Rng, samples: &mut Vec<Sample>) {
        for _ in 0..MAX_PLIES {
            let known = Example::exact(board, self.tables);
            let Some(known) = known.filter(|_| board.seeds() > SOLVED_SEEDS) else { break };
            let [seeds, top] = [board.seeds(), self.tables.max_seeds()]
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
fn with_even_stores(board: Board, forecast: &Forecast) -> Position {
    let captured = ALL_SEEDS - board.seeds();
    let even = HALF_SEEDS.saturating_sub(forecast.expected_share().round() as u8);
    let own = even.clamp(captured.saturating_sub(HALF_SEEDS), captured.min(HALF_SEEDS));
    let [own, other] = [(board.own(), own), (board.other(), captured - own)]
        .map(|(row, store)| Row::new(row.pits(), store));
    Position::from_board(Board::new(own, other, board.mover(), board.rules()))
}

/// A folder to fill with one seed's games, which goes on from those that it holds.
pub(crate) struct GameFolder<'a> {
    self_play: &'a SelfPlay<'a>,
    folder: &'a Path,
    /// The numbers of the games that the folder held at the start, in order of their first.
    saved: Vec<Range<u64>>,
    /// How many of those are in files that don't say how they were played.
    pub unknown_games: u64,
    /// It locks the seed alone, so that other seeds can share the folder.
    _lock: Lock,
}

/// What a run added.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Played {
    pub games: u64,
    pub samples: usize,
}

impl<'a> GameFolder<'a> {
    /// Fails if the folder has games of this seed that were made in another way.
    pub fn open(self_play: &'a SelfPlay<'a>, folder: &'a Path) -> Result<Self> {
        let seed = self_play.seed;
        fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        let _lock = Lock::beside(&folder.join(format!("seed-{seed}")))?;
        let (mut saved, mut unknown_games) = (Vec::new(), 0);
        for path in files_in(folder, EXTENSION)? {
            let file = DataFile::open(&path)?;
            let origin = file.origin.as_ref().filter(|origin| origin.seed == seed);
            // Damage may have changed the seed that one of our files states.
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if origin.is_some() || name.starts_with(&format!("seed-{seed}-")) {
                file.check()?;
            }
            let Some(Origin { games, settings, .. }) = origin else { continue };
            match *settings {
                Some(then) => ensure_same_settings(then, self_play.settings)
                    .with_context(|| path.display().to_string())?,
                None => unknown_games = (games.end - games.start).saturating_add(unknown_games),
            }
            saved.push(games.clone());
        }
        saved.sort_by_key(|games| games.start);
        Ok(Self { self_play, folder, saved, unknown_games, _lock })
    }

    /// Plays those of the first `games` games that are missing, on rayon's current pool. When it is
    /// stopped, it saves every game that is finished.
    pub fn fill(self, games: u64, control: &Control) -> Result<Played> {
        let (gaps, mut played) = (self.gaps(games), Played::default());
        let wanted: u64 = gaps.iter().map(|gap| gap.end - gap.start).sum();
        for batch in gaps.into_iter().flat_map(batches) {
            let sizes = [played.games, batch.end - batch.start];
            let parts = control.parts(sizes.into_iter().chain([wanted - sizes[0] - sizes[1]]));
            let finished = self.self_play.play(batch, &parts[1])?;
            for run in finished.chunk_by(|game, next| game.number + 1 == next.number) {
                let games = run[0].number..run[0].number + run.len() as u64;
                let samples: Vec<_> = run.iter().flat_map(|game| &game.samples).copied().collect();
                let SelfPlay { seed, settings, .. } = *self.self_play;
                DataFile::write(&self.free_path(&games), seed, settings, games, &samples)?;
                played.games += run.len() as u64;
                played.samples += samples.len();
            }
            ensure!(!control.is_stopped(), INTERRUPTED);
        }
        Ok(played)
    }

    /// The runs of games that are missing.
    fn gaps(&self, games: u64) -> Vec<Range<u64>> {
        let (mut gaps, mut next) = (Vec::new(), 0);
        for saved in self.saved.iter().chain([&(games..games)]) {
            gaps.push(next..saved.start.min(games));
            next = next.max(saved.end);
        }
        gaps.retain(|gap| !gap.is_empty());
        gaps
    }

    /// A name that no file has yet. A user may have given the usual one to other games.
    fn free_path(&self, games: &Range<u64>) -> PathBuf {
        let mut stem = format!("seed-{}-{:09}-{:09}", self.self_play.seed, games.start, games.end);
        loop {
            let path = self.folder.join(format!("{stem}.{EXTENSION}"));
            if path.symlink_metadata().is_err() {
                return path;
            }
            stem.push('+');
        }
    }
}

fn batches(games: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    let starts = games.clone().step_by(GAMES_PER_FILE as usize);
    starts.map(move |start| start..games.end.min(start + GAMES_PER_FILE))
}

fn ensure_same_settings(then: PlaySettings, now: PlaySettings) -> Result<()> {
    let difference = if then.nodes != now.nodes {
        format!("--nodes {}, not {}", then.nodes, now.nodes)
    } else if then.network_checksum != now.network_checksum {
        "another network".to_owned()
    } else if then.table_seeds != now.table_seeds {
        format!("tables to {} seeds, not {}", then.table_seeds, now.table_seeds)
    } else {
        return Ok(());
    };
    bail!("this seed was played with {difference}: repeat that, or choose another --seed or --out")
}
