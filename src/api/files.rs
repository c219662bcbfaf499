//! The games of a file, for the user to choose from.

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::tree::{Refusal, Tree};
use crate::notation::{Numbering, ReadError, ReadGame, ReadOptions, joined, read_games};

const GAMES_A_PAGE: usize = 200;

/// A page of the games after the first `skip`, and whether there are more.
pub(super) fn list(file: &[u8], options: ReadOptions, skip: usize) -> Result<Json, Refusal> {
    let mut games = (1..).zip(read_games(file, options)).skip(skip);
    let page: Vec<_> = games.by_ref().take(GAMES_A_PAGE).collect();
    if let [(1, Err(error))] = &page[..]
        && error.numberings().is_empty()
    {
        return Err(error.clone().into());
    }
    let listed: Vec<_> = page.into_iter().map(listed).collect();
    Ok(json!({ "games": listed, "more": games.next().is_some() }))
}

fn listed((_, game): (usize, Result<ReadGame, ReadError>)) -> Json {
    let record = match game {
        Ok(game) => game.record,
        Err(error) => {
            // The ways to read the game's numbers, if it takes a choice among them.
            let named = |it: &Numbering| json!({ "name": it.to_string(), "words": it.in_words() });
            let numberings: Vec<_> = error.numberings().iter().map(named).collect();
            let error = error.to_string();
            return json!({ "tags": [], "moves": "", "error": error, "numberings": numberings });
        }
    };
    json!({
        "tags": record.tags().iter().collect::<Vec<_>>(),
        "moves": joined(record.game().moves()),
        "numberings": [],
    })
}

/// Those games of a page that can be read.
pub(super) fn import(file: &[u8], options: ReadOptions, skip: usize) -> Vec<Tree> {
    let games = read_games(file, options).skip(skip).take(GAMES_A_PAGE).flatten();
    let trees = games.map(|game| Tree::of(&game.record));
    trees.filter(|tree| Tree::check_size(tree.moves()).is_ok()).collect()
}

/// One game, and the reader's notes on it.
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
