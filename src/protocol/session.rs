//! The serving loop. One thread reads commands and never waits for a search; it keeps the position,
//! answers what it can, and queues the rest for the thread that owns the engine.

use std::{
    fmt::Display,
    io::{self, BufRead, Write},
    sync::Arc,
    thread,
};

use super::{
    command::{Command, Query, salvage_go},
    searcher::{Go, Job, Output, Queue, error_line, work},
    wire::{Dialect, TextLine, read_line, split_word},
};
use crate::{
    control::Control,
    engine::{Engine, ProtocolOptions, Setting, options},
    game::{Game, Move, Position, Side},
    notation::{Diagram, play_line, quoted},
    search::Limits,
};

const HELP: &str = include_str!("help.txt");
const NO_POSITION: &str = "there is no valid position; send one with position";

/// Speaks UCI or UGI to one client, as the program does on stdin and stdout. The engine starts with
/// the options that it has been given. PROTOCOL.md lists the commands.
///
/// It returns after `quit` or the end of the input, once every `go` is answered. A command's
/// mistakes are told to the client.
///
/// # Errors
///
/// If the output can't be written, or no thread can be started, as in a browser. The input is read
/// on a thread of its own, which after such a failure ends only with the next line.
///
/// ```
/// use std::io::{pipe, read_to_string};
///
/// let mut engine = bonduc::Engine::new()?;
/// engine.set_option("Rules", "awari")?;
/// let script = "position fen 1-0-0-0-0-2-1-2-0-0-0-0-21-21-S\ngo depth 2\n";
/// let (answers, output) = pipe()?;
/// std::thread::spawn(move || bonduc::serve(engine, script.as_bytes(), output));
/// assert!(read_to_string(answers)?.contains("bestmove A"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn serve(
    mut engine: Engine,
    reader: impl BufRead + Send + 'static,
    writer: impl Write + Send + 'static,
) -> io::Result<()> {
    let (queue, output) = (Arc::new(Queue::default()), Arc::new(Output::new(writer)));
    let mut session = Session {
        queue: Arc::clone(&queue),
        output: Arc::clone(&output),
        dialect: Dialect::default(),
        options: engine.protocol,
        game: Some(Game::new(Position::start(engine.protocol.rules))),
    };
    session.set_dialect(Dialect::default());
    // Never joined: when the output closes, it may be blocked on input for good.
    thread::Builder::new().spawn(move || session.listen(reader))?;
    work(&mut engine, &queue, &output)
}

/// What the reading thread knows.
struct Session {
    queue: Arc<Queue>,
    output: Arc<Output>,
    dialect: Dialect,
    options: ProtocolOptions,
    /// `None` after a refused `position`, since the client would take a move in the previous
    /// position for one in its own.
    game: Option<Game>,
}

impl Session {
    fn listen(mut self, mut reader: impl BufRead) {
        loop {
            match read_line(&mut reader) {
                Ok(Some(line)) => {
                    if self.handle(&line) == Some(Command::Quit) || self.output.status().is_err() {
                        self.queue.for_each_search(|go| go.control.stop());
                        break;
                    }
                }
                Ok(None) => break,
                Err(error) => {
                    self.error(&format!("reading input: {error}"));
                    break;
                }
            }
        }
        self.stop_unbounded_searches();
        self.queue.close();
    }

    /// Returns the command, if the line was one.
    fn handle(&mut self, line: &TextLine) -> Option<Command> {
        if line.text.is_empty() && line.error.is_none() {
            return None;
        }
        let parsed = match line.error {
            Some(error) => Err(format!("{error}: {}", quoted(&line.text))),
            None => Command::parse(&line.text),
        };
        match &parsed {
            Ok(command) => self.obey(command),
            Err(error) => self.reject(&line.text, error),
        }
        parsed.ok()
    }

    fn obey(&mut self, command: &Command) {
        match command {
            Command::Greet(dialect) => self.greet(*dialect),
            Command::IsReady => {
                self.queue.push(Job::OpenTables(self.options.rules));
                self.send("readyok");
            }
            Command::NewGame => self.queue.push(Job::NewGame),
            Command::SetOption { name, value } => self.set_option(name, value),
            Command::Position { start, moves } => self.set_position(*start, moves),
            Command::Go(limits) => self.go(limits.clone()),
            Command::Stop => self.queue.for_each_search(|go| go.control.stop()),
            Command::PonderHit => self.queue.for_each_search(|go| go.control.ponder_hit()),
            Command::Query(query) => self.query(*query),
            Command::Draw => self.draw(),
            Command::Help => self.send(HELP.trim_end()),
            Command::Debug | Command::Quit => {}
        }
    }

