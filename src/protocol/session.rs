//! The serving loop. One thread reads commands and never waits for a search; it keeps the position,
//! answers what it can, and queues the rest for the thread that owns the engine.

use std::{
    fmt::Display,
    io::{self, BufRead, Write},
    sync::Arc,
    thread,
};

use super::{
    command::{Command, Query},
    dialect::Dialect,
    go,
    output::Output,
    reply::Reply,
    searcher::{Go, Job, Queue, work},
    text::{TextLine, read_line, split_word},
};
use crate::{
    control::Control,
    engine::{Engine, Setting, options},
    game::{Game, Move, Position, Rules, Side},
    notation::{Diagram, play_line, quoted},
    search::Limits,
};

const HELP: &str = include_str!("help.txt");
const NO_POSITION: &str = "there is no valid position; send one with position";

/// Serves one client until `quit`, the end of its input, or a failure to write.
/// `settings` are those that the engine has been given already.
pub(crate) fn serve(
    mut engine: Engine,
    settings: &[Setting],
    reader: impl BufRead + Send + 'static,
    writer: impl Write + Send + 'static,
) -> io::Result<()> {
    let (queue, output) = (Arc::new(Queue::default()), Arc::new(Output::new(writer)));
    let mut session = Session {
        queue: Arc::clone(&queue),
        output: Arc::clone(&output),
        dialect: Dialect::default(),
        rules: Rules::default(),
        shows_wdl: false,
        is_book_chosen: false,
        game: Some(Game::new(Position::start(Rules::default()))),
    };
    settings.iter().for_each(|setting| session.adopt(setting));
    session.speak(Dialect::default());
    // Never joined: when the output closes, it may be blocked on input for good.
    thread::Builder::new().spawn(move || session.listen(reader))?;
    work(&mut engine, &queue, &output)
}

struct Session {
    queue: Arc<Queue>,
    output: Arc<Output>,
    dialect: Dialect,
    rules: Rules,
    shows_wdl: bool,
    /// Until the user sets `OwnBook`, it follows the dialect.
    is_book_chosen: bool,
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
                        self.queue.each_go(|go| go.control.stop());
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
            None => Command::parse(&line.text).map_err(|error| error.to_string()),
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
                self.queue.push(Job::OpenTables(self.rules));
                self.send(&Reply::Ready);
            }
            Command::NewGame => self.queue.push(Job::NewGame),
            Command::SetOption { name, value } => self.set_option(name, value),
            Command::Position { start, moves } => self.set_position(*start, moves),
            Command::Go(limits) => self.go(limits.clone()),
            Command::Stop => self.queue.each_go(|go| go.control.stop()),
            Command::PonderHit => self.queue.each_go(|go| go.control.ponder_hit()),
            Command::Query(query) => self.query(*query),
            Command::Draw => self.draw(),
            Command::Help => self.print(HELP.trim_end()),
            Command::Debug(_) | Command::Quit => {}
        }
    }

    /// Reports a bad line. A bad `position` still drops the old one, and a bad `go` still searches.
    fn reject(&mut self, line: &str, error: &str) {
        self.error(&error);
        match split_word(line) {
            ("position", _) => self.game = None,
            ("go", arguments) => self.go(go::salvage(arguments)),
            _ => {}
        }
    }

    fn speak(&mut self, dialect: Dialect) {
        self.dialect = dialect;
        if !self.is_book_chosen {
            self.queue.push(Job::Set(Setting::OwnBook(dialect.expects_book())));
        }
    }

    fn greet(&mut self, dialect: Dialect) {
        self.speak(dialect);
        self.send(&Reply::Name(concat!("Bonduc ", env!("CARGO_PKG_VERSION")).into()));
        self.send(&Reply::Author("the Bonduc developers".into()));
        for option in options(dialect.expects_book()) {
            self.send(&Reply::Option(option.to_string()));
        }
        self.send(&Reply::Greeted(dialect));
    }

    fn set_option(&mut self, name: &str, value: &str) {
        let setting = match Setting::parse(name, value) {
            Ok(setting) => setting,
            Err(error) => return self.error(&error),
        };
        self.adopt(&setting);
        let names_tables = matches!(setting, Setting::TablePath(_));
        self.queue.push(Job::Set(setting));
        if names_tables {
            self.queue.push(Job::OpenTables(self.rules));
        }
    }

    /// Notes the settings that change what the protocol says.
    fn adopt(&mut self, setting: &Setting) {
        match *setting {
            Setting::ShowWdl(shows_wdl) => self.shows_wdl = shows_wdl,
            Setting::OwnBook(_) => self.is_book_chosen = true,
            Setting::Rules(rules) => {
                self.rules = rules;
                if let Some(game) = self.game.take() {
                    self.set_position(game.start(), game.moves());
                }
            }
            _ => {}
        }
    }

    fn set_position(&mut self, start: Position, moves: &[Move]) {
        let mut game = Game::new(start.with_rules(self.rules));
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
            shows_wdl: self.shows_wdl,
            control: Control::new(),
        };
        self.queue.push(Job::Go(Arc::new(go)));
    }

    /// Ends the searches that would otherwise keep what follows them waiting for ever.
    fn stop_unbounded_searches(&self) {
        self.queue.each_go(|go| {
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
        self.send(&Reply::Response(answer));
    }

    fn draw(&self) {
        let Some(game) = &self.game else { return self.error(&NO_POSITION) };
        let position = game.position();
        let status = match game.outcome() {
            Some(outcome) => format!("Game over: {outcome}"),
            None => game.legal_moves().fold("Moves:".into(), |text, m| format!("{text} {m}")),
        };
        let (diagram, rules) = (Diagram(position), position.rules());
        self.print(&format!("{diagram}\nPosition: {position}\nRules: {rules}\n{status}"));
    }

    fn send(&self, reply: &Reply) {
        self.print(&reply.format(self.dialect));
    }

    fn print(&self, lines: &str) {
        self.queue.settle();
        self.output.text(lines);
    }

    fn error(&self, error: &impl Display) {
        self.queue.settle();
        self.output.error(error);
    }
}
