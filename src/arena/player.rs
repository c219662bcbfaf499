//! The client's side of the protocol: greeting an engine, setting it up and asking it for moves.

use std::{io, time::Duration};

use super::{
    entrant::EngineOption,
    error::EngineError,
    identity::Identity,
    process::{PipeError, Process},
    result::Cause,
};
use crate::{
    game::{Game, Move, Side},
    notation::quoted,
    protocol::{Command, Dialect, Reply},
    search::{Info, Limits},
};

const GREETING_TIME: Duration = Duration::from_secs(10);
/// The part of that after which an engine that has not answered `uci` is offered `ugi`.
const UCI_HEAD_START: Duration = Duration::from_secs(2);
const QUITTING_TIME: Duration = Duration::from_millis(500);
/// Aalina's option for the side that it plays, which decides who it thinks a draw is bad for.
const SIDE_OPTION: &str = "EngineTurn";

/// What an engine says of itself.
#[derive(Clone, Debug, Default)]
pub(super) struct Greeting {
    pub dialect: Dialect,
    pub name: Option<String>,
    options: Vec<String>,
    pub identity: Identity,
}

impl Greeting {
    pub fn has_option(&self, name: &str) -> bool {
        self.options.iter().any(|known| known.eq_ignore_ascii_case(name))
    }
}

/// An engine's answer to `go`.
pub(super) struct TimedMove {
    pub chosen: Move,
    pub time: Duration,
    /// The last `info` on the best move.
    pub info: Option<Info>,
}

pub(super) struct Player<'a> {
    process: Process<'a>,
    pub greeting: Greeting,
    /// A `position` that goes out with the next commands, in the same write.
    unsent_position: Option<Command>,
}

impl<'a> Player<'a> {
    /// Starts an engine and greets it. Without a dialect, it finds one that the engine speaks.
    pub fn greet(
        spawn: &impl Fn() -> io::Result<Process<'a>>,
        dialect: Option<Dialect>,
    ) -> Result<Self, EngineError> {
        let mut player =
            Self { process: spawn()?, greeting: Greeting::default(), unsent_position: None };
        let heard = match dialect {
            Some(dialect) => player.hear_greeting(dialect, GREETING_TIME),
            None => match player.find_dialect() {
                Ok(Some(dialect)) => {
                    drop(player);
                    return Self::greet(spawn, Some(dialect));
                }
                found => found.map(drop),
            },
        };
        let awaited = dialect.map_or("uciok or ugiok".to_owned(), |d| format!("{}ok", d.name()));
        heard.map_err(|error| player.explain(error, &awaited, GREETING_TIME))?;
        Ok(player)
    }

    /// Tries `uci` and then `ugi`. `None` means that the engine has greeted and is fit to play.
    /// Otherwise it must be started again, and greeted in the dialect given.
    fn find_dialect(&mut self) -> Result<Option<Dialect>, PipeError> {
        match self.hear_greeting(Dialect::Uci, UCI_HEAD_START) {
            Err(PipeError::Closed) => Ok(Some(Dialect::Ugi)),
            Err(PipeError::Late) => {
                self.hear_greeting(Dialect::Ugi, GREETING_TIME - UCI_HEAD_START)?;
                // An engine that was only slow to answer `uci` would go on to read our `ugi`.
                Ok(Some(self.greeting.dialect).filter(|&dialect| dialect == Dialect::Uci))
            }
            heard => heard.map(|()| None),
        }
    }

    fn hear_greeting(&mut self, dialect: Dialect, allowed: Duration) -> Result<(), PipeError> {
        self.ask(&[Command::Greet(dialect)], allowed)?;
        loop {
            match self.receive()? {
                Reply::Name(name) => self.greeting.name = Some(name),
                Reply::Option(declaration) => self.greeting.options.push(option_name(&declaration)),
                Reply::Greeted(dialect) => {
                    self.greeting.dialect = dialect;
                    return Ok(());
                }
                _ => {}
            }
        }
    }

    pub fn set_options(
        &mut self,
        options: &[EngineOption],
        allowed: Duration,
    ) -> Result<(), EngineError> {
        let set = |EngineOption { name, value }| Command::SetOption { name, value };
        let commands: Vec<_> = options.iter().cloned().map(set).chain([Command::IsReady]).collect();
        match self.synchronise(&commands, allowed)? {
            Some(complaint) => Err(EngineError::Refusal(complaint)),
            None => Ok(()),
        }
    }

