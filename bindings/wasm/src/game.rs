//! Games, which JavaScript holds as plain data so that nothing has to be freed.

use bonduc::{Game, Move, Position, ReadOptions, Record, Side};
use serde_json::{Value as Json, json};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// All that a game is made from.
    pub type GameData;
    #[wasm_bindgen(method, getter)]
    fn rules(this: &GameData) -> String;
    #[wasm_bindgen(method, getter)]
    fn start(this: &GameData) -> String;
    /// A letter each.
    #[wasm_bindgen(method, getter)]
    fn moves(this: &GameData) -> String;
    /// Names and values in turn.
    #[wasm_bindgen(method, getter)]
    fn tags(this: &GameData) -> Vec<String>;
}

impl GameData {
    pub fn game(&self) -> Result<Game, JsError> {
        let start = self.start().parse::<Position>()?.with_rules(self.rules().parse()?);
        let mut game = Game::new(start);
        for chosen in self.moves().chars().filter_map(Move::from_letter) {
            game.play_on(chosen)?;
        }
        Ok(game)
    }

    pub fn record(&self) -> Result<Record, JsError> {
        let mut record = Record::new(self.game()?);
        for [name, value] in self.tags().as_chunks().0 {
            record.tags_mut().set(name, value);
        }
        Ok(record)
    }
}

/// The state after a position, moves or both, in any notation.
#[wasm_bindgen(js_name = readGame)]
pub fn read_game(text: &str, rules: &str, numbering: Option<String>) -> Result<String, JsError> {
    Ok(state(&Game::read(text, read_options(rules, numbering)?)?).to_string())
}

/// The state, the tags and the reader's notes of each game of a file.
#[wasm_bindgen(js_name = readGames)]
pub fn read_games(file: &[u8], rules: &str, numbering: Option<String>) -> Result<String, JsError> {
    let mut games = Vec::new();
    for read in bonduc::read_games(file, read_options(rules, numbering)?) {
        let read = read?;
        let tags = Json::from_iter(read.record.tags().iter().map(|(name, value)| [name, value]));
        let notes = Json::from_iter(read.notes.iter().map(ToString::to_string));
        games.push(Json::from([state(read.record.game()), tags, notes]));
    }
    Ok(Json::from(games).to_string())
}

/// The state of a game, after the move with this letter if there is one.
#[wasm_bindgen]
pub fn play(game: &GameData, letter: Option<String>) -> Result<String, JsError> {
    let mut game = game.game()?;
    if let Some(letter) = letter {
        let refusal = |why: String| JsError::new(&format!("illegal move {letter:?}{why}"));
        let chosen = letter.parse().ok().and_then(Move::from_letter);
        let chosen = chosen.ok_or_else(|| refusal(": expected A to F or a to f".into()))?;
        game.play(chosen).map_err(|why| refusal(format!(" in {}: {why}", game.position())))?;
    }
    Ok(state(&game).to_string())
}

/// The text of a game file.
#[wasm_bindgen(js_name = toOgn)]
pub fn to_ogn(game: &GameData) -> Result<String, JsError> {
    Ok(game.record()?.to_ogn())
}

fn read_options(rules: &str, numbering: Option<String>) -> Result<ReadOptions, JsError> {
    let numbering = numbering.map(|name| name.parse()).transpose()?;
    Ok(ReadOptions::default().with_rules(rules.parse()?).with_numbering(numbering))
}

fn state(game: &Game) -> Json {
    let (position, name) = (game.position(), |side: Side| side.to_string().to_ascii_lowercase());
    let outcome = game.outcome().map(|outcome| {
        json!({
            "winner": outcome.winner().map(name),
            "ending": outcome.ending().to_string(),
            "south": f64::from(outcome.total(Side::South)),
            "north": f64::from(outcome.total(Side::North)),
        })
    });
    json!({
        "rules": position.rules().to_string(),
        "start": game.start().to_string(),
        "moves": String::from_iter(game.moves().iter().map(|chosen| chosen.letter())),
        "position": position.to_string(),
        "pits": position.pits()[..],
        "stores": [position.store(Side::South), position.store(Side::North)],
        "turn": name(position.mover()),
        "legalMoves": String::from_iter(game.legal_moves().map(Move::letter)),
        "outcome": outcome,
    })
}
