//! The boards whose bounds never meet, because the repetition rule decides them.

use std::{collections::BTreeMap, iter};

use arrayvec::ArrayVec;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{bounds::Bounds, components::solve_every_node, plane::Plane};
use crate::{
    control::{Control, Stopped},
    endgame::{
        contents::{Contents, Tangle},
        index::{bare_board, row_count, rows},
        loops::{Graph, Node, Player},
    },
    game::{Board, Ending, Lead, Rules, Span},
};

/// Turns final bounds into values.
pub(super) fn resolve(
    bounds: Bounds,
    rules: Rules,
    control: &Control,
) -> Result<Contents<Plane>, Stopped> {
    match rules {
        Rules::Abapa => keep_rows(bounds, control),
        Rules::Awari => Ok(split_evenly(bounds)),
    }
}

/// Every repetition splits the board evenly, so a board is worth as near to that as its bounds allow.
fn split_evenly(mut bounds: Bounds) -> Contents<Plane> {
    let even = Lead(0).halves_taken(bounds.layout.seeds());
    let mut loop_boards = 0;
    for (low, &high) in iter::zip(bounds.low.as_mut(), bounds.high.as_ref()) {
        loop_boards += u64::from(*low != high);
        *low = even.max(*low).min(high);
    }
    Contents { halves_taken: bounds.low, loop_boards, tangles: Vec::new() }
}

/// Asks of each open board, for each target, whether the mover can reach it.
fn keep_rows(mut bounds: Bounds, control: &Control) -> Result<Contents<Plane>, Stopped> {
    let (seeds, boards) = (bounds.layout.seeds(), open_boards(&bounds));
    // Targets above 0 are enough: a mover who holds the opponent below a lead of t has itself reached
    // one of 2 - t, so each graph's boards with the defender to move answer for the other targets.
    let targets: Vec<_> = (1..=seeds).rev().step_by(2).map(Lead::of).collect();
    let solve = |&target: &Lead| solve_target(&bounds, &boards, target, control);
    let answers: Vec<_> =
        targets.par_iter().with_max_len(1).map(solve).collect::<Result<_, _>>()?;
    let mut tangles = BTreeMap::new();
    for TargetResult { board, target, is_reached, was_searched } in answers.into_iter().flatten() {
        let entry = bounds.layout.entry(board);
        if is_reached {
            let low = &mut bounds.low.as_mut()[entry as usize];
            *low = target.halves_taken(seeds).max(*low);
        }
        if was_searched {
            let span = Span { low: target - Lead::step(Rules::Abapa), high: target };
            tangles.entry(entry).and_modify(|known| *known = span.join(*known)).or_insert(span);
        }
    }
    let tangles = tangles.into_iter().map(|(entry, span)| Tangle { entry, span }).collect();
    Ok(Contents { halves_taken: bounds.low, loop_boards: boards.len() as u64, tangles })
}

fn open_boards(bounds: &Bounds) -> Vec<Board> {
    let mut boards = Vec::new();
    for other in bounds.layout.matrix_rows() {
        let own_seeds = bounds.layout.seeds() - other.seeds();
        let start = bounds.layout.matrix_row_start(other) as usize;
        let [low, high] = [&bounds.low, &bounds.high]
            .map(|plane| &plane.as_ref()[start..][..row_count(own_seeds)]);
        if low != high {
            let matrix_row = rows(own_seeds).zip(iter::zip(low, high));
            let open = matrix_row.filter(|(_, (low, high))| low != high);
            boards.extend(open.map(|(own, _)| bare_board(own, other, Rules::Abapa)));
        }
    }
    boards
}

/// Whether the mover on `board` reaches `target`.
struct TargetResult {
    board: Board,
    target: Lead,
    is_reached: bool,
    was_searched: bool,
}

fn solve_target(
    bounds: &Bounds,
    boards: &[Board],
    target: Lead,
    control: &Control,
) -> Result<Vec<TargetResult>, Stopped> {
    let open: Vec<(Board, Player)> = boards
        .iter()
        .flat_map(|&board| [(board, Player::Attacker), (board, Player::Defender)])
        .filter(|&(board, mover)| mover.orient(bounds.span(board)).reaches(target).is_none())
        .collect();
    let mut graph = link(&open, target);
    let mut was_searched = vec![false; open.len()];
    for node in solve_every_node(&mut graph, control)? {
        was_searched[node.index()] = true;
    }
    let answers = iter::zip(graph.nodes(), open).map(|(node, (board, mover))| TargetResult {
        board,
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
