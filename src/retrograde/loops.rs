//! The boards whose bounds never meet, because the repetition rule decides them.

use std::{collections::BTreeMap, iter};

use arrayvec::ArrayVec;
use petgraph::{algo::kosaraju_scc, graph::DiGraph};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::stragglers::{LoopBoard, Stragglers};
use crate::{
    control::{Control, Stopped},
    endgame::{
        contents::Tangle,
        index::bare_board,
        loops::{Graph, Node, PathSearch, Player},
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
    match rules {
        Rules::Abapa => resolve_abapa(stragglers, loops, seeds, control),
        // Every repetition splits the board evenly, so a board is as near to that as its bounds allow.
        Rules::Awari => {
            for &LoopBoard { place, span, .. } in loops {
                stragglers.movers[place] = Lead(0).clamp(span.low, span.high).halves_taken(seeds);
            }
            Ok(Vec::new())
        }
    }
}

/// Asks of each open board, for each target, whether the mover can reach it.
fn resolve_abapa(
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
    for TargetResult { board, target, is_reached, was_searched } in answers.into_iter().flatten() {
        let LoopBoard { place, entry, .. } = *board;
        if is_reached {
            stragglers.movers[place] = target.halves_taken(seeds).max(stragglers.movers[place]);
        }
        if was_searched {
            let span = Span { low: target - Lead::step(Rules::Abapa), high: target };
            tangles.entry(entry).and_modify(|known| *known = span.join(*known)).or_insert(span);
        }
    }
    Ok(tangles.into_iter().map(|(entry, span)| Tangle { entry, span }).collect())
}

/// Whether the mover of `board` reaches `target`.
struct TargetResult<'a> {
    board: &'a LoopBoard,
    target: Lead,
    is_reached: bool,
    was_searched: bool,
}

fn solve_target<'a>(
    loops: &'a [LoopBoard],
    target: Lead,
    control: &Control,
) -> Result<Vec<TargetResult<'a>>, Stopped> {
    let (boards, open): (Vec<_>, Vec<_>) = loops
        .iter()
        .flat_map(|it| [(it, Player::Attacker), (it, Player::Defender)])
        .filter(|&(it, mover)| mover.orient(it.span).reaches(target).is_none())
        .map(|(it, mover)| (it, (it.board, mover)))
        .unzip();
    let mut graph = target_graph(&open, target);
    let searched = solve_every_node(&mut graph, control)?;
    let answers = iter::zip(graph.nodes(), open).map(|(node, (_, mover))| TargetResult {
        board: boards[node.index()],
        target: if mover == Player::Attacker { target } else { Lead::step(Rules::Abapa) - target },
        is_reached: graph.winner(node) == Some(mover),
        was_searched: searched.contains(&node),
    });
    Ok(answers.collect())
}

/// The game for one target. Moves that leave the open nodes are left out: they lose, or else their
/// node would not be open.
fn target_graph(open: &[(Board, Player)], target: Lead) -> Graph {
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

/// Gives every node the winner that it has with no history, one strongly connected component at a
/// time. Returns the nodes that took a search.
fn solve_every_node(graph: &mut Graph, control: &Control) -> Result<FxHashSet<Node>, Stopped> {
    let mut searched = FxHashSet::default();
    let mut pending = vec![graph.nodes().collect::<Vec<_>>()];
    while let Some(mut group) = pending.pop() {
        graph.settle(&group);
        group.retain(|&node| graph.is_open(node));
        let parts = components(graph, &group);
        if parts.len() == 1 {
            let winners = search_from_each(graph, &group, control)?;
            graph.decide(group.iter().copied().zip(winners));
            searched.extend(group);
        } else {
            pending.extend(parts);
        }
    }
    Ok(searched)
}

/// Works on a copy, which is compact and keeps trial wins from spreading to the nodes above.
fn search_from_each(
    graph: &Graph,
    component: &[Node],
    control: &Control,
) -> Result<Vec<Player>, Stopped> {
    let mut copy = Graph::default();
    let copies: FxHashMap<Node, Node> = component
        .iter()
        .map(|&node| (node, copy.add(graph.mover(node), graph.winner_on_repeat(node))))
        .collect();
    for node in component {
        let successors = graph.successors(*node).iter().filter_map(|next| copies.get(next));
        copy.expand(copies[node], successors.copied().collect());
    }
    let mut search = PathSearch::new();
    let give_up = &mut |_, _| control.is_stopped();
    copy.nodes().map(|node| search.winner(&mut copy, node, give_up).ok_or(Stopped)).collect()
}

/// The strongly connected components of `group`, each before those that it leads to.
fn components(graph: &Graph, group: &[Node]) -> Vec<Vec<Node>> {
    let mut part = DiGraph::<Node, ()>::new();
    let places: FxHashMap<_, _> = group.iter().map(|&node| (node, part.add_node(node))).collect();
    for (place, &node) in part.node_indices().zip(group) {
        for &next in graph.successors(node).iter().filter_map(|next| places.get(next)) {
            part.add_edge(place, next, ());
        }
    }
    // Not `tarjan_scc`, which recurses as deep as a component is large.
    let found = kosaraju_scc(&part).into_iter().rev();
    found.map(|places| places.into_iter().map(|place| part[place]).collect()).collect()
}
