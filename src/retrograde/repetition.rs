//! The boards whose bounds never meet, because the repetition rule decides them.

use std::{collections::BTreeMap, iter};

use arrayvec::ArrayVec;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    components::solve_every_node,
    stragglers::{LoopBoard, Stragglers},
};
use crate::{
    control::{Control, Stopped},
    endgame::{
        contents::Tangle,
        index::bare_board,
        loops::{Graph, Node, Player},
    },
    game::{Board, Ending, Lead, Rules, Span},
};

/// Raises the stragglers that are in `loops` to their values, and returns the tangled ones.
pub(super) fn resolve(
    stragglers: &mut Stragglers,
    loops: &[LoopBoard],
    seeds: u8,
    rules: Rules,
    control: &Control,
) -> Result<Vec<Tangle>, Stopped> {
    if rules == Rules::Abapa {
        return keep_rows(stragglers, loops, seeds, control);
    }
    // Every repetition splits the board evenly, so a board is worth as near to that as it may be.
    for &LoopBoard { place, span, .. } in loops {
        stragglers.movers[place] = Lead(0).clamp(span.low, span.high).halves_taken(seeds);
    }
    Ok(Vec::new())
}

/// Asks of each open board, for each target, whether the mover can reach it.
fn keep_rows(
    stragglers: &mut Stragglers,
    loops: &[LoopBoard],
    seeds: u8,
    control: &Control,
) -> Result<Vec<Tangle>, Stopped> {
    // Targets above 0 are enough: a mover who holds the opponent below a lead of t has itself reached
    // one of 2 - t, so each graph's boards with the defender to move answer for the other targets.
    let targets: Vec<_> = (1..=seeds).rev().step_by(2).map(Lead::of).collect();
    let solve = |&target: &Lead| solve_target(loops, target, control);
    let answers: Vec<_> =
        targets.par_iter().with_max_len(1).map(solve).collect::<Result<_, _>>()?;
    let mut tangles = BTreeMap::new();
    for TargetResult { place, target, is_reached, was_searched } in answers.into_iter().flatten() {
        if is_reached {
            stragglers.movers[place] = target.halves_taken(seeds).max(stragglers.movers[place]);
        }
        if was_searched {
            let span = Span { low: target - Lead::step(Rules::Abapa), high: target };
            let tangle = tangles.entry(stragglers.entries[place]);
            tangle.and_modify(|known| *known = span.join(*known)).or_insert(span);
        }
    }
    Ok(tangles.into_iter().map(|(entry, span)| Tangle { entry, span }).collect())
}

/// Whether the mover of the straggler at `place` reaches `target`.
struct TargetResult {
    place: usize,
    target: Lead,
    is_reached: bool,
    was_searched: bool,
}

fn solve_target(
    loops: &[LoopBoard],
    target: Lead,
    control: &Control,
) -> Result<Vec<TargetResult>, Stopped> {
    let (places, open): (Vec<_>, Vec<_>) = loops
        .iter()
        .flat_map(|it| [(it, Player::Attacker), (it, Player::Defender)])
        .filter(|&(it, mover)| mover.orient(it.span).reaches(target).is_none())
        .map(|(it, mover)| (it.place, (it.board, mover)))
        .unzip();
    let mut graph = link(&open, target);
    let mut was_searched = vec![false; open.len()];
    for node in solve_every_node(&mut graph, control)? {
        was_searched[node.index()] = true;
    }
    let answers = iter::zip(graph.nodes(), open).map(|(node, (_, mover))| TargetResult {
        place: places[node.index()],
        target: if mover == Player::Attacker { target } else { Lead::step(Rules::Abapa) - target },
        is_reached: graph.winner(node) == Some(mover),
        was_searched: was_searched[node.index()],
    });
    Ok(answers.collect())
}

/// A move that leaves the open nodes loses, or its node would not be open, so it is left out.
fn link(open: &[(Board, Player)], target: Lead) -> Graph {
    let mut graph = Graph::default();
    let mut add = |&(board, mover): &(Board, Player)| {
        let winner_on_repeat =
            Player::winner(mover.orient(Ending::Repetition.lead_from_pits(board)) >= target);
        ((board, mover), graph.add(mover, winner_on_repeat))
    };
    let nodes: FxHashMap<(Board, Player), Node> = open.iter().map(&mut add).collect();
    for &(board, mover) in open {
        let successors = board.moves().filter_map(|pit| {
            let next = board.play(pit);
            nodes.get(&(bare_board(next.own(), next.other(), Rules::Abapa), !mover))
        });
        graph.expand(nodes[&(board, mover)], successors.copied().collect::<ArrayVec<_, _>>());
    }
    graph
}
