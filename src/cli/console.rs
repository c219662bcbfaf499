//! The terminal: a board in colour where there is colour, and questions that Ctrl-C can break off.

use std::{
    fmt::Display,
    io::{self, BufReader, IsTerminal, Write},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::Duration,
};

use anstyle::{AnsiColor, Style};

use super::progress::catch_ctrl_c;
use crate::{
    control::Control,
    game::{Game, Move, Pit, Side},
    notation::{Diagram, decoded},
    protocol::read_line,
};

/// How often a question looks whether Ctrl-C has come.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
const SOUTH: Style = AnsiColor::Yellow.on_default().bold();
const NORTH: Style = AnsiColor::Cyan.on_default().bold();
const CAPTURED: Style = AnsiColor::Red.on_default().invert();

pub(super) struct Console {
    lines: Receiver<String>,
    /// Stopped by Ctrl-C.
    pub control: Control,
}

impl Console {
    pub fn new() -> anyhow::Result<Self> {
        let (sender, lines) = mpsc::sync_channel(0);
        // Never joined: it may be blocked on input for good.
        thread::Builder::new().spawn(move || {
            let mut input = BufReader::new(decoded(io::stdin()));
            while let Ok(Some(line)) = read_line(&mut input)
                && sender.send(line.text).is_ok()
            {}
        })?;
        Ok(Self { lines, control: catch_ctrl_c()? })
    }

    pub fn say(&self, text: impl Display) -> io::Result<()> {
        writeln!(anstream::stdout(), "{text}")
    }

    pub fn is_interactive(&self) -> bool {
        io::stdin().is_terminal()
    }

    /// `None` at the end of input, and after Ctrl-C.
    pub fn ask(&self, prompt: impl Display) -> io::Result<Option<String>> {
        write!(io::stdout(), "{prompt} ")?;
        io::stdout().flush()?;
        let answer = loop {
            match self.lines.recv_timeout(POLL_INTERVAL) {
                _ if self.control.is_stopped() => break None,
                Err(RecvTimeoutError::Timeout) => {}
                received => break received.ok(),
            }
        };
        // A terminal has ended the line by itself.
        if answer.is_none() || !self.is_interactive() {
            self.say("")?;
        }
        Ok(answer)
    }

    /// Marks the pit that was last sown from, and those that it captured.
    pub fn draw(&self, game: &Game) -> io::Result<()> {
        let last = game
            .moves()
            .last()
            .map(|&chosen| (chosen, game.positions()[game.moves().len() - 1].captures(chosen)));
        let style = |pit: Move| {
            let own = if pit.side() == Side::South { SOUTH } else { NORTH };
            match last {
                Some((_, captures)) if captures[pit.place()] > 0 => CAPTURED,
                Some((chosen, _)) if chosen == pit => own.invert(),
                _ => own,
            }
        };
        let paint = |pit, cell| format!("{0}{cell}{0:#}", style(pit));
        self.say(format_args!("\n{}\n", Diagram(game.position()).painted(paint)))
    }
}

/// The pit of `side`'s row that a player means by a letter in either case, or by 1 to 6.
pub(super) fn typed_move(text: &str, side: Side) -> Option<Move> {
    let pit = match text.parse::<usize>() {
        Ok(number) => Pit::new(number.checked_sub(1)?)?,
        Err(_) => Move::from_letter(text.parse().ok()?)?.pit(),
    };
    Some(Move::new(side, pit))
}
