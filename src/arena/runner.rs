//! A whole match: the games that are already saved are counted, and the rest are played.
//!
//! Each game slot has a thread, and a process of its own for every engine. The calling thread saves
//! the finished games, so that no slot waits for the disk.

use std::{
    collections::HashSet,
    panic::resume_unwind,
    path::Path,
    sync::{
        Arc, Mutex,
        mpsc::{self, RecvTimeoutError},
    },
    thread::{self, Builder},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    folder::{Folder, read_saved_games, tagged_record},
    identity::{Identity, Launch},
    openings::Openings,
    player::{Cause, EngineError, Greeting, Player, RULES_OPTION, printable},
    process::{EngineLog, Log, Process},
    referee::{FinishedGame, play_game},
    report::{Report, Tally},
    settings::{EngineId, Fixture, Format, Schedule, Settings},
};
use crate::{
    control::{Control, INTERRUPTED},
    game::Rules,
    notation::quoted,
};

/// Games can end by the thousand each second, which is more often than anyone can read.
const STANDINGS_INTERVAL: Duration = Duration::from_millis(100);
/// The longest that the display goes without being refreshed.
const HEARTBEAT: Duration = Duration::from_millis(500);
/// A job scheduler ends a job by signalling all its processes, so an engine may die just before
/// the runner is stopped. A crash counts only if the match is still running this much later.
const SIGNAL_DELAY: Duration = Duration::from_millis(100);

pub(crate) struct Match<'a> {
    pub settings: &'a Settings,
    /// Already shuffled.
    pub openings: &'a Openings,
    pub directory: &'a Path,
    pub concurrency: u16,
    pub log: Option<Arc<Log>>,
    /// Stops the match, and hears of this run's progress, which starts from 0 after a resumption.
    /// The match also stops it when it ends, to end the games that are still running.
    pub control: &'a Control,
}

