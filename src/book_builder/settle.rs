//! Marks in a book what the tables and checked proofs settle, and corrects what they contradict.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    graph::{Graph, is_free_of_history},
    searcher::Searcher,
};
use crate::{
    book::{Entry, bounded, just_below},
    control::{Control, INTERRUPTED},
    endgame::Tables,
    game::{GameResult, Lead, Move, Position, Span, Value},
    proof::Proof,
};

/// Positions that are looked up between two looks at the [`Control`].
const PROBES_AT_ONCE: usize = 1 << 10;
/// A leaf that has lost so many thousandths of a point may have a better move than its search chose.
const REFUTED: u32 = 50;

/// It works on rayon's current pool. After an error the graph is not fit to be saved.
pub(super) fn settle(
    graph: &Graph<'_>,
    proofs: &[PathBuf],
    tables: &Tables,
    control: &Control,
) -> Result<()> {
    let (before, parts) = (Vec::from_iter(graph.entries()), control.parts([6, 1, 1]));
    let facts = Facts::gather(&before, proofs, tables, &parts[0])?;
    let update = |entries: &[Entry], control: &Control, is_refuted: bool| {
        let count = control.counter(entries.len());
        Searcher::run(entries, graph.leaf_nodes, tables, control, |searcher, &entry| {
            let entry = if is_refuted { searcher.completed(entry) } else { entry };
            graph.insert(facts.marked(entry, searcher));
            count(1);
            Ok(())
        })?;
        tables.ensure_sound()?;
        ensure!(!control.is_stopped(), INTERRUPTED);
        graph.back_up();
        Ok(())
    };
    let touched = Vec::from_iter(before.iter().copied().filter(|it| facts.bear_on(it.position)));
    update(&touched, &parts[1], false)?;

    let refuted = |old: &Entry| graph.entry(old.position).filter(|new| is_refuted(old, new));
    update(&Vec::from_iter(before.iter().filter_map(refuted)), &parts[2], true)
}

/// Whether the moves that have no value need one, now that the others are known to be worse.
fn is_refuted(old: &Entry, new: &Entry) -> bool {
    let is_lost = |(_, value): (Move, Value)| value.result() == Some(GameResult::Loss);
    let has_fallen = new.value().chances().points() + REFUTED <= old.value().chances().points();
    new.valued_moves().count() < new.position.legal_moves().count()
        && new.value().result().is_none()
        && (has_fallen || new.valued_moves().all(is_lost))
}

/// The final leads that are possible for the mover of a position with no history.
#[derive(Default)]
struct Facts {
    /// By the tables.
    positions: FxHashMap<Position, Lead>,
    /// By the proofs.
    moves: FxHashMap<(Position, Move), Span>,
}

impl Facts {
    fn gather(
        entries: &[Entry],
        paths: &[PathBuf],
        tables: &Tables,
        control: &Control,
    ) -> Result<Self> {
        let proofs = paths.iter().map(|path| Proof::open(path)).collect::<Result<Vec<_>, _>>()?;
        let positions = Vec::from_iter(entries.iter().map(|entry| entry.position));
        let sizes = proofs.iter().map(Proof::boards).chain([positions.len()]);
        let (mut facts, parts) = (Self::default(), control.parts(sizes.map(|it| it as u64)));

        for ((proof, path), control) in proofs.iter().zip(paths).zip(&parts) {
            let values = proof.check_moves(&positions, tables, control);
            for (position, chosen, value) in values.with_context(|| path.display().to_string())? {
                let known = facts.moves.entry((position, chosen)).or_insert(Span::ANY);
                *known = known.narrowed(value.proven());
            }
        }
        let near = positions.iter().flat_map(|&position| with_successors(position));
        let held = FxHashSet::from_iter(near.filter(|at| tables.hold(at.board().seeds())));
        let count = parts[proofs.len()].counter(held.len());
        for batch in Vec::from_iter(held).chunks(PROBES_AT_ONCE) {
            ensure!(!control.is_stopped(), INTERRUPTED);
            let leads = batch.iter().zip(tables.final_leads(batch)?);
            facts.positions.extend(leads.filter_map(|(&at, lead)| Some((at, Lead(lead? as i8)))));
            count(batch.len());
        }
        Ok(facts)
    }

    fn bear_on(&self, position: Position) -> bool {
        with_successors(position).any(|at| self.positions.contains_key(&at))
            || position.legal_moves().any(|chosen| self.moves.contains_key(&(position, chosen)))
    }

    fn of(&self, position: Position, chosen: Move, next: Position) -> Span {
        let by_tables = match (self.positions.get(&position), self.positions.get(&next)) {
            (_, Some(&lead)) if is_free_of_history(position, chosen) => Span::exactly(-lead),
            (Some(&high), _) => Span { high, ..Span::ANY },
            _ => Span::ANY,
        };
        let by_proofs = self.moves.get(&(position, chosen));
        by_proofs.map_or(by_tables, |&span| by_tables.narrowed(span))
    }

    /// The entry, made to agree with the facts. A move with no value gets one if its lead is known,
    /// or its result, or that it doesn't lose.
    fn marked(&self, mut entry: Entry, searcher: &mut Searcher<'_>) -> Entry {
        let (position, effort, best) = (entry.position, entry.effort(), entry.value());
        let mut without_lead = FxHashMap::default();
        for (chosen, next) in position.successors() {
            let (old, proven) = (entry.value_of(chosen), self.of(position, chosen, next));
            let proven = old.map_or(proven, |old| proven.narrowed(old.proven()));
            // Where the history may matter, the lead with none is still the best guess.
            match self.positions.get(&next).map(|&lead| Value::likely(-lead)).or(old) {
                Some(value) if old.is_some() => entry.set_value(chosen, bounded(value, proven)),
                Some(value) => entry.set(chosen, bounded(value, proven), effort),
                None if proven.low >= Lead(0) || proven.high < Lead(0) => {
                    without_lead.insert(chosen, proven);
                }
                None => {}
            }
        }
        if !without_lead.is_empty() {
            let moves = without_lead.keys().copied().collect();
            for line in searcher.glance(position, moves) {
                let (chosen, proven) = (line.line[0], without_lead[&line.line[0]]);
                // The leaf's own search passed this move over.
                let guess = line.uncalibrated();
                let is_ahead = guess.rank() > best.rank() || guess.lead() >= best.lead();
                let value = if is_ahead { just_below(best) } else { guess };
                entry.set(chosen, bounded(value, proven), effort);
            }
        }
        entry
    }
}

fn with_successors(position: Position) -> impl Iterator<Item = Position> {
    position.successors().map(|(_, next)| next).chain([position])
}
