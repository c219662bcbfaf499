//! A whole match: what is already saved is counted, and the rest is played.

use std::{
    collections::HashSet,
    io,
    path::Path,
    sync::{Arc, atomic::AtomicBool},
};

use super::{
    Format, GameResult, Log, Openings, Schedule, Settings, Tally, game_file,
    player::{Failure, Greeting, printable},
    store::Store,
    table::{RULES_OPTION, StartError},
    venue::Venue,
};
use crate::{
    game::Rules,
    notation::{Record, quoted},
    storage::FileError,
};

#[derive(Debug, thiserror::Error)]
pub(crate) enum MatchError {
    #[error(transparent)]
    Store(#[from] FileError),
    #[error(transparent)]
    Start(#[from] StartError),
    #[error("can't start a thread: {0}")]
    Thread(io::Error),
}

/// What the user should hear of while a match runs.
pub(crate) enum Event<'a> {
    /// Sent after each game, and twice a second besides.
    Progress(&'a Tally),
    Warning(String),
}

pub(crate) struct Match<'a> {
    pub settings: &'a Settings,
    /// Already shuffled.
    pub openings: &'a Openings,
    pub directory: &'a Path,
    pub concurrency: u16,
    pub log: Option<Arc<Log>>,
    /// Ends the match early when set. The match sets it too, to end the games still running.
    pub stop: Arc<AtomicBool>,
}

/// How far a match got. Without a tally, it never began.
pub(crate) struct Run {
    pub tally: Option<Tally>,
    pub error: Option<MatchError>,
}

impl Match<'_> {
    /// Plays the games that the directory still lacks.
    pub fn run(&self, on_event: &mut dyn FnMut(Event)) -> Run {
        let mut tally = None;
        let error = match self.resume(&mut tally, on_event) {
            Ok(()) | Err(MatchError::Start(StartError { failure: Failure::Stopped, .. })) => None,
            Err(error) => Some(error),
        };
        Run { tally, error }
    }

    fn resume(
        &self,
        tally: &mut Option<Tally>,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<(), MatchError> {
        let Self { settings, openings, .. } = *self;
        let mut store = Store::open(self.directory, settings)?;
        let results = store.results()?;
        *tally = store.names().map(|names| Tally::new(settings, names, &results));
        if tally.as_ref().is_some_and(Tally::is_complete) {
            return Ok(());
        }
        let schedule = Schedule::new(settings);
        let venue = Venue { settings, openings, log: self.log.clone(), stop: self.stop.clone() };
        let tables = venue.open_tables(self.tables(schedule.games() - results.len() as u64))?;
        let greetings = tables[0].greetings();
        let names = store.begin(names(settings, &greetings))?;
        let tally = tally.get_or_insert_with(|| Tally::new(settings, &names, &[]));
        for warning in option_warnings(settings, &greetings, &names) {
            on_event(Event::Warning(warning));
        }
        let done: HashSet<_> = results.iter().map(|result| result.fixture.number).collect();
        let fixtures = schedule.fixtures().filter(|fixture| !done.contains(&fixture.number));
        on_event(Event::Progress(tally));
        venue.play(tables, fixtures, |finished| {
            if let Some((fixture, played)) = finished {
                let (result, record) = game_file::describe(played, fixture, &names);
                store.save(fixture.number, &record)?;
                tally.add(&result);
                self.game_warnings(&schedule, &result, &record)
                    .map(Event::Warning)
                    .for_each(&mut *on_event);
            }
            on_event(Event::Progress(tally));
            Ok(tally.is_complete())
        })
    }

    fn tables(&self, games_left: u64) -> usize {
        match self.settings.format {
            // Any game may be the last.
            Format::BestOf(_) => 1,
            _ => games_left.min(self.concurrency.into()) as usize,
        }
    }

    fn game_warnings(
        &self,
        schedule: &Schedule,
        result: &GameResult,
        record: &Record,
    ) -> impl Iterator<Item = String> {
        let number = result.fixture.number.0;
        let why = record.tags.get("Termination").filter(|_| result.cause.is_forfeit());
        let starts_over = number == self.openings.count() * schedule.games_a_round() + 1;
        let reuse = starts_over.then_some("the openings start over, so games may repeat");
        reuse.into_iter().chain(why).map(move |text| format!("game {number}: {text}"))
    }
}

/// Options that an engine may ignore without a word.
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

/// Each engine's name: the user's, its own or its program's, and its number if another has it too.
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
