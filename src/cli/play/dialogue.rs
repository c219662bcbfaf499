//! One game in the terminal: what is typed becomes calls, and the answers become text.

use std::{
    io,
    path::{Path, PathBuf},
};

use super::{
    files,
    request::{HELP, Request},
};
use crate::{
    cli::{console::Console, progress::note},
    game::{Move, Outcome, Rules, Side},
    notation::{ReadOptions, bare, joined, spaced},
    play::{Opponent, Sitting},
    system::{FileId, Kind, Outputs},
};

const RULES: &str = include_str!("rules.txt");
const ABAPA: &str =
    "Abapa     A move that would capture all your opponent's seeds captures nothing.";
const AWARI: &str = "\
Awari     Leave your opponent without seeds only if every move does; such a move does capture.
          When a position comes back, the seeds on the board are split evenly.";

pub(super) enum End {
    /// With the winner, if any.
    Finished(Option<Side>),
    Left,
}

pub(super) struct Dialogue<'a> {
    pub sitting: Sitting,
    pub opponent: &'a mut Opponent,
    pub console: &'a Console,
    /// For the files that are loaded.
    pub options: ReadOptions,
    /// The files that this game came from or was saved to. Saving replaces them without asking.
    pub own_files: Vec<PathBuf>,
}

impl Dialogue<'_> {
    pub fn play(mut self) -> io::Result<End> {
        let (side, level) = (self.sitting.side(), self.opponent.level.0);
        self.console
            .say(format_args!("You are {side}, against level {level}. Type help for commands."))?;
        let mut is_drawn = false;
        let end = loop {
            self.opponent.bad_tables.drain(..).for_each(|bad| note(format_args!("error: {bad}")));
            let game = self.sitting.game();
            if let Some(outcome) = game.outcome() {
                self.console.draw(game)?;
                break self.announce(outcome, outcome.ending().cause())?;
            }
            let before = game.clone();
            if game.position().mover() != side {
                let Some(chosen) = self.opponent.choose(game, &self.console.control) else {
                    break End::Left;
                };
                self.make(chosen)?;
            } else {
                if !is_drawn {
                    self.console.draw(game)?;
                }
                if let Some(end) = self.take_turn()? {
                    break end;
                }
            }
            is_drawn = *self.sitting.game() == before;
        };
        self.leave(end)
    }

    fn take_turn(&mut self) -> io::Result<Option<End>> {
        let is_dry = self.sitting.is_time_to_finish();
        let game = self.sitting.game();
        let prompt = if is_dry {
            "No capture can happen any more. Finish, each keeping their row? (y/n)".to_owned()
        } else {
            format!("Your move ({}):", spaced(&game.legal_moves().collect::<Vec<_>>()))
        };
        let Some(line) = self.console.ask(prompt)? else { return Ok(Some(End::Left)) };
        // Any other answer to the offer declines it, and is taken as a move or a command.
        if is_dry && is_yes(&line) {
            return self.stop();
        }
        if is_dry && matches!(line.to_lowercase().as_str(), "n" | "no") {
            return Ok(None);
        }
        match Request::parse(&line, self.sitting.side()) {
            Ok(request) => self.obey(request),
            Err(complaint) => self.console.say(complaint).map(|()| None),
        }
    }

    fn obey(&mut self, request: Request) -> io::Result<Option<End>> {
        let (console, game) = (self.console, self.sitting.game());
        match request {
            Request::Play(chosen) => self.make(chosen)?,
            Request::Hint => self.hint()?,
            Request::Undo(turns) => self.undo(turns)?,
            Request::Stop => return self.offer_to_stop(),
            Request::Resign => {
                self.sitting.resign();
                console.say("You resign. Bonduc wins.")?;
                return Ok(Some(End::Finished(Some(!self.sitting.side()))));
            }
            Request::Level(level) => {
                self.opponent.level = level;
                console.say(format_args!("Bonduc now plays at level {}.", level.0))?;
            }
            Request::Save(path) => drop(self.save(&path)?),
            Request::Load(path) => match files::load(&path, None, self.options) {
                Ok(record) => {
                    self.show_moves()?;
                    self.sitting = Sitting::new(record, self.sitting.side());
                    self.own_files = vec![path];
                }
                Err(error) => console.say(format_args!("Not loaded: {error:#}"))?,
            },
            Request::Board => console.draw(game)?,
            Request::Rules => {
                let variant = if game.start().rules() == Rules::Abapa { ABAPA } else { AWARI };
                console.say(format_args!("{RULES}{variant}"))?;
            }
            Request::Help => console.say(HELP)?,
            Request::Quit => return Ok(Some(End::Left)),
        }
        Ok(None)
    }

    fn offer_to_stop(&mut self) -> io::Result<Option<End>> {
        let (console, outcome) = (self.console, self.sitting.if_stopped());
        if !self.opponent.agrees_to(outcome, self.sitting.game(), &console.control) {
            console.say(format_args!("Bonduc plays on: it expects more than {outcome}."))?;
            return Ok(None);
        }
        if outcome.winner() == Some(!self.sitting.side()) {
            let (own, other) =
                (outcome.total(self.sitting.side()), outcome.total(!self.sitting.side()));
            let warning = format!("You would lose, {own} to {other}. Stop all the same? (y/n)");
            let Some(answer) = console.ask(warning)? else { return Ok(Some(End::Left)) };
            if !is_yes(&answer) {
                return Ok(None);
            }
        }
        console.say("Bonduc agrees.")?;
        self.stop()
    }

    fn make(&mut self, chosen: Move) -> io::Result<()> {
        let is_own = chosen.side() == self.sitting.side();
        let (player, s) = if is_own { ("You", "") } else { ("Bonduc", "s") };
        self.console.say(match self.sitting.play(chosen) {
            Ok(0) => format!("{player} play{s} {chosen}."),
            Ok(seeds) => format!("{player} play{s} {chosen} and capture{s} {seeds}."),
            Err(reason) => format!("You can't play {chosen}: {reason}."),
        })
    }

    fn hint(&mut self) -> io::Result<()> {
        let Some(best) = self.opponent.advise(self.sitting.game(), &self.console.control) else {
            return Ok(());
        };
        let (value, line) = (best.value(), joined(best.pv()));
        let outlook = match value.result() {
            Some(result) => format!("a proven {result}"),
            None => format!("an expected score of {:.0}%", 100.0 * value.score()),
        };
        let (chosen, seeds) = (best.first(), value.lead());
        self.console
            .say(format_args!("Hint: {chosen}, for {seeds:+.1} seeds and {outlook} ({line:.12})."))
    }

    fn undo(&mut self, turns: usize) -> io::Result<()> {
        match &self.sitting.take_back(turns)[..] {
            [] => self.console.say("You have no move to take back."),
            moves => self.console.say(format_args!("{} is taken back.", joined(moves))),
        }
    }

    /// Returns whether it worked.
    fn save(&mut self, path: &Path) -> io::Result<bool> {
        let saved = self.write(path);
        match &saved {
            Ok(()) => self.console.say(format_args!("Saved to {}.", path.display()))?,
            Err(error) => self.console.say(format_args!("Not saved: {error:#}"))?,
        }
        Ok(saved.is_ok())
    }

    fn write(&mut self, path: &Path) -> anyhow::Result<()> {
        let file = Outputs::default().claim(path, Kind::games(ReadOptions::default(), |_| true))?;
        let is_own = self.own_files.iter().any(|own| FileId::of(own) == FileId::of(path));
        if files::holds_game(path)? && !is_own {
            let question = format!("{} holds another game. Replace it? (y/n)", path.display());
            let answer = self.console.ask(question)?;
            anyhow::ensure!(answer.is_some_and(|it| is_yes(&it)), "the other game stays");
        }
        file.write_text(&self.sitting.to_record(self.opponent.level).to_ogn())?;
        self.own_files.push(path.to_owned());
        Ok(())
    }

    fn stop(&mut self) -> io::Result<Option<End>> {
        let outcome = self.sitting.agree_to_stop();
        self.announce(outcome, "agreement").map(Some)
    }

    fn announce(&self, outcome: Outcome, cause: &str) -> io::Result<End> {
        let verdict = match outcome.winner() {
            Some(winner) if winner == self.sitting.side() => "You win",
            Some(_) => "Bonduc wins",
            None => "It is a draw",
        };
        let (own, other) =
            (outcome.total(self.sitting.side()), outcome.total(!self.sitting.side()));
        self.console
            .say(format_args!("The game ends by {cause}: you {own}, Bonduc {other}. {verdict}."))?;
        Ok(End::Finished(outcome.winner()))
    }

    /// So that no game is lost.
    fn show_moves(&self) -> io::Result<()> {
        match self.sitting.game().moves() {
            [] => Ok(()),
            _ => self.console.say(format_args!("Moves: {}", bare(self.sitting.game()))),
        }
    }

    /// Offers to save a finished game.
    fn leave(mut self, end: End) -> io::Result<End> {
        self.show_moves()?;
        while matches!(end, End::Finished(_)) && self.console.is_interactive() {
            match self.console.ask("Name a file to save the game to, or press Enter:")? {
                Some(path) if path.is_empty() || self.save(Path::new(&path))? => break,
                Some(_) => {}
                None => return Ok(End::Left),
            }
        }
        Ok(end)
    }
}

fn is_yes(answer: &str) -> bool {
    matches!(answer.to_lowercase().as_str(), "y" | "yes")
}
