//! The searches that give a book's moves their values.

use super::prove::with_proofs;
use crate::{
    book::{Entry, Outlook},
    control::Control,
    endgame::Tables,
    eval::Network,
    game::{Game, GameResult, Move, Position, ROW_PITS, Value},
    proof::is_belief,
    search::{Info, Limits, Search, SearchOptions, TranspositionTable},
};

/// The prover, and a glance at all the moves, get the nodes of a search divided by this.
const BRIEF: u64 = 4;
/// So many first sights take the nodes of one search.
pub(super) const SIGHTS_IN_A_SEARCH: usize = 32;

pub(super) struct Appraiser<'a> {
    /// For each search.
    pub nodes: u64,
    pub endgames: &'a Tables,
    pub built_in_endgames: &'a Tables,
    pub control: &'a Control,
    pub tt: &'a mut TranspositionTable,
}

impl Appraiser<'_> {
    /// A new position, with the value of its best move.
    pub fn leaf(&mut self, position: Position) -> Entry {
        let lines = self.search(position, Vec::new(), 1, self.nodes);
        let mut entry = Entry::new(position, |chosen, _| line_of(&lines, chosen).map(Info::value));
        // To keep the proof of a draw or a loss, the book needs a value for every move.
        if lines.iter().map(Info::value).any(is_sure_of_no_win) {
            entry = self.completed(entry);
        }
        self.with_first_sight(with_proofs(entry, self.endgames, self.nodes / BRIEF, self.control))
    }

    pub fn with_first_sight(&mut self, entry: Entry) -> Entry {
        self.tt.clear();
        let nodes = self.nodes.div_ceil(SIGHTS_IN_A_SEARCH as u64);
        let mut short_sighted =
            Appraiser { endgames: self.built_in_endgames, tt: self.tt, ..*self };
        let best = short_sighted.search(entry.position, Vec::new(), 1, nodes).pop();
        entry.with_outlook(best.map(|it| Outlook::at_first_sight(it.value().chances().points())))
    }

    /// The entry with a value for every move. Of those that had none, the best gets a full search.
    pub fn completed(&mut self, entry: Entry) -> Entry {
        let (position, moves) = (entry.position, entry.unvalued_moves().collect::<Vec<_>>());
        if moves.is_empty() {
            return entry;
        }
        let all = self.search(position, moves.clone(), ROW_PITS, self.nodes.div_ceil(BRIEF));
        let Some(best) = self.search(position, moves, 1, self.nodes).pop() else { return entry };
        let searched = |chosen| match line_of(&all, chosen).map(Info::value) {
            _ if chosen == best.line[0] => Some(best.value()),
            // The full search passed this move over, whatever the glance made of it.
            Some(glanced) if glanced.rank() > best.value().rank() => Some(just_below(best.value())),
            glanced => glanced,
        };
        entry.revalued(|chosen, _| entry.value_of(chosen).or_else(|| searched(chosen)))
    }

    /// With no `search_moves`, it searches them all.
    fn search(
        &mut self,
        position: Position,
        search_moves: Vec<Move>,
        multi_pv: usize,
        nodes: u64,
    ) -> Vec<Info> {
        let search = Search {
            game: &Game::new(position),
            limits: &Limits { search_moves, ..Limits::nodes(nodes) },
            options: &SearchOptions { multi_pv, ..SearchOptions::DEFAULT },
            control: self.control,
            network: &Network::built_in(),
            endgames: self.endgames,
        };
        search.run(self.tt, None)
    }
}

fn line_of(lines: &[Info], first: Move) -> Option<&Info> {
    lines.iter().find(|info| info.line[0] == first)
}

fn is_sure_of_no_win(best: Value) -> bool {
    (is_belief(best) || best.result().is_some()) && best.chances().likeliest() < GameResult::Win
}

/// Less by an eighth of a seed, the least that a book tells apart.
fn just_below(value: Value) -> Value {
    Value::estimate(value.hundredths() - 13, value.chances())
}
