//! A review for the terminal.

use crate::{
    analysis::{Judgement, PlayerSummary, Review, ReviewedMove},
    cli::{table::plain_table, values},
    game::Side,
    notation::joined,
};

const SHOWN_PLIES: usize = 12;

pub(super) fn of(review: &Review) -> String {
    let players = [Side::South, Side::North].map(|side| (side, review.summary(side)));
    let [south, north] = [0, 1].map(|side| &players[side].1.name);
    let title = format!("{south} v {north}. Values are for the side that moved.");
    [title, moves(review), summary(&players), review.story().join("\n")].join("\n\n")
}

fn moves(review: &Review) -> String {
    let row = |(ply, reviewed): (usize, &Option<ReviewedMove>)| {
        let mark = reviewed.as_ref().and_then(ReviewedMove::judgement).map_or("", Judgement::mark);
        let own: String = review.own_marks(ply).iter().map(|mark| format!("({mark}) ")).collect();
        let better = match reviewed {
            None => [String::new(), "not reviewed".to_owned()],
            Some(reviewed) if reviewed.was_best() => Default::default(),
            Some(reviewed) => [
                format!("{:.2}", reviewed.lost_seeds()),
                format!("{:.SHOWN_PLIES$}", joined(reviewed.best().pv())),
            ],
        };
        (
            format!("{own}{}{mark:<2}", review.label(ply)),
            reviewed.as_ref().map(ReviewedMove::played),
            better,
        )
    };
    values::table(["Cost", "Better"], review.moves().iter().enumerate().map(row))
}

fn summary(players: &[(Side, PlayerSummary)]) -> String {
    let header = ["", "Best moves", "Inaccuracies", "Mistakes", "Blunders", "Seeds lost"];
    let rows = players.iter().map(|(side, player)| {
        [
            side.to_string(),
            format!("{} of {}", player.best_moves, player.moves),
            player.inaccuracies.to_string(),
            player.mistakes.to_string(),
            player.blunders.to_string(),
            format!("{:.1}", player.lost_seeds),
        ]
    });
    plain_table(header, &[0], rows)
}
