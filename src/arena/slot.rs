//! A game slot plays one game at a time, with a process of its own for each engine.

use std::{sync::Arc, thread, time::Duration};

use super::{
    entrant::EngineOption,
    error::{EngineError, MatchError},
    identity::{Identity, Launch},
    log::{Log, Transcript},
    openings::Openings,
    player::{Greeting, Player},
    process::Process,
    referee::{Played, Referee},
    result::{BySide, Cause, SIDES},
    schedule::{EngineId, Fixture},
    settings::Settings,
};
use crate::control::Control;

/// The option by which an engine is told the rules, if it has it.
pub(super) const RULES_OPTION: &str = "Rules";
/// A job scheduler ends a job by signalling all its processes, so an engine may die just before
/// the runner is stopped. A crash counts only if the match is still running this much later.
const SIGNAL_DELAY: Duration = Duration::from_millis(100);

/// What all slots of a match share.
pub(super) struct Shared<'a> {
    pub settings: &'a Settings,
    pub openings: &'a Openings,
    pub log: Option<Arc<Log>>,
    pub control: &'a Control,
}

/// Dropping it lets its engines quit.
pub(super) struct Slot<'a> {
    shared: &'a Shared<'a>,
    index: usize,
    /// What each engine said when the match first started it.
    first_greetings: Vec<Option<Greeting>>,
    /// `None` for an engine that is yet to be started, or started again.
    players: Vec<Option<Player<'a>>>,
}

impl<'a> Slot<'a> {
    /// A slot with its engines running.
    pub fn open(
        shared: &'a Shared<'a>,
        index: usize,
        first_greetings: Vec<Option<Greeting>>,
    ) -> Result<Self, MatchError> {
        let players = first_greetings.iter().map(|_| None).collect();
        let mut slot = Self { shared, index, first_greetings, players };
        (0..slot.players.len()).try_for_each(|engine| slot.ensure_running(EngineId(engine)))?;
        Ok(slot)
    }

    pub fn greetings(&self) -> Vec<Greeting> {
        self.players.iter().flatten().map(|player| player.greeting.clone()).collect()
    }

    fn ensure_running(&mut self, engine: EngineId) -> Result<(), MatchError> {
        if self.players[engine.0].is_none() {
            let command = &self.shared.settings.engines[engine.0].command;
            let player = self.start(engine).map_err(|reason| MatchError::Start {
                number: engine.0 + 1,
                command: shell_words::join(command),
                reason,
            })?;
            self.first_greetings[engine.0].get_or_insert_with(|| player.greeting.clone());
            self.players[engine.0] = Some(player);
        }
        Ok(())
    }

    fn start(&self, engine: EngineId) -> Result<Player<'a>, EngineError> {
        let Shared { settings, log, control, .. } = self.shared;
        let entrant = &settings.engines[engine.0];
        let transcript = Transcript { log: log.clone(), slot: self.index, engine };
        let spawn = || Process::spawn(&entrant.command, transcript.clone(), control);
        let (first, launch) = (self.first_greetings[engine.0].as_ref(), Launch::now());
        let mut player = Player::greet(&spawn, first.map(|said| said.dialect).or(entrant.dialect))?;
        let rules = EngineOption { name: RULES_OPTION.into(), value: settings.rules.to_string() };
        let rules = player.greeting.has_option(RULES_OPTION).then_some(rules);
        let options: Vec<_> = rules.into_iter().chain(entrant.options.iter().cloned()).collect();
        player.set_options(&options, settings.ready_timeout())?;
        let name = player.greeting.name.clone();
        player.greeting.identity = Identity::of(entrant, name, player.process_id(), &launch);
        let difference =
            first.and_then(|first| first.identity.difference(&player.greeting.identity));
        difference.map_or(Ok(player), |difference| Err(EngineError::Replaced(difference)))
    }

    /// `None` if the match is stopped first.
    pub fn play(&mut self, fixture: Fixture) -> Result<Option<Played>, MatchError> {
        let Shared { settings, openings, control, .. } = self.shared;
        let engines = SIDES.map(|side| fixture.engine(side));
        engines.into_iter().try_for_each(|engine| self.ensure_running(engine))?;
        let Ok([Some(south), Some(north)]) = self.players.get_disjoint_mut(engines.map(|id| id.0))
        else {
            unreachable!("a fixture has two engines, and both are running")
        };
        south.note(format_args!("game {}, as South", fixture.number.0));
        north.note(format_args!("game {}, as North", fixture.number.0));
        let opening = openings.of_round(fixture.round);
        let limits = BySide(engines.map(|engine| settings.engines[engine.0].limit));
        let played = Referee::new(settings, BySide([south, north]), limits, &opening).play();
        if let Some(Played { ruling, .. }) = &played
            && let Some(winner) = ruling.winner.filter(|_| ruling.cause.is_forfeit())
        {
            // The loser may still be thinking, so it is killed, and started again for its next game.
            self.players[fixture.engine(!winner).0] = None;
            if ruling.cause == Cause::Crash {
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
