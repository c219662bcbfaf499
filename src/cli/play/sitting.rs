//! One game between a person and the engine.

use std::{fs::File, io, path::Path};

use anyhow::ensure;

use super::{
    Console, Opponent,
    request::{HELP, Request},
};
use crate::{
    analysis::no_capture_can_happen,
    cli::games,
    game::{Move, Outcome, Rules, Side},
    notation::{ReadOptions, Record, bare, joined, read_games, spaced},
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

pub(super) struct Sitting<'a> {
    record: Record,
    /// The person's.
    side: Side,
    opponent: &'a mut Opponent,
    console: &'a Console,
    was_finish_offered: bool,
}

/// The one game in a file.
pub(super) fn load(path: &Path, rules: Rules) -> anyhow::Result<Record> {
    ensure!(path.is_file(), "{}: there is no such file", path.display());
    let mut records = games::load(path, rules)?;
    ensure!(
        records.len() == 1,
        "{} holds {} games; convert splits them",
        path.display(),
        records.len()
    );
    let mut record = records.remove(0);
    // The game is open again, so it has no result but that of its moves.
    ["Result", "Winner", "Termination"].into_iter().for_each(|name| drop(record.tags.take(name)));
    Ok(record)
}

impl<'a> Sitting<'a> {
    pub fn new(
        record: Record,
        side: Side,
        opponent: &'a mut Opponent,
        console: &'a Console,
    ) -> Self {
        Self { record, side, opponent, console, was_finish_offered: false }
    }