/// What the user should hear of while a match runs.
pub(crate) enum Event<'a> {
    /// The engines are ready, and this is the report on the games that were saved before.
    Start(&'a Report),
    /// The report so far, a few times a second.
    Standings(&'a Report),
    Warning(String),
}

impl Match<'_> {
    /// Plays the games that the directory still lacks. Gives the report, if there is one to show,
    /// and fails unless the match is complete.
    pub fn run(&self, on_event: &mut dyn FnMut(Event)) -> (Option<Report>, Result<()>) {
        let mut tally = None;
        let result =
            self.resume(&mut tally, on_event).or_else(|error| match error.downcast_ref() {
                Some(EngineError::Stopped) => Ok(()),
                _ => Err(error),
            });
        if let Some(error) = self.log.as_ref().and_then(|log| log.failure.get()) {
            on_event(Event::Warning(format!("the log is incomplete: {error}")));
        }
        let report = tally.map(|tally| tally.report()).filter(|it| result.is_ok() || it.games > 0);
        let result = result.and_then(|()| {
            let is_complete = report.as_ref().is_some_and(|report| report.complete);
            ensure!(is_complete, INTERRUPTED);
            Ok(())
        });
        (report, result)
    }

    /// Keeps `tally` up to date, so that it is there to report on after an error too.
    fn resume(&self, tally: &mut Option<Tally>, on_event: &mut dyn FnMut(Event)) -> Result<()> {
        let settings = self.settings;
        let folder = Folder::open(self.directory, settings)?;
        let mut games = read_saved_games(self.directory, settings)?;
        let saved = folder.names().map(|names| Tally::new(settings, names, &games));
        if saved.as_ref().is_some_and(|saved| saved.totals.complete) {
            folder.check_engine_files()?;
            *tally = saved;
            return Ok(());
        }

        let schedule = Schedule::new(settings);
        let slots = self.open_slots(schedule.games() - games.len() as u64)?;
        let greetings: Vec<_> = slots[0].first_greetings.iter().flatten().cloned().collect();
        let names = names(settings, &greetings);
        folder.begin(&names, greetings.iter().map(|said| said.identity.clone()).collect())?;
        let tally = tally.insert(saved.unwrap_or_else(|| Tally::new(settings, &names, &[])));
        for warning in option_warnings(settings, &greetings, &names) {
            on_event(Event::Warning(warning));
        }
        let start = tally.report();
        on_event(Event::Start(&start));

        let done: HashSet<_> = games.iter().map(|game| game.fixture.number).collect();
        let fixtures = schedule.fixtures().filter(|fixture| !done.contains(&fixture.number));
        let mut last_standings = Instant::now();
        self.play_in_parallel(slots, fixtures, |finished| {
            if let Some((fixture, played)) = finished {
                let record = tagged_record(played, fixture, &names);
                let (game, had_copies) =
                    (folder.save(fixture, &record)?, tally.totals.repeated_games > 0);
                tally.add(&game);
                let forfeit = record.tags.get("Termination").filter(|_| game.cause.is_forfeit());
                let first_copy = (!had_copies && tally.totals.repeated_games > 0)
                    .then_some("it copies an earlier game, and copies count for no Elo or verdict");
                for text in forfeit.into_iter().chain(first_copy) {
                    on_event(Event::Warning(format!("game {}: {text}", fixture.number.0)));
                }
                games.push(game);
                if tally.totals.complete {
                    // Which of two games is the copy depends on their order. The schedule's order
                    // has the last word, since the folder will be read in it.
                    games.sort_by_key(|game| game.fixture.number);
                    *tally = Tally::new(settings, &names, &games);
                }
            }
            if last_standings.elapsed() >= STANDINGS_INTERVAL {
                let report = tally.report();
                on_event(Event::Standings(&report));
                self.control.report(report.progress_since(&start));
                last_standings = Instant::now();
            }
            Ok(tally.totals.complete)
        })
    }

    /// Starts every engine before any clock runs. The first slot finds the dialects for the rest.
    fn open_slots(&self, games_left: u64) -> Result<Vec<Slot<'_>>> {
        let count = match self.settings.format {
            // Any game may decide it, so they are played in order.
            Format::BestOf(_) => 1,
            _ => games_left.min(self.concurrency.into()) as usize,
        };
        let mut slots = vec![Slot::open(self, 0, vec![None; self.settings.engines.len()])?];
        thread::scope(|scope| {
            let spawn = |index| {
                let greetings = slots[0].first_greetings.clone();
                Builder::new().spawn_scoped(scope, move || Slot::open(self, index, greetings))
            };
            for starting in (1..count).map(spawn).collect::<Vec<_>>() {
                let joined = starting.context("can't start a thread")?.join();
                slots.push(joined.unwrap_or_else(|panic| resume_unwind(panic))?);
            }
            Ok(slots)
        })
    }

    /// Gives `take` each finished game, or `None` at a heartbeat, until it returns `true` or the
    /// fixtures run out. Games that are still running then are abandoned.
    fn play_in_parallel(
        &self,
        slots: Vec<Slot>,
        fixtures: impl Iterator<Item = Fixture> + Send,
        mut take: impl FnMut(Option<(Fixture, FinishedGame)>) -> Result<bool>,
    ) -> Result<()> {
        let fixtures = Mutex::new(fixtures);
        let next = &|| fixtures.lock().ok()?.next();
        // With no queue, a slot is never more than one game ahead of the disk.
        let (sender, finished) = mpsc::sync_channel(0);
        thread::scope(|scope| {
            let started = slots.into_iter().try_for_each(move |mut slot| {
                let sender = sender.clone();
                let work = move || {
                    while let Some(fixture) = next()
                        && let Some(played) = slot.play(fixture).transpose()
                        && sender.send(played.map(|played| (fixture, played))).is_ok()
                    {
                    }
                };
                Builder::new().spawn_scoped(scope, work).map(drop)
            });
            let result = started.context("can't start a thread").and_then(move |()| {
                loop {
                    let game = match finished.recv_timeout(HEARTBEAT) {
                        Ok(game) => Some(game?),
                        Err(RecvTimeoutError::Timeout) => None,
                        Err(RecvTimeoutError::Disconnected) => return Ok(()),
                    };
                    if take(game)? {
                        return Ok(());
                    }
                }
            });
            self.control.stop();
            result
        })
    }
}

/// Plays one game at a time. Dropping it lets its engines quit.
struct Slot<'a> {
    owner: &'a Match<'a>,
    index: usize,
    /// What each engine said when the match first started it.
    first_greetings: Vec<Option<Greeting>>,
    /// `None` for an engine that is yet to be started, or started again.
    players: Vec<Option<Player<'a>>>,
}

impl<'a> Slot<'a> {
    /// A slot with its engines running.
    fn open(
        owner: &'a Match<'a>,
        index: usize,
        first_greetings: Vec<Option<Greeting>>,
    ) -> Result<Self> {
        let players = first_greetings.iter().map(|_| None).collect();
        let mut slot = Self { owner, index, first_greetings, players };
        (0..slot.players.len()).try_for_each(|engine| slot.ensure_running(EngineId(engine)))?;
        Ok(slot)
    }

