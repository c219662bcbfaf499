//! A game gone through move by move: what each was worth, what was better, and where it turned.

mod annotate;
mod page;

use serde::Serialize;

use super::Worth;
use crate::{
    game::{Move, Side},
    notation::Record,
    search::Info,
};

/// By how much of the expected score a move gives up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    fn of(lost_score: f64) -> Option<Self> {
        match lost_score {
            0.3.. => Some(Self::Blunder),
            0.15.. => Some(Self::Mistake),
            0.07.. => Some(Self::Inaccuracy),
            _ => None,
        }
    }

    pub const fn mark(self) -> &'static str {
        match self {
            Self::Inaccuracy => "?!",
            Self::Mistake => "?",
            Self::Blunder => "??",
        }
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Inaccuracy => "Inaccuracy",
            Self::Mistake => "Mistake",
            Self::Blunder => "Blunder",
        }
    }
}

/// One move of the game. Values are for the side that played it.
#[derive(Clone, Debug)]
pub(crate) struct Reviewed {
    pub played: Worth,
    pub best: Worth,
    /// Begins with the played move if no other is better.
    pub best_line: Vec<Move>,
}

impl Reviewed {
    /// `lines` has one for each legal move, best first.
    fn new(chosen: Move, lines: &[Info]) -> Option<Self> {
        let own = lines.iter().find(|info| info.line.first() == Some(&chosen))?;
        let rank = |info: &Info| (info.chances().points(), info.lead);
        let best = if rank(&lines[0]) > rank(own) { &lines[0] } else { own };
        Some(Self { played: Worth::of(own), best: Worth::of(best), best_line: best.line.clone() })
    }

    pub fn lost_score(&self) -> f64 {
        f64::from(self.best.wdl.points().saturating_sub(self.played.wdl.points())) / 1000.0
    }

    pub fn lost_seeds(&self) -> f64 {
        f64::from((self.best.lead - self.played.lead).max(0)) / 100.0
    }

    pub fn judgement(&self) -> Option<Judgement> {
        Judgement::of(self.lost_score())
    }

    pub fn was_best(&self) -> bool {
        self.best == self.played
    }
}

/// One player's moves.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Summary {
    pub name: String,
    pub moves: usize,
    pub best_moves: usize,
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
    /// In all.
    pub lost_seeds: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Review {
    pub record: Record,
    /// One for each move: `None` if it came after the game's end, or was not searched.
    pub moves: Vec<Option<Reviewed>>,
}

impl Review {
    /// `searches` has the lines of the position before each move.
    pub fn new(mut record: Record, searches: &[Vec<Info>]) -> Self {
        annotate::forget_review(&mut record);
        let moves = record.game.moves().iter().zip(searches);
        Self { moves: moves.map(|(&chosen, lines)| Reviewed::new(chosen, lines)).collect(), record }
    }

    /// The reviewed moves, each with its index.
    pub fn reviewed(&self) -> impl DoubleEndedIterator<Item = (usize, Move, &Reviewed)> + Clone {
        let moves = self.record.game.moves().iter().zip(&self.moves).enumerate();
        moves.filter_map(|(ply, (&chosen, reviewed))| Some((ply, chosen, reviewed.as_ref()?)))
    }

    pub fn summary(&self, side: Side) -> Summary {
        let own = self.reviewed().filter(|(_, chosen, _)| chosen.side() == side).map(|(.., r)| r);
        let count = |judgement| own.clone().filter(|r| r.judgement() == Some(judgement)).count();
        let name =
            self.record.tags.get(&side.to_string()).filter(|name| !matches!(*name, "" | "?"));
        Summary {
            name: name.map_or_else(|| side.to_string(), |name| name.replace(char::is_control, " ")),
            moves: own.clone().count(),
            best_moves: own.clone().filter(|reviewed| reviewed.was_best()).count(),
            inaccuracies: count(Judgement::Inaccuracy),
            mistakes: count(Judgement::Mistake),
            blunders: count(Judgement::Blunder),
            lost_seeds: (100.0 * own.fold(0.0, |sum, r| sum + r.lost_seeds())).round() / 100.0,
        }
    }

    /// The index of the last marked move that changed the likeliest result, or else of the dearest.
    pub fn turning_point(&self) -> Option<usize> {
        let likeliest = |Worth { wdl, .. }: Worth| {
            let chances = [wdl.loss, wdl.draw, wdl.win];
            (0..3).max_by_key(|&result| chances[result])
        };
        let marked = self.reviewed().filter(|(.., reviewed)| reviewed.judgement().is_some());
        let decisive = marked.clone().rfind(|(.., r)| likeliest(r.best) != likeliest(r.played));
        let dearest = || marked.max_by(|a, b| a.2.lost_score().total_cmp(&b.2.lost_score()));
        decisive.or_else(dearest).map(|(ply, ..)| ply)
    }

    /// The index of the first move after which the result is proven and stays the same, and what
    /// that move is worth to South.
    pub fn proven_from(&self) -> Option<(usize, Worth)> {
        let for_south = self.reviewed().rev().map(|(ply, chosen, reviewed)| {
            (ply, if chosen.side() == Side::South { reviewed.played } else { -reviewed.played })
        });
        let result = for_south.clone().next()?.1.proven_result()?;
        for_south.take_while(|(_, worth)| worth.proven_result() == Some(result)).last()
    }

    /// A move as players number it: `12. E` or `12... e`.
    pub fn label(&self, ply: usize) -> String {
        let (game, chosen) = (&self.record.game, self.record.game.moves()[ply]);
        let dots = if chosen.side() == Side::South { "." } else { "..." };
        format!("{}{dots} {chosen}", game.move_number(ply))
    }

    fn ending(&self) -> String {
        let Record { game, tags, .. } = &self.record;
        if let Some((plies, end)) = game.first_end() {
            let more = if plies < game.moves().len() { ", though play went on" } else { "" };
            return format!("The game ended {end} by {}{more}.", end.ending().name());
        }
        let winner = tags.get("Winner").map(|winner| match winner {
            "-" => "a draw".to_owned(),
            _ => format!("a win for {winner}"),
        });
        let recorded = [tags.get("Result").or(winner.as_deref()), tags.get("Termination")];
        match recorded.into_iter().flatten().collect::<Vec<_>>().join(", ") {
            recorded if recorded.is_empty() => "The game was not played to its end.".to_owned(),
            recorded => format!("The record gives {}.", recorded.replace(char::is_control, " ")),
        }
    }

    /// The result, where the game turned, and from where it is proven, a sentence each.
    pub fn story(&self) -> Vec<String> {
        let turn = match self.turning_point() {
            Some(ply) => format!("It turned at {}.", self.label(ply)),
            None => "No move was marked.".to_owned(),
        };
        let proof = self.proven_from().map(|(ply, south)| {
            let result = match south.proven_result() {
                Some("win") => "South's win",
                Some("loss") => "North's win",
                _ => "The draw",
            };
            format!("{result} is proven from {} on.", self.label(ply))
        });
        [self.ending(), turn].into_iter().chain(proof).collect()
    }
}
