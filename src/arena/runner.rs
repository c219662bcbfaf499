//! A whole match: what is already saved is counted, and the rest is played.

use std::{
    collections::HashSet,
    path::Path,
    time::{Duration, Instant},
};

use super::{
    error::{EngineError, MatchError},
    game_file,
    log::Log,
    openings::Openings,
    player::{Greeting, printable},
    pool::Pool,
    report::Report,
    schedule::Schedule,
    settings::{Format, Settings},
    slot::{RULES_OPTION, Shared},
    store::Store,
    tally::Tally,
};
use crate::{control::Control, game::Rules, notation::quoted};

/// Games can end by the thousand each second, which is more often than anyone can read.
const STANDINGS_INTERVAL: Duration = Duration::from_millis(100);

/// What the user should hear of while a match runs.
pub(crate) enum Event<'a> {
    /// The engines are ready, and this is the report on the games that were saved before.
    Start(&'a Report),
    /// The report so far, a few times a second.
    Standings(&'a Report),
    Warning(String),
}

pub(crate) struct Match<'a> {
    pub settings: &'a Settings,
    /// Already shuffled.
    pub openings: &'a Openings,
    pub directory: &'a Path,
    pub concurrency: u16,
    /// A file to append the exchange with the engines to.
    pub log: Option<&'a Path>,
}

/// How far a match got.
pub(crate) struct Run {
    /// `None` if the match never began, or failed before any game ended.
    pub report: Option<Report>,
    /// Why the match is incomplete, if it is.
    pub error: Option<MatchError>,
}

impl Match<'_> {
    /// Plays the games that the directory still lacks, unless `control` is stopped first. The match
    /// stops `control` itself when it ends, to end the games that are still running. The progress
    /// that it reports is this run's, so that a resumed match starts from 0.
    pub fn run(&self, control: &Control, on_event: &mut dyn FnMut(Event)) -> Run {
        let open = |path| Log::open(path).map_err(|error| MatchError::Log(path.into(), error));
        let log = match self.log.map(open).transpose() {
            Ok(log) => log,
            Err(error) => return Run { report: None, error: Some(error) },
        };
        let shared = Shared { settings: self.settings, openings: self.openings, log, control };
        let mut tally = None;
        let result = self.resume(&shared, &mut tally, on_event);
        if let Some(error) = shared.log.as_ref().and_then(|log| log.failure()) {
            on_event(Event::Warning(format!("the log is incomplete: {error}")));
        }
        let report = tally.map(|tally| tally.report());
        match result {
            Ok(()) | Err(MatchError::Start { reason: EngineError::Stopped, .. }) => {
                let is_complete = report.as_ref().is_some_and(|report| report.complete);
                Run { report, error: (!is_complete).then_some(MatchError::Interrupted) }
            }
            Err(error) => {
                Run { report: report.filter(|report| report.games > 0), error: Some(error) }
            }
        }
    }

    /// Keeps `tally` up to date, so that it is there to report on after an error too.
    fn resume(
        &self,
        shared: &Shared,
        tally: &mut Option<Tally>,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<(), MatchError> {
        let settings = self.settings;
        let mut store = Store::open(self.directory, settings)?;
        let mut results = store.results()?;
        *tally = store.names().map(|names| Tally::new(settings, names, &results));
        if tally.as_ref().is_some_and(Tally::is_complete) {
            return Ok(store.check_engine_files().inspect_err(|_| *tally = None)?);
        }
        let schedule = Schedule::new(settings);
        let pool = Pool::open(shared, self.slots(schedule.games() - results.len() as u64))?;
        let greetings = pool.greetings();
        let names = names(settings, &greetings);
        let identities = greetings.iter().map(|greeting| greeting.identity.clone()).collect();
        store.begin(&names, identities).inspect_err(|_| *tally = None)?;
        let tally = tally.get_or_insert_with(|| Tally::new(settings, &names, &[]));
        for warning in option_warnings(settings, &greetings, &names) {
            on_event(Event::Warning(warning));
        }
        let done: HashSet<_> = results.iter().map(|result| result.fixture.number).collect();
        let fixtures = schedule.fixtures().filter(|fixture| !done.contains(&fixture.number));
        let start = tally.report();
        on_event(Event::Start(&start));
        let mut last_standings = Instant::now();
        pool.play(fixtures, |finished| {
            if let Some((fixture, played)) = finished {
                let (result, record) = game_file::describe(played, fixture, &names);
                store.save(fixture.number, &record)?;
                let copies = tally.copies;
                tally.add(&result);
                let is_first_copy = copies == 0 && tally.copies == 1;
                let copy = is_first_copy
                    .then_some("it copies an earlier game, and copies count for no Elo or verdict");
                let forfeit = record.tags.get("Termination").filter(|_| result.cause.is_forfeit());
                for text in forfeit.into_iter().chain(copy) {
                    on_event(Event::Warning(format!("game {}: {text}", fixture.number.0)));
                }
                results.push(result);
                if tally.is_complete() {
                    // Which of two games is the copy depends on their order. The last word goes to
                    // that of the schedule, in which the folder will be read.
                    results.sort_by_key(|result| result.fixture.number);
                    *tally = Tally::new(settings, &names, &results);
                }
            }
            if last_standings.elapsed() >= STANDINGS_INTERVAL {
                let report = tally.report();
                on_event(Event::Standings(&report));
                shared.control.report(report.progress_since(&start));
                last_standings = Instant::now();
            }
            Ok(tally.is_complete())
        })
    }

    fn slots(&self, games_left: u64) -> usize {
        match self.settings.format {
            // Any game may decide it, so they are played in order.
            Format::BestOf(_) => 1,
            _ => games_left.min(self.concurrency.into()) as usize,
        }
    }
}

/// Warns of options that an engine doesn't list, since it may ignore them in silence.
fn option_warnings(settings: &Settings, greetings: &[Greeting], names: &[String]) -> Vec<String> {
    let mut warnings = Vec::new();
    for ((entrant, greeting), name) in settings.engines.iter().zip(greetings).zip(names) {
        for option in entrant.options.iter().filter(|option| !greeting.has_option(&option.name)) {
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
    let plain = settings.engines.iter().zip(greetings).map(|(entrant, greeting)| {
        let own = greeting.name.as_ref().filter(|name| !name.is_empty());
        printable(entrant.name.as_ref().or(own).unwrap_or(&entrant.command[0]))
    });
    let plain: Vec<_> = plain.collect();
    let distinct = |(number, name): (usize, &String)| {
        let is_shared = plain.iter().filter(|&other| other == name).count() > 1;
        if is_shared { format!("{name} #{number}") } else { name.clone() }
    };
    (1..).zip(&plain).map(distinct).collect()
}
