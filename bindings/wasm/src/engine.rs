//! The engine as a JavaScript class.

use std::time::Duration;

use bonduc::{Control, Game, Limits};
use wasm_bindgen::prelude::*;

/// An engine, with its options and what it remembers between searches.
#[wasm_bindgen]
pub struct Engine(bonduc::Engine);

/// The best line that a search found.
#[wasm_bindgen(getter_with_clone)]
pub struct SearchResult {
    /// Its moves, a letter each.
    #[wasm_bindgen(readonly)]
    pub pv: String,
    /// The plies searched.
    #[wasm_bindgen(readonly)]
    pub depth: u32,
    /// The positions visited.
    #[wasm_bindgen(readonly)]
    pub nodes: f64,
}

#[wasm_bindgen]
impl Engine {
    /// An engine with default options.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self, JsError> {
        Ok(Self(bonduc::Engine::new()?))
    }

    /// Sets one of the protocol's options.
    #[wasm_bindgen(js_name = setOption)]
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), JsError> {
        Ok(self.0.set_option(name, value)?)
    }

    /// Searches an Abapa position for so many milliseconds, or until it reaches `depth`. It gives
    /// `undefined` if the game is over.
    pub fn search(
        &mut self,
        position: &str,
        milliseconds: u32,
        depth: Option<u32>,
    ) -> Result<Option<SearchResult>, JsError> {
        let mut limits = Limits::move_time(Duration::from_millis(milliseconds.into()));
        limits.depth = depth;
        let analysis =
            self.0.search(&Game::new(position.parse()?), &limits, &Control::new(), |_| {});
        Ok(analysis.lines.first().map(|best| SearchResult {
            pv: best.line.iter().map(ToString::to_string).collect(),
            depth: best.depth,
            nodes: best.nodes as f64,
        }))
    }
}
