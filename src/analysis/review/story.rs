//! A review in a few sentences.

use super::Review;
use crate::game::{GameResult, Side};

impl Review {
    /// A move as players number it: `12. E` or `12... e`.
    pub(crate) fn label(&self, ply: usize) -> String {
        let (game, chosen) = (self.record.game(), self.record.game().moves()[ply]);
        let dots = if chosen.side() == Side::South { "." } else { "..." };
        format!("{}{dots} {chosen}", game.move_number(ply))
    }

    pub(crate) fn ending(&self) -> String {
        let (game, tags) = (self.record.game(), self.record.tags());
        if let Some(dispute) = self.record.dispute() {
            return format!("{}{}.", dispute[..1].to_uppercase(), &dispute[1..]);
        }
        if let Some((plies, end)) = game.first_end() {
            let more = if plies < game.moves().len() { ", though play went on" } else { "" };
            return format!("The game ended {end} by {}{more}.", end.ending().cause());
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
    pub(crate) fn story(&self) -> Vec<String> {
        let turn = match self.turning_point() {
            Some(ply) => format!("It turned at {}.", self.label(ply)),
            None => "No move was marked.".to_owned(),
        };
        let proof = self.proven_from().map(|(ply, south)| {
            let result = match south.result() {
                Some(GameResult::Win) => "South's win",
                Some(GameResult::Loss) => "North's win",
                _ => "The draw",
            };
            format!("{result} is proven from {} on.", self.label(ply))
        });
        [self.ending(), turn].into_iter().chain(proof).collect()
    }
}
