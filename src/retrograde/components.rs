//! Solves a whole graph, one strongly connected component at a time.

use rustc_hash::FxHashMap;

use crate::{
    control::{Control, Stopped},
    endgame::loops::{Graph, Node, PathSearch, Player},
};

/// Gives every node the winner that it has with no history, and returns the nodes that took a
/// search.
pub(super) fn solve_every_node(graph: &mut Graph, control: &Control) -> Result<Vec<Node>, Stopped> {
    let mut searched = Vec::new();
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

/// The strongly connected components of `group`, each before those that it leads to (Kosaraju).
fn components(graph: &Graph, group: &[Node]) -> Vec<Vec<Node>> {
    let mut order = finishing_order(graph, group);
    let mut is_placed: FxHashMap<Node, bool> = group.iter().map(|&node| (node, false)).collect();
    let mut place = |node: &Node| is_placed.get_mut(node).is_some_and(first_time);
    let mut parts = Vec::new();
    while let Some(first) = order.pop() {
        let mut part = Vec::from_iter(Some(first).filter(&mut place));
        let mut done = 0;
        while let Some(&node) = part.get(done) {
            part.extend(graph.predecessors(node).filter(&mut place));
            done += 1;
        }
        parts.extend(Some(part).filter(|part| !part.is_empty()));
    }
    parts
}

/// The order in which a depth-first walk leaves the nodes of `group`.
fn finishing_order(graph: &Graph, group: &[Node]) -> Vec<Node> {
    let mut is_seen: FxHashMap<Node, bool> = group.iter().map(|&node| (node, false)).collect();
    let mut see = |node: &Node| is_seen.get_mut(node).is_some_and(first_time);
    let (mut order, mut path) = (Vec::new(), Vec::new());
    for &first in group {
        path.extend(Some(first).filter(&mut see));
        while let Some(&node) = path.last() {
            match graph.successors(node).iter().copied().find(&mut see) {
                Some(next) => path.push(next),
                None => order.extend(path.pop()),
            }
        }
    }
    order
}

fn first_time(flag: &mut bool) -> bool {
    !std::mem::replace(flag, true)
}
