//! The games of a file, for the user to choose from.

use serde::Serialize;

use super::tree::{Refusal, Tree};
use crate::{
    game::Side,
    notation::{Numbering, ReadError, ReadGame, ReadOptions, read_games},
};

const GAMES_A_PAGE: usize = 200;

#[derive(Serialize)]
pub(super) struct Listing {
    games: Vec<Listed>,
    more: bool,
}

#[derive(Default, Serialize)]
struct Listed {
    title: String,
    details: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    /// The ways to read the game's numbers, if it takes a choice among them.
    numberings: Vec<NamedNumbering>,
}

#[derive(Serialize)]
struct NamedNumbering {
    name: String,
    words: String,
}

pub(super) fn list(file: &[u8], options: ReadOptions, skip: usize) -> Result<Listing, Refusal> {
    let mut games = (1..).zip(read_games(file, options)).skip(skip);
    let page: Vec<_> = games.by_ref().take(GAMES_A_PAGE).collect();
    if let [(1, Err(error))] = &page[..]
        && error.numberings().is_empty()
    {
        return Err(error.clone().into());
    }
    Ok(Listing { games: page.into_iter().map(listed).collect(), more: games.next().is_some() })
}

fn listed((number, game): (usize, Result<ReadGame, ReadError>)) -> Listed {
    let record = match game {
        Ok(game) => game.record,
        Err(error) => {
            let named = |numbering: &Numbering| NamedNumbering {
                name: numbering.to_string(),
                words: numbering.in_words(),
            };
            return Listed {
                title: format!("Game {number}"),
                error: Some(error.to_string()),
                numberings: error.numberings().iter().map(named).collect(),
                ..Listed::default()
            };
        }
    };
    let tag = |name: &str| record.tags().known(name).map(str::to_owned);
    let [south, north] =
        [Side::South, Side::North].map(|side| tag(&side.to_string()).unwrap_or(side.to_string()));
    let plies = record.game().moves().len();
    let length = format!("{plies} {}", if plies == 1 { "move" } else { "moves" });
    let details = ["Event", "Date", "Result"].into_iter().filter_map(tag).chain([length]);
    Listed {
        title: format!("{number}. {south} v {north}"),
        details: details.collect::<Vec<_>>().join(" · "),
        ..Listed::default()
    }
}

#[derive(Serialize)]
pub(super) struct Opened {
    tree: Tree,
    notes: Vec<String>,
}

pub(super) fn read(file: &[u8], options: ReadOptions, index: usize) -> Result<Opened, Refusal> {
    let game = read_games(file, options).nth(index).ok_or("the file has no such game")??;
    let tree = Tree::of(&game.record);
    Tree::check_size(tree.moves())?;
    Ok(Opened { tree, notes: game.notes.iter().map(ToString::to_string).collect() })
}
