//! The client's side of the protocol: greeting an engine, setting it up and asking it for moves.

use std::{io, time::Duration};

use serde::Serialize;

use super::{identity::Identity, pipes::PipeError, process::Process, settings::EngineOption};
use crate::{
    game::{Game, Move, Position, Rules, Side},
    notation::quoted,
    protocol::{Dialect, split_word},
    search::{Clock, Limits},
};

const GREETING_TIME: Duration = Duration::from_secs(10);
/// The part of that after which an engine that has not answered `uci` is offered `ugi`.
const UCI_HEAD_START: Duration = Duration::from_secs(2);
const QUITTING_TIME: Duration = Duration::from_millis(500);
/// The option by which an engine is told the rules, if it has it.
pub(super) const RULES_OPTION: &str = "Rules";
/// Aalina's option for the side that it plays, which decides who it thinks a draw is bad for.
const SIDE_OPTION: &str = "EngineTurn";

/// Why an engine gave no usable answer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum EngineError {
    /// It loses the game, with a cause and details for the game's file.
    #[error("{1}")]
    Forfeit(Cause, String),
    #[error("the match was stopped")]
    Stopped,
}

/// What ended a game: the rules, an adjudication that the user asked for, or an engine's fault.
/// Game files hold these names, so they must never change.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Cause {
    Majority,
    #[strum(serialize = "no move")]
    NoMove,
    Repetition,
    Resignation,
    #[strum(serialize = "move limit")]
    MoveLimit,
    Time,
    #[strum(serialize = "illegal move")]
    IllegalMove,
    Crash,
    Hang,
    Flood,
}

impl Cause {
    pub const fn is_forfeit(self) -> bool {
        matches!(self, Self::Time | Self::IllegalMove | Self::Crash | Self::Hang | Self::Flood)
    }
}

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
    pub score: Option<Score>,
}

/// An engine's last exact score for its best move.
#[derive(Clone, Copy)]
pub(super) struct Score {
    /// The mover's expected lead in seeds.
    pub lead: f64,
    pub depth: u32,
}

/// A running engine that has been greeted.
pub(super) struct Player<'a> {
    pub process: Process<'a>,
    pub greeting: Greeting,
    /// The wait for `readyok`.
    ready_timeout: Duration,
    /// A `position` that goes out with the next commands, in the same write.
    unsent_position: Option<String>,
}

impl<'a> Player<'a> {
    /// Starts an engine and greets it. Without a dialect, it finds one that the engine speaks.
    pub fn greet(
        spawn: &impl Fn() -> io::Result<Process<'a>>,
        dialect: Option<Dialect>,
        ready_timeout: Duration,
    ) -> anyhow::Result<Self> {
        let (process, greeting) = (spawn()?, Greeting::default());
        let mut player = Self { process, greeting, ready_timeout, unsent_position: None };
        let heard = match dialect {
            Some(dialect) => player.hear_greeting(dialect, GREETING_TIME),
            None => match player.find_dialect() {
                Ok(Some(dialect)) => {
                    drop(player);
                    return Self::greet(spawn, Some(dialect), ready_timeout);
                }
                found => found.map(drop),
            },
        };
        let awaited = dialect.map_or("uciok or ugiok".to_owned(), |d| format!("{d}ok"));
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
        self.ask([dialect.to_string()], allowed)?;
        loop {
            let line = self.process.receive()?;
            let (keyword, rest) = split_word(&line);
            match (keyword, split_word(rest)) {
                ("id", ("name", name)) => self.greeting.name = Some(name.to_owned()),
                ("option", (_, declaration)) => {
                    self.greeting.options.push(option_name(declaration))
                }
                ("uciok" | "ugiok", _) => {
                    self.greeting.dialect =
                        if keyword == "uciok" { Dialect::Uci } else { Dialect::Ugi };
                    return Ok(());
                }
                _ => {}
            }
        }
    }

