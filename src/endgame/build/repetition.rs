//! The boards whose bounds never meet, because the repetition rule decides them.

use std::{collections::BTreeMap, iter};

use arrayvec::ArrayVec;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{bounds::Bounds, plane::Plane};
use crate::{
    endgame::{
        Lead, Span,
        index::{bare_board, row_count, rows},
        layer::{Contents, Tangle},
        loops::{Graph, Node, Player, solve_every_node},
    },
    game::{Board, Rules},
};

/// Turns final bounds into values. Gives up with `None` once `should_stop` says so.
pub(super) fn resolve(
    bounds: Bounds,
    rules: Rules,
    should_stop: &(dyn Fn() -> bool + Sync),
) -> Option<Contents<Plane>> {
    match rules {
        Rules::Abapa => keep_rows(bounds, should_stop),
        Rules::Awari => Some(split_evenly(bounds)),
    }
}

/// Every repetition is level, so a board is worth as near to level as its bounds allow.
fn split_evenly(mut bounds: Bounds) -> Contents<Plane> {
    let level = Lead(0).level(bounds.layout.seeds());
    let mut loop_boards = 0;
    for (low, &high) in iter::zip(bounds.low.as_mut(), bounds.high.as_ref()) {
        loop_boards += u64::from(*low != high);
        *low = level.max(*low).min(high);
    }
    Contents { levels: bounds.low, loop_boards, tangles: Vec::new() }
}

/// Asks of each open board, for each target, whether the mover can reach it.
fn keep_rows(
    mut bounds: Bounds,
    should_stop: &(dyn Fn() -> bool + Sync),
) -> Option<Contents<Plane>> {
    let (seeds, boards) = (bounds.layout.seeds(), open_boards(&bounds));
    // With the denier to move, a target answers for its mirror image, so those above 0 are enough.
    let targets: Vec<_> = (1..=seeds).rev().step_by(2).map(Lead::of).collect();
    let solve = |&target: &Lead| solve_target(&bounds, &boards, target, should_stop);
    let answers: Vec<_> = targets.par_iter().with_max_len(1).map(solve).collect::<Option<_>>()?;
    let mut tangles = BTreeMap::new();
    for Answer { board, target, is_reached, was_searched } in answers.into_iter().flatten() {
        let entry = bounds.layout.entry(board);
        if is_reached {
            let low = &mut bounds.low.as_mut()[entry as usize];
            *low = target.level(seeds).max(*low);
        }
        if was_searched {
            let span = Span { low: target - Lead::step(Rules::Abapa), high: target };
            tangles.entry(entry).and_modify(|known| *known = span.join(*known)).or_insert(span);
        }
    }
    let tangles = tangles.into_iter().map(|(entry, span)| Tangle { entry, span }).collect();
    Some(Contents { levels: bounds.low, loop_boards: boards.len() as u64, tangles })
}

fn open_boards(bounds: &Bounds) -> Vec<Board> {
    let mut boards = Vec::new();
    for other in bounds.layout.lines() {
        let own_seeds = bounds.layout.seeds() - other.seeds();
        let start = bounds.layout.line_start(other) as usize;
        let [low, high] = [&bounds.low, &bounds.high]
            .map(|plane| &plane.as_ref()[start..][..row_count(own_seeds)]);
        if low != high {
            let line = rows(own_seeds).zip(iter::zip(low, high));
            let open = line.filter(|(_, (low, high))| low != high);
            boards.extend(open.map(|(own, _)| bare_board(own, other, Rules::Abapa)));
        }
    }
    boards
}

/// Whether the mover on `board` reaches `target`.
struct Answer {
    board: Board,
    target: Lead,
    is_reached: bool,
    was_searched: bool,
}

fn solve_target(
    bounds: &Bounds,
    boards: &[Board],
    target: Lead,
    should_stop: &dyn Fn() -> bool,
) -> Option<Vec<Answer>> {
    let open: Vec<(Board, Player)> = boards
        .iter()
        .flat_map(|&board| [(board, Player::Taker), (board, Player::Denier)])
        .filter(|&(board, mover)| mover.orient(bounds.span(board)).reaches(target).is_none())
        .collect();
    let mut graph = link(&open, target);
    let mut was_searched = vec![false; open.len()];
    for node in solve_every_node(&mut graph, should_stop)? {
        was_searched[node.index()] = true;
    }
    let answers = iter::zip(graph.nodes(), open).map(|(node, (board, mover))| Answer {
        board,
        target: if mover == Player::Taker { target } else { Lead::step(Rules::Abapa) - target },
        is_reached: graph.winner(node) == Some(mover),
        was_searched: was_searched[node.index()],
    });
    Some(answers.collect())
}

/// A move that leaves the open nodes loses, or its node would not be open, so it is left out.
fn link(open: &[(Board, Player)], target: Lead) -> Graph {
    let mut graph = Graph::default();
    let mut add = |&(board, mover): &(Board, Player)| {
        let keeper = Player::winner(mover.orient(Lead::on_repetition(board)) >= target);
        ((board, mover), graph.add(mover, keeper))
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