    /// Reports a bad line. A bad `position` still drops the old one, and a bad `go` still searches.
    fn reject(&mut self, line: &str, error: &str) {
        self.error(&error);
        match split_word(line) {
            ("position", _) => self.game = None,
            ("go", arguments) => self.go(salvage_go(arguments)),
            _ => {}
        }
    }

    fn set_dialect(&mut self, dialect: Dialect) {
        self.dialect = dialect;
        if !self.options.is_book_chosen {
            self.queue.push(Job::Set(Setting::OwnBook(dialect.expects_book())));
        }
    }

    fn greet(&mut self, dialect: Dialect) {
        self.set_dialect(dialect);
        self.send(concat!("id name Bonduc ", env!("CARGO_PKG_VERSION")));
        self.send("id author the Bonduc developers");
        for option in options(dialect.expects_book()) {
            self.send(&format!("option {option}"));
        }
        self.send(&format!("{dialect}ok"));
    }

    fn set_option(&mut self, name: &str, value: &str) {
        let setting = match Setting::parse(name, value) {
            Ok(setting) => setting,
            Err(error) => return self.error(&error),
        };
        self.options.note(&setting);
        if let Setting::Rules(_) = setting
            && let Some(game) = self.game.take()
        {
            self.set_position(game.start(), game.moves());
        }
        let names_tables = matches!(setting, Setting::TablePath(_));
        self.queue.push(Job::Set(setting));
        if names_tables {
            self.queue.push(Job::OpenTables(self.options.rules));
        }
    }

    fn set_position(&mut self, start: Position, moves: &[Move]) {
        let mut game = Game::new(start.with_rules(self.options.rules));
        let played = play_line(&mut game, moves).inspect_err(|error| self.error(error));
        self.game = played.is_ok().then_some(game);
    }

    fn go(&self, mut limits: Limits) {
        match &self.game {
            // If no move is left, all are searched.
            Some(game) => limits.search_moves.retain(|&chosen| {
                let report = |reason: &_| {
                    self.error(&format!("go searchmoves: illegal move {chosen}: {reason}"));
                };
                game.position().play(chosen).inspect_err(report).is_ok()
            }),
            None => self.error(&NO_POSITION),
        }
        self.stop_unbounded_searches();
        let go = Go {
            game: self.game.clone(),
            limits,
            dialect: self.dialect,
            shows_wdl: self.options.shows_wdl,
            control: Control::new(),
        };
        self.queue.push(Job::Go(Arc::new(go)));
    }

    /// Ends the searches that would otherwise keep what follows them waiting for ever.
    fn stop_unbounded_searches(&self) {
        self.queue.for_each_search(|go| {
            if go.is_unbounded() {
                go.control.stop();
            }
        });
    }

    /// Without a valid position the game is over and has no result. A runner that knows no rules
    /// would otherwise ask for moves for ever.
    fn query(&self, query: Query) {
        if self.game.is_none() {
            self.error(&NO_POSITION);
        }
        let mover = self.game.as_ref().map(|game| game.position().mover());
        let outcome = self.game.as_ref().and_then(Game::outcome);
        let answer = match query {
            Query::SouthToMove => (mover == Some(Side::South)).to_string(),
            Query::GameOver => (self.game.is_none() || outcome.is_some()).to_string(),
            Query::Result => match outcome.map(|outcome| outcome.winner()) {
                Some(Some(Side::South)) => "p1win".into(),
                Some(Some(Side::North)) => "p2win".into(),
                Some(None) => "draw".into(),
                None => "none".into(),
            },
        };
        self.send(&format!("response {answer}"));
    }

    fn draw(&self) {
        let Some(game) = &self.game else { return self.error(&NO_POSITION) };
        let position = game.position();
        let status = match game.outcome() {
            Some(outcome) => format!("Game over: {outcome}"),
            None => game.legal_moves().fold("Moves:".into(), |text, m| format!("{text} {m}")),
        };
        let (diagram, rules) = (Diagram(position), position.rules());
        self.send(&format!("{diagram}\nPosition: {position}\nRules: {rules}\n{status}"));
    }

    fn send(&self, lines: &str) {
        self.queue.wait_for_earlier_jobs();
        self.output.send(lines);
    }

    fn error(&self, error: &impl Display) {
        self.send(&error_line(error));
    }
}