    /// Sends the rules, if it has an option for them, and then the user's options.
    pub fn set_options(&mut self, rules: Rules, options: &[EngineOption]) -> anyhow::Result<()> {
        let rules = self.listed_option(RULES_OPTION, rules.name());
        let others = options.iter().map(|option| option_command(&option.name, &option.value));
        match self.synchronise(rules.into_iter().chain(others))? {
            Some(complaint) => anyhow::bail!("it refused an option: {complaint}"),
            None => Ok(()),
        }
    }

    fn listed_option(&self, name: &str, value: &str) -> Option<String> {
        self.greeting.has_option(name).then(|| option_command(name, value))
    }

    pub fn new_game(&mut self, side: Side) -> Result<(), EngineError> {
        let turn = self.listed_option(SIDE_OPTION, &side.to_string().to_lowercase());
        let new_game = format!("{}newgame", self.greeting.dialect);
        self.synchronise(turn.into_iter().chain([new_game])).map(drop)
    }

    /// Sends the commands and `isready`, waits for `readyok`, and gives the first error that the
    /// engine reports on the way.
    fn synchronise(
        &mut self,
        commands: impl IntoIterator<Item = String>,
    ) -> Result<Option<String>, EngineError> {
        let (mut complaint, allowed) = (None, self.ready_timeout);
        let asked = self.ask(commands.into_iter().chain(["isready".to_owned()]), allowed);
        let heard = asked.and_then(|()| {
            self.wait_for("readyok", |info| {
                if let (None, ("string", note)) = (&complaint, split_word(info)) {
                    complaint = note.strip_prefix("error: ").map(printable);
                }
            })
        });
        heard.map(|_| complaint).map_err(|error| self.explain(error, "readyok", allowed))
    }

    /// A UGI engine may rely on an `isready` after `position`. It answers that off the clock.
    pub fn set_position(&mut self, game: &Game) -> Result<(), EngineError> {
        self.unsent_position = Some(position_command(game, self.greeting.dialect));
        if self.greeting.dialect == Dialect::Ugi {
            self.synchronise([])?;
        }
        Ok(())
    }

    pub fn think(&mut self, limits: &Limits, allowed: Duration) -> Result<TimedMove, EngineError> {
        let mut score = None;
        let answer = self
            .ask([go_command(limits, self.greeting.dialect)], allowed)
            .and_then(|()| self.wait_for("bestmove", |info| score = read_score(info).or(score)))
            .map_err(|error| self.explain(error, "bestmove", allowed))?;
        let (time, (word, _)) =
            (self.process.connection.get_mut().timer.elapsed(), split_word(&answer));
        let chosen = word.parse().ok().and_then(Move::from_letter).ok_or_else(|| {
            EngineError::Forfeit(Cause::IllegalMove, format!("{} is not a move", quoted(word)))
        })?;
        Ok(TimedMove { chosen, time, score })
    }

    /// The rest of the next line that begins with `keyword`. `on_info` gets the rest of each `info`
    /// before it. Engines say all sorts of things, so other lines are ignored.
    fn wait_for(
        &mut self,
        keyword: &str,
        mut on_info: impl FnMut(&str),
    ) -> Result<String, PipeError> {
        loop {
            match split_word(&self.process.receive()?) {
                (word, rest) if word == keyword => return Ok(rest.to_owned()),
                ("info", rest) => on_info(rest),
                _ => {}
            }
        }
    }

    /// Asks the engine to exit. [`wait_for_exit`](Self::wait_for_exit) gives it a moment to.
    pub fn ask_to_quit(&mut self) {
        // The match may have been stopped, which must not cut this exchange short.
        self.process.connection.get_mut().control = None;
        _ = self.ask(["stop", "quit"].map(String::from), QUITTING_TIME);
    }

    pub fn wait_for_exit(mut self) {
        while self.process.receive().is_ok() {}
    }

    fn ask(
        &mut self,
        commands: impl IntoIterator<Item = String>,
        allowed: Duration,
    ) -> Result<(), PipeError> {
        let lines: Vec<_> = self.unsent_position.take().into_iter().chain(commands).collect();
        self.process.ask(&lines, allowed)
    }