    fn ensure_running(&mut self, engine: EngineId) -> Result<()> {
        if self.players[engine.0].is_none() {
            let command = &self.owner.settings.engines[engine.0].command;
            let player = self.start(engine).with_context(|| {
                format!("can't start engine {} ({})", engine.0 + 1, shell_words::join(command))
            })?;
            self.first_greetings[engine.0].get_or_insert_with(|| player.greeting.clone());
            self.players[engine.0] = Some(player);
        }
        Ok(())
    }

    fn start(&self, engine: EngineId) -> Result<Player<'a>> {
        let Match { settings, log, control, .. } = self.owner;
        let config = &settings.engines[engine.0];
        let engine_log = EngineLog { log: log.clone(), slot: self.index, engine };
        let spawn = || Process::spawn(&config.command, engine_log.clone(), control);
        let (first, launch) = (self.first_greetings[engine.0].as_ref(), Launch::now());
        let dialect = first.map(|said| said.dialect).or(config.dialect);
        let mut player = Player::greet(&spawn, dialect, settings.ready_timeout())?;
        player.set_options(settings.rules, &config.options)?;
        let name = player.greeting.name.clone();
        player.greeting.identity = Identity::of(config, name, player.process.id, &launch);
        match first.and_then(|first| first.identity.difference(&player.greeting.identity)) {
            Some(change) => bail!("it is not the one that began the match: {change}"),
            None => Ok(player),
        }
    }

    /// `None` if the match is stopped first.
    fn play(&mut self, fixture: Fixture) -> Result<Option<FinishedGame>> {
        let Match { settings, openings, control, .. } = self.owner;
        let engines = fixture.engines;
        engines.into_iter().try_for_each(|engine| self.ensure_running(engine))?;
        let Ok([Some(south), Some(north)]) = self.players.get_disjoint_mut(engines.map(|id| id.0))
        else {
            unreachable!("a fixture has two engines, and both are running")
        };
        south.process.note(format_args!("game {}, as South", fixture.number.0));
        north.process.note(format_args!("game {}, as North", fixture.number.0));
        let limit = |side: usize| settings.engines[engines[side].0].limit;
        let players = [(south, limit(0)), (north, limit(1))];
        let played = play_game(settings, players, openings.of_round(fixture.round));
        if let Some(FinishedGame { end, .. }) = &played
            && let Some(winner) = end.winner.filter(|_| end.cause.is_forfeit())
        {
            // The loser may still be thinking, so it is killed, and started again for its next game.
            self.players[engines[!winner as usize].0] = None;
            if end.cause == Cause::Crash {
                thread::sleep(SIGNAL_DELAY);
                return Ok(played.filter(|_| !control.is_stopped()));
            }
        }
        Ok(played)
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        self.players.iter_mut().flatten().for_each(Player::ask_to_quit);
        self.players.drain(..).flatten().for_each(Player::wait_for_exit);
    }
}

/// Warns of options that an engine doesn't list, since it may ignore them in silence.
fn option_warnings(settings: &Settings, greetings: &[Greeting], names: &[String]) -> Vec<String> {
    let mut warnings = Vec::new();
    for ((config, greeting), name) in settings.engines.iter().zip(greetings).zip(names) {
        for option in config.options.iter().filter(|option| !greeting.has_option(&option.name)) {
            warnings.push(format!("{name} lists no option {}", quoted(&option.name)));
        }
        let rules = settings.rules;
        if rules != Rules::default() && !greeting.has_option(RULES_OPTION) {
            warnings.push(format!("{name} lists no option Rules, so it can't be told of {rules}"));
        }
    }
    warnings
}

/// Each engine's name: the one that the user gave, else its own, else its program's. Engines that
/// share a name get their numbers added.
fn names(settings: &Settings, greetings: &[Greeting]) -> Vec<String> {
    let plain = settings.engines.iter().zip(greetings).map(|(config, greeting)| {
        let own = greeting.name.as_ref().filter(|name| !name.is_empty());
        printable(config.name.as_ref().or(own).unwrap_or(&config.command[0]))
    });
    let plain: Vec<_> = plain.collect();
    let distinct = |(number, name): (usize, &String)| {
        let is_shared = plain.iter().filter(|&other| other == name).count() > 1;
        if is_shared { format!("{name} #{number}") } else { name.clone() }
    };
    (1..).zip(&plain).map(distinct).collect()
}
