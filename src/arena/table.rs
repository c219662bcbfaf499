//! A table plays one game at a time, with a process of its own for each engine.

use std::{sync::atomic::Ordering, thread, time::Duration};

use super::{
    Cause, EngineId, EngineOption, Fixture,
    log::Transcript,
    player::{Failure, Greeting, Player},
    process::Process,
    referee::{Played, Referee},
    result::{BySide, SIDES},
    venue::Venue,
};
use crate::protocol::Dialect;

/// The option by which an engine is told the rules, if it has it.
pub(super) const RULES_OPTION: &str = "Rules";
/// A scheduler that ends a job signals engines and runner alike, and that is no crash. This is
/// time for the runner's signal to arrive.
const SIGNAL_DELAY: Duration = Duration::from_millis(100);

#[derive(Debug, thiserror::Error)]
#[error("can't start engine {number} ({command}): {failure}")]
pub(crate) struct StartError {
    number: usize,
    command: String,
    pub failure: Failure,
}

/// Dropping it lets its engines quit.
pub(super) struct Table<'a> {
    venue: &'a Venue<'a>,
    index: usize,
    dialects: Vec<Option<Dialect>>,
    /// `None` for an engine that is yet to be started, or started again.
    players: Vec<Option<Player>>,
}

impl<'a> Table<'a> {
    /// A table with its engines running.
    pub fn open(
        venue: &'a Venue<'a>,
        index: usize,
        dialects: Vec<Option<Dialect>>,
    ) -> Result<Self, StartError> {
        let players = dialects.iter().map(|_| None).collect();
        let mut table = Self { venue, index, dialects, players };
        (0..table.players.len()).try_for_each(|engine| table.seat(EngineId(engine)))?;
        Ok(table)
    }

    pub fn greetings(&self) -> Vec<Greeting> {
        self.players.iter().flatten().map(|player| player.greeting.clone()).collect()
    }

    fn seat(&mut self, engine: EngineId) -> Result<(), StartError> {
        if self.players[engine.0].is_none() {
            let player = self.start(engine).map_err(|failure| StartError {
                number: engine.0 + 1,
                command: shell_words::join(&self.venue.settings.engines[engine.0].command),
                failure,
            })?;
            self.dialects[engine.0] = Some(player.greeting.dialect);
            self.players[engine.0] = Some(player);
        }
        Ok(())
    }

    fn start(&self, engine: EngineId) -> Result<Player, Failure> {
        let Venue { settings, log, stop, .. } = self.venue;
        let entrant = &settings.engines[engine.0];
        let transcript = Transcript { log: log.clone(), table: self.index, engine };
        let spawn = || Process::spawn(&entrant.command, transcript.clone(), stop.clone());
        let mut player = Player::greet(&spawn, self.dialects[engine.0])?;
        let rules = EngineOption { name: RULES_OPTION.into(), value: settings.rules.to_string() };
        let rules = player.greeting.has_option(RULES_OPTION).then_some(rules);
        let options: Vec<_> = rules.into_iter().chain(entrant.options.iter().cloned()).collect();
        player.set_options(&options, settings.ready_timeout())?;
        Ok(player)
    }

    /// `None` if the match is stopped first.
    pub fn play(&mut self, fixture: Fixture) -> Result<Option<Played>, StartError> {
        let engines = SIDES.map(|side| fixture.engine(side));
        engines.into_iter().try_for_each(|engine| self.seat(engine))?;
        let Ok([Some(south), Some(north)]) = self.players.get_disjoint_mut(engines.map(|id| id.0))
        else {
            unreachable!("a fixture has two engines, and both are seated")
        };
        south.note(format_args!("game {}, as South", fixture.number.0));
        north.note(format_args!("game {}, as North", fixture.number.0));
        let (settings, opening) =
            (self.venue.settings, self.venue.openings.of_round(fixture.round));
        let limits = BySide(engines.map(|engine| settings.engines[engine.0].limit));
        let played = Referee::new(settings, BySide([south, north]), limits, opening).play();
        if let Some(Played { verdict, .. }) = &played
            && let Some(winner) = verdict.winner.filter(|_| verdict.cause.is_forfeit())
        {
            self.players[fixture.engine(!winner).0] = None;
            if verdict.cause == Cause::Crash {
                thread::sleep(SIGNAL_DELAY);
                return Ok(played.filter(|_| !self.venue.stop.load(Ordering::Relaxed)));
            }
        }
        Ok(played)
    }
}

impl Drop for Table<'_> {
    fn drop(&mut self) {
        self.players.iter_mut().flatten().for_each(Player::dismiss);
        self.players.drain(..).flatten().for_each(Player::see_out);
    }
}