    fn explain(&mut self, error: PipeError, awaited: &str, allowed: Duration) -> EngineError {
        match error {
            PipeError::Stopped => EngineError::Stopped,
            PipeError::Closed => EngineError::Forfeit(
                Cause::Crash,
                printable(&format!("it {}", self.process.describe_exit())),
            ),
            PipeError::Late => {
                let seconds = allowed.as_millis() as f64 / 1000.0;
                EngineError::Forfeit(Cause::Hang, format!("no {awaited} within {seconds} s"))
            }
            PipeError::Flood => EngineError::Forfeit(Cause::Flood, error.to_string()),
        }
    }
}

fn option_command(name: &str, value: &str) -> String {
    match value {
        "" => format!("setoption name {name}"),
        _ => format!("setoption name {name} value {value}"),
    }
}

fn position_command(game: &Game, dialect: Dialect) -> String {
    let start = match game.start() {
        start if start == Position::start(start.rules()) => "startpos".to_owned(),
        start => format!("fen {start}"),
    };
    match game.moves() {
        [] => format!("position {start}"),
        moves => format!("position {start} moves {}", dialect.format_moves(moves)),
    }
}

fn go_command(limits: &Limits, dialect: Dialect) -> String {
    let mut words = vec!["go".to_owned()];
    let sides = match dialect {
        Dialect::Uci => ["w", "b"],
        Dialect::Ugi => ["p1", "p2"],
    };
    for (side, clock) in sides.into_iter().zip([limits.south_clock, limits.north_clock]) {
        words.extend(clock.map(|Clock { time, increment }| {
            format!("{side}time {} {side}inc {}", time.as_millis(), increment.as_millis())
        }));
    }
    words.extend(limits.moves_to_go.map(|moves| format!("movestogo {moves}")));
    words.extend(limits.depth.map(|depth| format!("depth {depth}")));
    words.extend(limits.nodes.map(|nodes| format!("nodes {nodes}")));
    words.extend(limits.move_time.map(|time| format!("movetime {}", time.as_millis())));
    words.join(" ")
}

/// The score in an `info` line, if it is in `cp`, is no mere bound, and is of the best line.
fn read_score(info: &str) -> Option<Score> {
    let (mut depth, mut centiseeds) = (0, None::<i32>);
    let mut words = info.split_whitespace();
    while let Some(word) = words.next() {
        match word {
            "depth" => depth = words.next()?.parse().ok()?,
            "cp" => centiseeds = words.next()?.parse().ok(),
            "multipv" if words.next()? != "1" => return None,
            "lowerbound" | "upperbound" => return None,
            "string" => break,
            _ => {}
        }
    }
    Some(Score { lead: f64::from(centiseeds?) / 100.0, depth })
}

fn option_name(declaration: &str) -> String {
    let words = declaration.split_whitespace().take_while(|&word| word != "type");
    words.collect::<Vec<_>>().join(" ")
}

/// An engine's text, made safe for a terminal and cut short.
pub(super) fn printable(text: &str) -> String {
    text.chars().take(300).map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn only_an_exact_score_of_the_best_line_counts() {
        let score = |text| read_score(text).map(|score| (score.depth, score.lead));
        assert_eq!(
            score("depth 3 seldepth 4 multipv 1 score cp -50 nodes 20 pv FfB"),
            Some((3, -0.5))
        );
        for text in [
            "depth 3 multipv 2 score cp 50",
            "depth 3 score cp 50 lowerbound nodes 5",
            "depth 3 score upperbound cp 50",
            "depth 3 score mate 2",
            "depth 3 score cp",
            "string depth 3 score cp 50",
        ] {
            assert_eq!(score(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::with_cases(2000)
        })]

        #[test]
        fn any_line_gives_no_score_or_one_that_it_states(
            info in "((depth|multipv|score|cp|string|lowerbound|1|-70|99999999999|½) ){0,8}",
        ) {
            if let Some(score) = read_score(&info) {
                let written = format!("cp {} ", (score.lead * 100.0).round());
                prop_assert!(info.contains(&written));
            }
        }
    }
}
