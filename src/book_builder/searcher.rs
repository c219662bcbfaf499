//! The searches that give a book's moves their values.

use anyhow::Result;
use rayon::prelude::*;

use crate::{
    book::{Effort, Entry, bounded, just_below},
    control::Control,
    endgame::{Root, Tables},
    eval::Network,
    game::{Game, GameResult, Move, Position, ROW_PITS, Span, Value},
    proof::{Prover, Resources, Subject, is_belief},
    search::{Info, LeadEffort, Limits, OutOfMemory, Search, SearchOptions, TranspositionTable},
    system::transposition_table,
};

/// The prover, and the search of all moves at once, get a full search's nodes divided by this.
const BRIEF: u64 = 4;
/// A search for the leads of proven moves gets a full search's nodes divided by this.
const GLANCE: u64 = 32;

/// One thread's searches.
pub(super) struct Searcher<'a> {
    /// The nodes of a full search.
    nodes: u64,
    tables: &'a Tables,
    built_in_tables: &'a Tables,
    control: &'a Control,
    tt: TranspositionTable,
}

impl Searcher<'_> {
    /// Does the jobs on rayon's current pool, until `control` is stopped. Each starts with an empty
    /// transposition table, so no result depends on the number of threads.
    pub fn run<Job: Sync, Answer: Send>(
        jobs: &[Job],
        nodes: u64,
        tables: &Tables,
        control: &Control,
        work: impl Fn(&mut Searcher<'_>, &Job) -> Result<Answer> + Sync,
    ) -> Result<Vec<Answer>> {
        let built_in_tables = &Tables::built_in(tables.rules());
        let new_searcher = || {
            let tt = transposition_table((nodes >> 15).clamp(1, 256) as usize)?;
            Ok::<_, OutOfMemory>(Searcher { nodes, tables, built_in_tables, control, tt })
        };
        let jobs = jobs.par_iter().with_max_len(1).filter(|_| !control.is_stopped());
        let answers = jobs.map_init(new_searcher, |searcher, job| {
            let searcher = searcher.as_mut().map_err(|error| *error)?;
            searcher.tt.clear();
            work(searcher, job)
        });
        answers.collect()
    }

    /// A new position, with the value of its best move.
    pub fn leaf(&mut self, position: Position) -> Entry {
        let mut entry = Entry::new(position);
        let Some(best) = self.best_line(&Game::new(position), Vec::new()) else { return entry };
        entry.set(best.line[0], best.uncalibrated(), Effort::of(self.nodes));
        // To keep the proof of a draw or a loss, the book needs a value for every move.
        if is_sure_of_no_win(best.uncalibrated()) {
            entry = self.completed(entry);
        }
        with_proofs(entry, self.tables, self.nodes / BRIEF, self.control)
    }

    /// The entry with a value for each move that had none, or one from a shorter search. The best of
    /// those moves gets a full search, and the rest a brief one.
    pub fn completed(&mut self, mut entry: Entry) -> Entry {
        let (game, effort) = (Game::new(entry.position), Effort::of(self.nodes));
        let moves = Vec::from_iter(game.legal_moves().filter(|&it| !entry.is_searched(it, effort)));
        if moves.is_empty() {
            return entry;
        }
        let brief =
            Limits { search_moves: moves.clone(), ..Limits::nodes(self.nodes.div_ceil(BRIEF)) };
        let lines = self.search(&game, self.tables, &brief, ROW_PITS, LeadEffort::Play);
        let Some(best) = self.best_line(&game, moves) else { return entry };
        let mut set = |chosen, value: Value| {
            let known = entry.value_of(chosen).map_or(Span::ANY, Value::proven);
            entry.set(chosen, bounded(value, known.narrowed(value.proven())), effort);
        };
        for line in lines {
            // The full search passed this move over, whatever the brief one made of it.
            let (value, most) = (line.uncalibrated(), best.uncalibrated());
            let value = if value.rank() > most.rank() { just_below(most) } else { value };
            set(line.line[0], value);
        }
        set(best.line[0], best.uncalibrated());
        entry.with_short_searches_capped()
    }

    /// Rough values for `search_moves`, whose results are known from elsewhere.
    pub fn glance(&mut self, position: Position, search_moves: Vec<Move>) -> Vec<Info> {
        let limits = Limits { search_moves, ..Limits::nodes(self.nodes.div_ceil(GLANCE)) };
        let game = Game::new(position);
        self.search(&game, self.built_in_tables, &limits, ROW_PITS, LeadEffort::Analysis)
    }

    /// A full search of `search_moves`, or of all moves if there are none.
    pub fn best_line(&mut self, game: &Game, search_moves: Vec<Move>) -> Option<Info> {
        let limits = Limits { search_moves, ..Limits::nodes(self.nodes) };
        self.search(game, self.tables, &limits, 1, LeadEffort::Play).pop()
    }

    fn search(
        &mut self,
        game: &Game,
        endgames: &Tables,
        limits: &Limits,
        multi_pv: usize,
        lead_effort: LeadEffort,
    ) -> Vec<Info> {
        let options = &SearchOptions { multi_pv, lead_effort, ..SearchOptions::DEFAULT };
        let (control, network) = (self.control, &Network::built_in());
        Search { game, limits, options, control, network, endgames }.run(&mut self.tt, None)
    }
}

/// The entry with a proof for each all but certain move that `nodes` can prove.
pub(super) fn with_proofs(
    mut entry: Entry,
    tables: &Tables,
    nodes: u64,
    control: &Control,
) -> Entry {
    if !entry.valued_moves().any(|(_, value)| is_belief(value)) {
        return entry;
    }
    let (root, network) = (Root::of(&Game::new(entry.position)), Network::built_in());
    let mut prover = Prover::new(&root, tables, &network, Resources { megabytes: 256, threads: 1 });
    for (chosen, value) in entry.valued_moves() {
        if is_belief(value) {
            prover.try_for_result(Subject::Move(chosen.pit()), nodes, || control.is_stopped());
        }
        entry.set_value(chosen, prover.confirmed(chosen.pit(), value));
    }
    entry
}

fn is_sure_of_no_win(best: Value) -> bool {
    (is_belief(best) || best.result().is_some()) && best.chances().likeliest() < GameResult::Win
}
