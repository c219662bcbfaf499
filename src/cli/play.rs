//! `bonduc play`: a game or a match against the engine, in the terminal.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, ensure};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{
    console::{Console, typed_move},
    flags::{NumberingFlag, TableFlags},
    games::Input,
};
use crate::{
    engine::{SkillLevel, any_seed},
    game::{Game, Move, Outcome, Position, Rules, Side},
    notation::{ReadOptions, Record, bare, joined, quoted, read_games, spaced},
    play::{Opponent, Series, Sitting},
    system::{FileId, Kind, Outputs},
};

/// Play a game, or a match, against the engine in the terminal
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Your side; South starts [default: south, or by lot in a match]
    #[arg(long, ignore_case = true)]
    side: Option<Seat>,
    /// From 0, little better than random, to 10, full strength
    #[arg(long, value_name = "N", default_value_t = 4)]
    #[arg(value_parser = clap::value_parser!(u8).range(..=i64::from(SkillLevel::FULL.0)))]
    level: u8,
    /// The most that the engine thinks, in milliseconds
    #[arg(long, value_name = "MS", default_value_t = 500)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    movetime: u32,
    /// Play a match: with 5, the first to three wins. Draws don't count, and the start alternates
    #[arg(long, value_name = "N", value_parser = parse_best_of)]
    best_of: Option<u32>,
    /// Go on with a saved game
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Which game of that file, counted from 1
    #[arg(long, value_name = "N", requires = "load")]
    number: Option<usize>,
    #[command(flatten)]
    numbering: NumberingFlag,
    /// Fixes the lots and the engine's choices [default: different each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    tables: TableFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Seat {
    #[value(alias = "s")]
    South,
    #[value(alias = "n")]
    North,
    Random,
}

fn parse_best_of(text: &str) -> Result<u32, &'static str> {
    text.parse().ok().filter(|games| games % 2 == 1).ok_or("expected an odd number, such as 5")
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let mut random = ChaCha8Rng::seed_from_u64(arguments.seed.unwrap_or_else(any_seed));
    let by_lot = if random.random() { Side::South } else { Side::North };
    let side = match (arguments.side, arguments.best_of) {
        (Some(Seat::South), _) | (None, None) => Side::South,
        (Some(Seat::North), _) => Side::North,
        (Some(Seat::Random), _) | (None, Some(_)) => by_lot,
    };
    let rules = arguments.tables.rules.rules;
    let options = arguments.numbering.options(rules);
    let read = |path| load(path, arguments.number, options);
    let mut loaded = arguments.load.as_deref().map(read).transpose()?;
    let time = Duration::from_millis(arguments.movetime.into());
    let seed = random.random_range(1..=u64::MAX);
    let engine = arguments.tables.engine(&arguments.tables.open().0)?;
    let opponent = &mut Opponent::new(engine, SkillLevel(arguments.level), time, seed)?;
    let console = &Console::new()?;
    let mut play = |side: Side| {
        let own_files = arguments.load.iter().filter(|_| loaded.is_some()).cloned().collect();
        let record =
            loaded.take().unwrap_or_else(|| Record::new(Game::new(Position::start(rules))));
        Dialogue {
            sitting: Sitting::new(record, Some(!side)),
            opponent,
            console,
            options,
            own_files,
        }
        .play()
    };

    let Some(best_of) = arguments.best_of else { return Ok(play(side).map(drop)?) };
    let mut series = Series { best_of, first_side: side, winners: Vec::new() };
    for number in 1.. {
        console.say(format_args!("\nGame {number}"))?;
        let End::Finished(winner) = play(series.side())? else { break };
        series.add(winner);
        let [won, lost] = series.wins();
        console.say(format_args!("Match: you {won}, Bonduc {lost}."))?;
        if let Some(champion) = series.champion() {
            let winner = if champion == 0 { "You win" } else { "Bonduc wins" };
            console.say(format_args!("{winner} the match."))?;
            break;
        }
    }
    Ok(())
}

const RULES: &str = "\
South owns pits A to F and North a to f. There are 48 seeds; whoever captures 25 wins.

Sowing    Lift all the seeds from one of your pits and drop one in each following pit,
          anticlockwise: A to F, then a to f. With twelve or more, skip the pit they came from.
Capturing If the last seed makes 2 or 3 in a pit of your opponent's, you capture those, and the
          pits before it in that row for as long as they hold 2 or 3.
Feeding   If your opponent has no seeds, you must play a move that gives them some.
The end   The game also ends when a player can't move, when a position comes back, or when both
          agree to stop. Each then keeps the seeds in their own row. 24 each is a draw.
";
const ABAPA: &str =
    "Abapa     A move that would capture all your opponent's seeds captures nothing.";
const AWARI: &str = "\
Awari     Leave your opponent without seeds only if every move does; such a move does capture.
          When a position comes back, the seeds on the board are split evenly.";

enum End {
    /// With the winner, if any.
    Finished(Option<Side>),
    Left,
}