    pub fn new_game(&mut self, side: Side, allowed: Duration) -> Result<(), EngineError> {
        let turn = self.greeting.has_option(SIDE_OPTION).then(|| Command::SetOption {
            name: SIDE_OPTION.to_owned(),
            value: side.to_string().to_lowercase(),
        });
        let commands: Vec<_> =
            turn.into_iter().chain([Command::NewGame, Command::IsReady]).collect();
        self.synchronise(&commands, allowed).map(drop)
    }

    /// Waits for `readyok`, and gives the first error that the engine reports on the way.
    fn synchronise(
        &mut self,
        commands: &[Command],
        allowed: Duration,
    ) -> Result<Option<String>, EngineError> {
        let mut complaint = None;
        let heard = self.ask(commands, allowed).and_then(|()| {
            loop {
                match self.receive()? {
                    Reply::Ready => return Ok(()),
                    Reply::Note(note) if complaint.is_none() => {
                        complaint = note.strip_prefix("error: ").map(printable);
                    }
                    _ => {}
                }
            }
        });
        heard.map(|()| complaint).map_err(|error| self.explain(error, "readyok", allowed))
    }

    /// A UGI engine may rely on an `isready` after `position`, and has `allowed` to answer it.
    pub fn set_position(&mut self, game: &Game, allowed: Duration) -> Result<(), EngineError> {
        let moves = game.moves().to_vec();
        self.unsent_position = Some(Command::Position { start: game.start(), moves });
        if self.greeting.dialect == Dialect::Ugi {
            self.synchronise(&[Command::IsReady], allowed)?;
        }
        Ok(())
    }

    pub fn think(&mut self, limits: Limits, allowed: Duration) -> Result<TimedMove, EngineError> {
        let heard = self.ask(&[Command::Go(limits)], allowed);
        let (best, info) = heard
            .and_then(|()| self.hear_best_move())
            .map_err(|error| self.explain(error, "bestmove", allowed))?;
        let time = self.process.elapsed();
        best.map(|chosen| TimedMove { chosen, time, info }).map_err(|text| {
            EngineError::Forfeit(Cause::IllegalMove, format!("{} is not a move", quoted(&text)))
        })
    }

    fn hear_best_move(&mut self) -> Result<(Result<Move, String>, Option<Info>), PipeError> {
        let mut last = None;
        loop {
            match self.receive()? {
                Reply::Info(info) if info.rank == 1 => last = Some(info),
                Reply::BestMove { best, .. } => {
                    return Ok((best.ok_or_else(|| "0000".into()), last));
                }
                Reply::BadMove(text) => return Ok((Err(text), last)),
                _ => {}
            }
        }
    }

    /// Asks the engine to exit. [`wait_for_exit`](Self::wait_for_exit) gives it a moment to.
    pub fn ask_to_quit(&mut self) {
        self.process.ignore_stop();
        _ = self.ask(&[Command::Stop, Command::Quit], QUITTING_TIME);
    }

    pub fn wait_for_exit(mut self) {
        while self.process.receive().is_ok() {}
    }

    pub fn process_id(&self) -> u32 {
        self.process.id()
    }

    /// Adds a remark to the log.
    pub fn note(&self, text: impl std::fmt::Display) {
        self.process.note(text);
    }

    fn ask(&mut self, commands: &[Command], allowed: Duration) -> Result<(), PipeError> {
        let format = |command: &Command| command.format(self.greeting.dialect);
        let position = self.unsent_position.take();
        self.process.ask(&position.iter().chain(commands).map(format).collect::<Vec<_>>(), allowed)
    }

    fn receive(&mut self) -> Result<Reply, PipeError> {
        Ok(Reply::parse(&self.process.receive()?))
    }

    fn explain(&mut self, error: PipeError, awaited: &str, allowed: Duration) -> EngineError {
        match error {
            PipeError::Stopped => EngineError::Stopped,
            PipeError::Closed => EngineError::Forfeit(
                Cause::Crash,
                printable(&format!("it {}", self.process.post_mortem())),
            ),
            PipeError::Late => {
                let seconds = allowed.as_millis() as f64 / 1000.0;
                EngineError::Forfeit(Cause::Hang, format!("no {awaited} within {seconds} s"))
            }
            PipeError::Flood => EngineError::Forfeit(Cause::Flood, error.to_string()),
        }
    }
}

fn option_name(declaration: &str) -> String {
    let words = declaration.split_whitespace().skip(1).take_while(|&word| word != "type");
    words.collect::<Vec<_>>().join(" ")
}

/// An engine's text, made safe for a terminal and cut short.
pub(super) fn printable(text: &str) -> String {
    text.chars().take(300).map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}
