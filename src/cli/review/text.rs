//! A review for the terminal.

use crate::{
    analysis::{
        Judgement, MoveCounts, OpeningScore, PlayCounts, PlayerScore, Results, Review,
        ReviewedMove, Scorecard,
    },
    cli::{table::plain_table, values},
    game::Side,
    notation::joined,
};

const SHOWN_PLIES: usize = 12;

pub(super) fn of_game(review: &Review) -> String {
    let players = [Side::South, Side::North].map(|side| (side, review.summary(side)));
    let [south, north] = [0, 1].map(|side| &players[side].1.name);
    let title = format!("{south} v {north}. Values are for the side that moved.");
    let summary = counts(players.map(|(side, player)| (side, player.play.all)));
    [title, moves(review), summary, review.story().join("\n")].join("\n\n")
}

fn moves(review: &Review) -> String {
    let row = |(ply, reviewed): (usize, &Option<ReviewedMove>)| {
        let mark = reviewed.as_ref().and_then(ReviewedMove::judgement).map_or("", Judgement::mark);
        let own: String = review.own_marks(ply).iter().map(|mark| format!("({mark}) ")).collect();
        let better = match reviewed {
            None => [String::new(), "not reviewed".to_owned()],
            Some(reviewed) if reviewed.is_imposed() => {
                [String::new(), "imposed opening".to_owned()]
            }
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

pub(super) fn of_scorecard(scorecard: &Scorecard) -> String {
    scorecard.players().map(player).collect::<Vec<_>>().join("\n\n")
}

fn player(player: &PlayerScore) -> String {
    let Results { games, wins, draws, losses } = player.results;
    let title = format!(
        "{}: {games} {}, {wins} won, {draws} drawn, {losses} lost",
        player.name,
        if games == 1 { "game" } else { "games" }
    );
    let PlayCounts { all, opening, middlegame, endgame } = player.play;
    let phases =
        [("Opening", opening), ("Middle game", middlegame), ("Endgame", endgame), ("All", all)];
    let openings = player.openings().map(|OpeningScore { side, opening, results }| {
        let counts = [results.games, results.wins, results.draws, results.losses];
        [opening.clone(), side.clone()].into_iter().chain(counts.map(|count| count.to_string()))
    });
    let header = ["Opening", "As", "Games", "Won", "Drawn", "Lost"];
    [title, counts(phases), plain_table(header, &[0, 1], openings)].join("\n\n")
}

fn counts(rows: impl IntoIterator<Item = (impl ToString, MoveCounts)>) -> String {
    let header =
        ["", "Accuracy", "Best moves", "Inaccuracies", "Mistakes", "Blunders", "Seeds lost"];
    let rows = rows.into_iter().map(|(name, counts)| {
        [
            name.to_string(),
            counts.accuracy().map_or("-".to_owned(), |share| format!("{:.0}%", 100.0 * share)),
            format!("{} of {}", counts.best_moves, counts.moves),
            counts.inaccuracies.to_string(),
            counts.mistakes.to_string(),
            counts.blunders.to_string(),
            format!("{:.1}", counts.lost_seeds()),
        ]
    });
    plain_table(header, &[0], rows)
}
