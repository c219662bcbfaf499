//! The engine, as it runs in a worker.

use std::time::Duration;

use bonduc::{Book, Control, IllegalMove, Limits, Network, Rules};
use wasm_bindgen::prelude::*;

use crate::game::GameData;

#[wasm_bindgen]
extern "C" {
    /// What ends a search. The package has checked its ranges.
    pub type Limit;
    #[wasm_bindgen(method, getter)]
    fn milliseconds(this: &Limit) -> Option<u32>;
    #[wasm_bindgen(method, getter)]
    fn depth(this: &Limit) -> Option<u32>;
    #[wasm_bindgen(method, getter)]
    fn nodes(this: &Limit) -> Option<f64>;

    /// Hears from a call before its answer.
    pub type Listener;
    #[wasm_bindgen(method)]
    fn tell(this: &Listener, news: JsValue);
}

impl Limit {
    fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.move_time = self.milliseconds().map(|time| Duration::from_millis(time.into()));
        (limits.depth, limits.nodes) = (self.depth(), self.nodes().map(|nodes| nodes as u64));
        limits
    }
}

impl Listener {
    /// It hears the share of the work that is done.
    fn of_progress(self) -> Control {
        Control::new().on_progress(move |share| self.tell(share.into()))
    }
}

/// To keep the module small, it starts with no book and with the tables of up to eight seeds.
#[wasm_bindgen]
pub struct Engine(bonduc::Engine);

#[wasm_bindgen]
impl Engine {
    /// It uses a book as soon as it has one.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self, JsError> {
        let mut engine = bonduc::Engine::light()?;
        engine.set_option("OwnBook", "true")?;
        Ok(Self(engine))
    }

    /// Takes the bytes of a book file.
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

    /// The move to play at a skill level, with its value and its line.
    pub fn play(
        &mut self,
        game: &GameData,
        limit: &Limit,
        level: u8,
        seed: Option<u32>,
    ) -> Result<String, JsError> {
        let game = game.game()?;
        // One lot for all of a game's moves would make them all lucky, or all unlucky.
        let for_this_move = |seed: u32| (u64::from(seed) << 12) + game.moves().len() as u64;
        let seed = seed.map_or(0, |seed| 1 + for_this_move(seed) % i32::MAX as u64);
        self.0.set_option("Seed", &seed.to_string())?;
        self.0.set_option("SkillLevel", &level.to_string())?;
        // What an analysis has left would make a weak level stronger.
        self.0.new_game();
        let found = self.0.search(&game, &limit.limits(), &Control::new(), |_| {});
        let best = found.lines.first().ok_or(IllegalMove::GameOver)?;
        Ok(serde_json::to_string(&best.valued_move())?)
    }

    /// The JSON of `bonduc analyse`. The listener hears that of each depth.
    pub fn analyse(
        &mut self,
        game: &GameData,
        limit: &Limit,
        listener: &Listener,
    ) -> Result<String, JsError> {
        let analysis = self.0.analyse(&game.game()?, &limit.limits(), &Control::new(), |update| {
            listener.tell(serde_json::to_string(update).ok().into());
        });
        Ok(serde_json::to_string(&analysis)?)
    }

    /// The JSON of `bonduc review`, and the game file with its remarks.
    pub fn review(
        &mut self,
        game: &GameData,
        limit: &Limit,
        listener: Listener,
    ) -> Result<Vec<String>, JsError> {
        let review = self.0.review(game.record()?, &limit.limits(), &listener.of_progress());
        Ok(vec![serde_json::to_string(&review)?, review.annotated().to_ogn()])
    }

    /// Answers a request of the board.
    pub fn answer(&mut self, request: &[u8], listener: Listener) -> String {
        bonduc::answer_board(&mut self.0, request, &listener.of_progress())
    }

    /// The nodes that `bonduc bench --depth DEPTH` searches in each of its positions, if the engine
    /// has all of that program's tables.
    pub fn bench(&mut self, depth: u32) -> Vec<f64> {
        bonduc::bench(&mut self.0, depth).map(|(_, best)| best.nodes as f64).collect()
    }

    /// Names the network's kernels in this build, and throws if one differs from plain arithmetic.
    #[wasm_bindgen(js_name = checkKernels)]
    pub fn check_kernels(&self) -> Result<Vec<String>, JsError> {
        let names = Network::check_kernels().map_err(|difference| JsError::new(&difference))?;
        Ok(names.into_iter().map(String::from).collect())
    }
}
