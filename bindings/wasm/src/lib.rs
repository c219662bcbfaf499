//! Bonduc for JavaScript. This crate only converts types: the game lives in `bonduc`.

use std::time::Duration;

use bonduc::{Book, Control, Game, Limits, Network, Rules};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_progress(share: f64);
}

/// An engine, with its options and what it remembers between searches.
///
/// To keep the module small, it starts with no book and with the tables of up to eight seeds.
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
        Ok(Self(bonduc::Engine::light()?))
    }

    /// Takes the bytes of a book file. It is used once the option `OwnBook` is set.
    #[wasm_bindgen(js_name = setBook)]
    pub fn set_book(&mut self, bytes: Vec<u8>) -> Result<(), JsError> {
        self.0.set_book(Book::from_bytes(bytes)?);
        Ok(())
    }

    /// Takes the bytes of Abapa's next table.
    #[wasm_bindgen(js_name = addTable)]
    pub fn add_table(&mut self, bytes: Vec<u8>) -> Result<(), JsError> {
        let mut tables = self.0.tables(Rules::Abapa);
        tables.add_layer(bytes)?;
        self.0.set_tables(tables);
        Ok(())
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

    /// Answers a request of the board, in its worker. Meanwhile it posts the share of the work that
    /// is done, as a bare number.
    pub fn answer(&mut self, request: &[u8]) -> String {
        bonduc::answer_board(&mut self.0, request, &Control::new().on_progress(post_progress))
    }
}

/// The nodes that `bonduc bench --depth DEPTH` searches in each of its positions, if `engine` has
/// been given all the tables that are built into that program.
#[wasm_bindgen]
pub fn bench(engine: &mut Engine, depth: u32) -> Vec<f64> {
    bonduc::bench(&mut engine.0, depth).map(|(_, best)| best.nodes as f64).collect()
}

/// Names the network's kernels in this build, and throws if one differs from plain arithmetic.
#[wasm_bindgen(js_name = checkKernels)]
pub fn check_kernels() -> Result<Vec<String>, JsError> {
    let names = Network::check_kernels().map_err(|difference| JsError::new(&difference))?;
    Ok(names.into_iter().map(String::from).collect())
}