    pub fn play(mut self) -> io::Result<End> {
        let (side, level) = (self.side, self.opponent.level.0);
        self.console
            .say(format_args!("You are {side}, against level {level}. Type help for commands."))?;
        let mut is_drawn = false;
        let end = loop {
            let game = self.record.game();
            if let Some(outcome) = game.outcome() {
                self.console.draw(game)?;
                break self.finish(outcome, outcome.ending().name())?;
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
            is_drawn = *self.record.game() == before;
        };
        self.leave(end)
    }

    fn take_turn(&mut self) -> io::Result<Option<End>> {
        let game = self.record.game();
        let is_dry = !self.was_finish_offered && no_capture_can_happen(game.position());
        self.was_finish_offered |= is_dry;
        let prompt = if is_dry {
            "No capture can happen any more. Finish, each keeping their row? (y/n)".to_owned()
        } else {
            format!("Your move ({}):", spaced(&game.legal_moves().collect::<Vec<_>>()))
        };
        let Some(line) = self.console.ask(prompt)? else { return Ok(Some(End::Left)) };
        // Any other answer to the offer declines it, and is taken as a move or a command.
        if is_dry && is_yes(&line) {
            return self.finish(self.if_stopped(), "agreement").map(Some);
        }
        if is_dry && matches!(line.to_lowercase().as_str(), "n" | "no") {
            return Ok(None);
        }
        match Request::parse(&line, self.side) {
            Ok(request) => self.obey(request),
            Err(complaint) => self.console.say(complaint).map(|()| None),
        }
    }

    fn obey(&mut self, request: Request) -> io::Result<Option<End>> {
        let (console, game) = (self.console, self.record.game());
        match request {
            Request::Play(chosen) => self.make(chosen)?,
            Request::Hint => self.hint()?,
            Request::Undo => self.undo()?,
            Request::Stop => return self.offer_to_stop(),
            Request::Resign => {
                self.record.tags.set("Winner", !self.side);
                self.record.tags.set("Termination", format!("{} lost by resignation", self.side));
                console.say("You resign. Bonduc wins.")?;
                return Ok(Some(End::Finished(Some(!self.side))));
            }
            Request::Level(level) => {
                self.opponent.level = level;
                console.say(format_args!("Bonduc now plays at level {}.", level.0))?;
            }
            Request::Save(path) => drop(self.save(&path)?),
            Request::Load(path) => match load(&path, game.start().rules()) {
                Ok(record) => {
                    self.show_moves()?;
                    (self.record, self.was_finish_offered) = (record, false);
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
        let (console, outcome) = (self.console, self.if_stopped());
        if !self.opponent.agrees_to(outcome, self.record.game(), &console.control) {
            console.say(format_args!("Bonduc plays on: it expects more than {outcome}."))?;
            return Ok(None);
        }
        if outcome.winner() == Some(!self.side) {
            let (own, other) = (outcome.total(self.side), outcome.total(!self.side));
            let warning = format!("You would lose, {own} to {other}. Stop all the same? (y/n)");
            let Some(answer) = console.ask(warning)? else { return Ok(Some(End::Left)) };
            if !is_yes(&answer) {
                return Ok(None);
            }
        }
        console.say("Bonduc agrees.")?;
        self.finish(outcome, "agreement").map(Some)
    }

    fn make(&mut self, chosen: Move) -> io::Result<()> {
        if let Err(reason) = self.record.push(chosen) {
            return self.console.say(format_args!("You can't play {chosen}: {reason}."));
        }
        let game = self.record.game();
        let (player, s) = if chosen.side() == self.side { ("You", "") } else { ("Bonduc", "s") };
        self.console.say(match game.captured_at(game.moves().len() - 1) {
            0 => format!("{player} play{s} {chosen}."),
            seeds => format!("{player} play{s} {chosen} and capture{s} {seeds}."),
        })
    }

    fn hint(&mut self) -> io::Result<()> {
        let Some(best) = self.opponent.advise(self.record.game(), &self.console.control) else {
            return Ok(());
        };
        let (value, line) = (best.value(), joined(&best.line));
        let outlook = match value.result() {
            Some(result) => format!("a proven {result}"),
            None => format!("an expected score of {:.0}%", 100.0 * value.score()),
        };
        let (chosen, seeds) = (best.line[0], value.lead());
        self.console
            .say(format_args!("Hint: {chosen}, for {seeds:+.1} seeds and {outlook} ({line:.12})."))
    }

    fn undo(&mut self) -> io::Result<()> {
        let game = self.record.game();
        let Some(ply) = game.moves().iter().rposition(|chosen| chosen.side() == self.side) else {
            return self.console.say("You have no move to take back.");
        };
        self.console.say(format_args!("{} is taken back.", joined(&game.moves()[ply..])))?;
        self.record.truncate(ply);
        self.was_finish_offered = false;
        Ok(())
    }

    /// Returns whether it worked.
    fn save(&self, path: &Path) -> io::Result<bool> {
        let is_game = |file: File| {
            let games: Vec<_> = read_games(&file, ReadOptions::default()).take(2).collect();
            matches!(games[..], [Ok(_)]) || file.metadata().is_ok_and(|found| found.len() == 0)
        };
        if path.is_file() && !File::open(path).is_ok_and(is_game) {
            let path = path.display();
            return self
                .console
                .say(format_args!("Not saved: {path} holds something else."))
                .map(|()| false);
        }
        let mut record = self.record.clone();
        let engine = format!("Bonduc, level {}", self.opponent.level.0);
        for (side, name) in [(self.side, "Player"), (!self.side, &engine)] {
            if matches!(record.tags.get(&side.to_string()), None | Some("?")) {
                record.tags.set(&side.to_string(), name);
            }
        }
        match games::save(path, &record.to_ogn()) {
            Ok(()) => self.console.say(format_args!("Saved to {}.", path.display())).map(|()| true),
            Err(error) => self.console.say(format_args!("Not saved: {error}")).map(|()| false),
        }
    }

    fn if_stopped(&self) -> Outcome {
        Outcome::agreed(self.record.game().position().board())
    }

    fn finish(&mut self, outcome: Outcome, cause: &str) -> io::Result<End> {
        self.record.tags.set("Result", outcome);
        self.record.tags.set("Termination", format!("Ended by {cause}"));
        let verdict = match outcome.winner() {
            Some(winner) if winner == self.side => "You win",
            Some(_) => "Bonduc wins",
            None => "It is a draw",
        };
        let (own, other) = (outcome.total(self.side), outcome.total(!self.side));
        self.console
            .say(format_args!("The game ends by {cause}: you {own}, Bonduc {other}. {verdict}."))?;
        Ok(End::Finished(outcome.winner()))
    }

    /// So that no game is lost.
    fn show_moves(&self) -> io::Result<()> {
        match self.record.game().moves() {
            [] => Ok(()),
            _ => self.console.say(format_args!("Moves: {}", bare(self.record.game()))),
        }
    }

    /// Offers to save a finished game.
    fn leave(self, end: End) -> io::Result<End> {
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
