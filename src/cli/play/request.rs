//! What a player can type.

use std::path::PathBuf;

use crate::{
    engine::SkillLevel,
    game::{Move, Pit, Side},
    notation::quoted,
};

pub(super) const HELP: &str = "\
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Request {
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
    pub fn parse(line: &str, side: Side) -> Result<Self, String> {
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
                Self::Play(Move::new(side, pit(line).ok_or_else(unknown)?))
            }
        })
    }
}

fn pit(text: &str) -> Option<Pit> {
    match text.parse::<usize>() {
        Ok(number) => Pit::new(number.checked_sub(1)?),
        Err(_) => Some(Move::from_letter(text.parse().ok()?)?.pit()),
    }
}
