//! The values of moves, as the board shows them.

use std::cmp::Reverse;

use serde::Serialize;

use crate::{
    analysis::{Judgement, PositionAnalysis, ReviewedMove},
    endgame::Tables,
    game::{Certainty, Game, Source, ValuedMove, Wdl},
    notation::joined,
};

/// Few players follow a line further.
pub(super) const SHOWN_PLIES: usize = 20;

#[derive(Clone, Serialize)]
pub(super) struct Valued {
    r#move: char,
    from: usize,
    lead: f64,
    chances: [u32; 3],
    source: Source,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<String>,
    exact: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<[f64; 2]>,
    best: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    judgement: Option<Judgement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mark: Option<&'static str>,
    pub line: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub positions: Option<usize>,
}

impl Valued {
    /// One of `moves`, judged as a review would judge it.
    pub fn new(game: &Game, valued: &ValuedMove, moves: &[ValuedMove]) -> Self {
        let (chosen, value) = (valued.first(), valued.value());
        let mut after = game.clone();
        let outcome = after.play_on(chosen).ok().and_then(|()| after.outcome());
        let verdict = ReviewedMove::new(chosen, moves.to_vec(), None);
        let judgement = verdict.as_ref().and_then(ReviewedMove::judgement);
        Self {
            r#move: chosen.letter(),
            from: chosen.place(),
            lead: value.lead(),
            chances: percents(value.chances()),
            source: value.source(),
            result: value.result().map(|result| result.to_string()),
            exact: value.certainty() == Certainty::Exact,
            score: outcome.map(|end| [chosen.side(), !chosen.side()].map(|s| end.total(s).into())),
            best: verdict.is_some_and(|verdict| verdict.was_best()),
            judgement,
            mark: judgement.map(Judgement::mark),
            line: joined(&valued.pv()[..valued.pv().len().min(SHOWN_PLIES)]),
            positions: None,
        }
    }

    pub fn all(game: &Game, moves: &[ValuedMove]) -> Vec<Self> {
        moves.iter().map(|valued| Self::new(game, valued, moves)).collect()
    }
}

/// Win, draw and loss in whole percents that add up to 100. Only a certainty shows as 100.
fn percents(Wdl { win, draw, loss }: Wdl) -> [u32; 3] {
    let thousandths = [win, draw, loss];
    let mut percents = thousandths.map(|chance| chance / 10);
    let mut by_remainder = [0, 1, 2];
    by_remainder.sort_by_key(|&i| (percents[i] == 99, Reverse(thousandths[i] % 10)));
    let missing = 100 - percents.iter().sum::<u32>();
    by_remainder.into_iter().take(missing as usize).for_each(|i| percents[i] += 1);
    percents
}

#[derive(Serialize)]
pub(super) struct Thought {
    moves: Vec<Valued>,
    depth: u32,
    nodes: u64,
    settled: bool,
    solving: bool,
}

impl Thought {
    pub fn new(game: &Game, analysis: &PositionAnalysis, tables: &Tables) -> Self {
        let is_open = |valued: &&ValuedMove| {
            valued.value().source() != Source::Book
                && valued.value().certainty() != Certainty::Exact
        };
        // The depth of a move from the book or the tables says nothing of the search.
        let depth = analysis.moves().iter().filter(is_open).map(ValuedMove::depth).min();
        Self {
            moves: Valued::all(game, analysis.moves()),
            depth: depth.unwrap_or(0),
            nodes: analysis.nodes(),
            settled: depth.is_none(),
            solving: game.position().board().seeds() <= tables.max_seeds(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percents_add_up_to_100_and_keep_100_for_a_certainty() {
        for (win, draw) in (0..=1000).flat_map(|win| (0..=1000 - win).map(move |d| (win, d))) {
            let chances = [win, draw, 1000 - win - draw];
            let shown = percents(Wdl { win, draw, loss: chances[2] });
            assert_eq!(shown.iter().sum::<u32>(), 100);
            for (percent, chance) in shown.into_iter().zip(chances) {
                assert!((10 * percent).abs_diff(chance) < 10, "{chances:?}");
                assert_eq!(percent == 100, chance == 1000, "{chances:?}");
            }
        }
    }
}