/// One game: what is typed becomes calls, and the answers become text.
struct Dialogue<'a> {
    sitting: Sitting,
    opponent: &'a mut Opponent,
    console: &'a Console,
    /// For the files that are loaded.
    options: ReadOptions,
    /// The files that this game came from or was saved to. Saving replaces them without asking.
    own_files: Vec<PathBuf>,
}

impl Dialogue<'_> {
    fn play(mut self) -> io::Result<End> {
        let (side, level) = (self.sitting.side(), self.opponent.level.0);
        self.console
            .say(format_args!("You are {side}, against level {level}. Type help for commands."))?;
        let mut is_drawn = false;
        let end = loop {
            let game = self.sitting.game();
            if let Some(outcome) = game.outcome() {
                self.console.draw(game)?;
                break self.announce(outcome, outcome.ending().cause())?;
            }
            let before = game.clone();
            if self.sitting.is_engines_turn() {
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
                self.sitting.resign(self.sitting.side());
                console.say("You resign. Bonduc wins.")?;
                return Ok(Some(End::Finished(Some(!self.sitting.side()))));
            }
            Request::Level(level) => {
                self.opponent.level = level;
                console.say(format_args!("Bonduc now plays at level {}.", level.0))?;
            }
            Request::Save(path) => drop(self.save(&path)?),
            Request::Load(path) => match load(&path, None, self.options) {
                Ok(record) => {
                    self.show_moves()?;
                    self.sitting = Sitting::new(record, Some(!self.sitting.side()));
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
        if !self.opponent.agrees_to_stop(self.sitting.game(), &console.control) {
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
        if holds_game(path)? && !is_own {
            let question = format!("{} holds another game. Replace it? (y/n)", path.display());
            let answer = self.console.ask(question)?;
            ensure!(answer.is_some_and(|it| is_yes(&it)), "the other game stays");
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

const HELP: &str = "\
A to F, or 1 to 6  sow that pit of your row, in either case
hint               ask for the best move
undo [N]           take back your last move, or your last N
stop               offer to stop, each keeping their row
resign             give up the game
level N            set the engine's level, from 0 to 10
save FILE          write the game as OGN
load FILE          go on with a saved game
board              draw the board again
rules              explain the game
quit               leave";

/// What a player can type.
enum Request {
    Play(Move),
    Hint,
    /// So many of the player's turns.
    Undo(usize),
    Stop,
    Resign,
    Level(SkillLevel),
    Save(PathBuf),
    Load(PathBuf),
    Board,
    Rules,
    Help,
    Quit,
}

impl Request {
    /// The error is what to tell the player, who sits at `side`.
    fn parse(line: &str, side: Side) -> Result<Self, String> {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let path = || match rest.trim().trim_matches('"') {
            "" => Err(format!("Name a file, as in: {word} game.ogn")),
            path => Ok(match path.strip_prefix("~/").zip(std::env::home_dir()) {
                Some((below, home)) => home.join(below),
                None => PathBuf::from(path),
            }),
        };
        Ok(match word.to_lowercase().as_str() {
            "hint" => Self::Hint,
            "undo" | "back" | "takeback" => {
                let turns = if rest.trim().is_empty() { Some(1) } else { rest.trim().parse().ok() };
                Self::Undo(
                    turns.filter(|&turns| turns > 0).ok_or("Say how many moves, as in: undo 2")?,
                )
            }
            "stop" | "agree" | "finish" => Self::Stop,
            "resign" => Self::Resign,
            "level" => {
                let level = rest.trim().parse().ok().filter(|&level| level <= SkillLevel::FULL.0);
                Self::Level(SkillLevel(level.ok_or("The levels are 0 to 10, as in: level 4")?))
            }
            "save" => Self::Save(path()?),
            "load" => Self::Load(path()?),
            "board" | "" => Self::Board,
            "rules" => Self::Rules,
            "help" | "?" => Self::Help,
            "quit" | "exit" | "q" => Self::Quit,
            _ => {
                let unknown = || format!("{} is no pit and no command; try help.", quoted(line));
                Self::Play(typed_move(line, side).ok_or_else(unknown)?)
            }
        })
    }
}

/// The game with this number in a file, or else the only one that can be read.
fn load(path: &Path, number: Option<usize>, options: ReadOptions) -> anyhow::Result<Record> {
    ensure!(path.is_file(), "{}: there is no such file", path.display());
    Input::new(path, options).one_game(number)
}

/// Whether saving to `path` would replace a game. Anything else that is there is never replaced.
fn holds_game(path: &Path) -> anyhow::Result<bool> {
    if !path.is_file() || path.metadata()?.len() == 0 {
        return Ok(false);
    }
    let file = File::open(path).with_context(|| path.display().to_string())?;
    let games: Vec<_> = read_games(&file, ReadOptions::default()).take(2).collect();
    ensure!(matches!(games[..], [Ok(_)]), "{} holds something else", path.display());
    Ok(true)
}
