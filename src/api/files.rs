//! The games of a file, for the user to choose from.

use serde_json::{Value as Json, json};

use super::tree::{Refusal, Tree};
use crate::{
    game::Side,
    notation::{Numbering, ReadError, ReadGame, ReadOptions, read_games},
};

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

fn listed((number, game): (usize, Result<ReadGame, ReadError>)) -> Json {
    let record = match game {
        Ok(game) => game.record,
        Err(error) => {
            // The ways to read the game's numbers, if it takes a choice among them.
            let named = |it: &Numbering| json!({ "name": it.to_string(), "words": it.in_words() });
            let numberings: Vec<_> = error.numberings().iter().map(named).collect();
            let (title, error) = (format!("Game {number}"), error.to_string());
            return json!({ "title": title, "details": "", "error": error, "numberings": numberings });
        }
    };
    let tag = |name: &str| record.tags().known(name).map(str::to_owned);
    let [south, north] =
        [Side::South, Side::North].map(|side| tag(&side.to_string()).unwrap_or(side.to_string()));
    let plies = record.game().moves().len();
    let length = format!("{plies} {}", if plies == 1 { "move" } else { "moves" });
    let details = ["Event", "Date", "Result"].into_iter().filter_map(tag).chain([length]);
    json!({
        "title": format!("{number}. {south} v {north}"),
        "details": details.collect::<Vec<_>>().join(" · "),
        "numberings": [],
    })
}

/// One game, and the reader's notes on it.
pub(super) fn read(file: &[u8], options: ReadOptions, index: usize) -> Result<Json, Refusal> {
    let game = read_games(file, options).nth(index).ok_or("the file has no such game")??;
    let tree = Tree::of(&game.record);
    Tree::check_size(tree.moves())?;
    let notes: Vec<_> = game.notes.iter().map(ToString::to_string).collect();
    Ok(json!({ "tree": tree, "notes": notes }))
}
