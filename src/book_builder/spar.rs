//! Plays a book's lines out against weaker engines, to learn where they really go wrong.

use std::{path::Path, time::Instant};

use anyhow::{Result, ensure};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{graph::Graph, grow::SAVE_INTERVAL, prospects::Prospects};
use crate::{
    book::Book,
    control::{Control, INTERRUPTED},
    endgame::Tables,
    eval::Network,
    game::{GameResult, Position, Side, Value, Wdl},
    search::{Limits, Search, SearchOptions},
    system::{Lock, transposition_table},
};

/// So many games are chosen together, and don't see each other's results.
const ROUND: u64 = 32;
/// The first look at an exit gets the nodes of a move divided by this.
const FIRST_LOOK: u64 = 16;
/// Each game draws its players' nodes from these ranges, as powers of two times the usual. That keeps
/// the games apart, and the book from learning the whims of one search.
const OWN_NODES: [f64; 2] = [-0.5, 0.5];
const OPPONENTS_NODES: [f64; 2] = [-2.5, 0.0];
/// A game is adjudicated once the searches of so many plies in a row have given one result so many
/// thousandths. A shorter run would believe in the very illusions that make an exit hard.
const SURE_PLIES: usize = 12;
const SURE: u32 = 900;

/// How a book is to spar.
#[derive(Clone, Copy)]
pub(crate) struct Sparring {
    /// The games that it is to have in all.
    pub games: u64,
    /// For a move of the book's side.
    pub nodes: u64,
    pub seed: u64,
}

/// A game that has been played out.
struct Bout {
    exit: Position,
    ours: Side,
    result: GameResult,
}

impl Sparring {
    /// Works on rayon's current pool, and gives all the book's losses, draws and wins. The book
    /// doesn't depend on the number of threads, nor on where the work was interrupted.
    pub fn run(self, path: &Path, control: &Control) -> Result<[u64; 3]> {
        let (lock, book) = (Lock::beside(path)?, Book::open(path)?);
        let mut graph = Graph::new(path, lock, book.rules(), &[book])?;
        let played = graph.tallies.values().map(|tally| tally.games()).sum();
        let to_play = self.games.saturating_sub(played);
        // A game takes about as long as a thousand first looks.
        let parts = control.parts([graph.len() as u64 / 2, 1000 * to_play]);
        let mut prospects = Prospects::new(&graph, self.nodes.div_ceil(FIRST_LOOK), &parts[0])?;
        prospects.back_up(&graph.tallies);

        let (tables, count) = (Tables::built_in(graph.rules), parts[1].counter(to_play as usize));
        let mut last_save = Instant::now();
        for first in (played..self.games).step_by(ROUND as usize) {
            let round = (first..self.games.min(first + ROUND)).into_par_iter();
            let bouts = round.map(|number| self.bout(number, &prospects, &tables, control));
            let bouts = bouts.inspect(|_| count(1)).collect::<Result<Vec<_>>>()?;
            if control.is_stopped() {
                break;
            }
            for Bout { exit, ours, result } in bouts {
                let games = &mut graph.tallies.entry(exit).or_default().0[ours as usize];
                games[result as usize] += 1;
            }
            prospects.back_up(&graph.tallies);
            if last_save.elapsed() >= SAVE_INTERVAL {
                prospects.store(&graph);
                graph.save()?;
                last_save = Instant::now();
            }
        }
        prospects.store(&graph);
        graph.save()?;
        ensure!(!control.is_stopped(), INTERRUPTED);
        let results = || graph.tallies.values().flat_map(|tally| tally.0);
        Ok(std::array::from_fn(|result| results().map(|games| u64::from(games[result])).sum()))
    }

    /// Its result means nothing if `control` is stopped.
    fn bout(
        self,
        number: u64,
        prospects: &Prospects,
        endgames: &Tables,
        control: &Control,
    ) -> Result<Bout> {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(number);
        let ours = Side::ALL[number as usize % 2];
        let mut game = prospects.opening(ours, &mut random);
        let exit = game.position();

        let mut player = |[least, most]: [f64; 2]| {
            let nodes = (self.nodes as f64 * random.random_range(least..most).exp2()).ceil() as u64;
            let tt = transposition_table((nodes >> 15).clamp(1, 256) as usize);
            tt.map(|tt| (Limits::nodes(nodes), tt))
        };
        let mut players = [player(OPPONENTS_NODES)?, player(OWN_NODES)?];
        let (options, network) = (&SearchOptions::DEFAULT, &*Network::built_in());
        // The result that each ply's search was sure of, for the book's side.
        let mut beliefs = Vec::new();
        let result = loop {
            if let Some(outcome) = game.outcome() {
                break Value::of_outcome(outcome, ours).chances().likeliest();
            }
            let is_ours = game.position().mover() == ours;
            let (limits, tt) = &mut players[usize::from(is_ours)];
            let search = Search { game: &game, limits, options, control, network, endgames };
            let best = search.run(tt, None).swap_remove(0);
            let chances = best.uncalibrated().chances();
            let chances @ Wdl { win, draw, loss } = if is_ours { chances } else { -chances };
            beliefs.push((win.max(draw).max(loss) >= SURE).then_some(chances.likeliest()));
            let is_agreed =
                |last: &[_; SURE_PLIES]| *last == [Some(chances.likeliest()); SURE_PLIES];
            if beliefs.last_chunk().is_some_and(is_agreed) || control.is_stopped() {
                break chances.likeliest();
            }
            game.play(best.line[0])?;
        };
        Ok(Bout { exit, ours, result })
    }
}
