//! A match's report for people.

use std::{collections::BTreeMap, fmt::Display};

use crate::{
    arena::{Elo, Report, SprtState, Standing},
    cli::table::plain_table,
};

pub(super) fn title(report: &Report) -> String {
    match &report.engines[..] {
        [first, second] => format!("{} v {}", first.name, second.name),
        engines => format!("{} of {} engines", report.format.replace('_', " "), engines.len()),
    }
}

/// The state of a running match in one line.
pub(super) fn summary(report: &Report) -> String {
    let mut parts = vec![format!("{} games", report.games)];
    if let [first, _] = &report.engines[..] {
        parts.push(record(&first.overall));
        parts.extend(first.overall.elo.map(|elo| format!("Elo {}", interval(elo))));
    } else if let Some((_, leader)) = report.ranking().first() {
        parts.push(format!("{} leads with {}", leader.name, percentage(&leader.overall)));
    }
    parts.extend(report.sprt.map(|sprt| format!("LLR {:.2}", sprt.llr)));
    parts.join(", ")
}

pub(super) fn report(report: &Report) -> String {
    let mut lines = vec![heading(report)];
    match &report.engines[..] {
        [first, _] => lines.extend(head_to_head(&first.overall)),
        _ => lines.extend([String::new(), cross_table(report), String::new(), scale(report)]),
    }
    lines.extend(report.sprt.map(|sprt| labelled("SPRT", sprt_state(sprt))));
    lines.extend(best_of(report).map(|result| labelled("Match", result)));
    lines.push(labelled("Endings", counts(&report.endings)));
    if report.repeated_games > 0 {
        let count = report.repeated_games;
        let remark = format!("{count} games copy an earlier one, and count for no Elo or verdict");
        lines.push(labelled("Copies", remark));
    }
    if report.exhausted {
        let remark = "the engines only repeat their games, so a verdict needs more openings";
        lines.push(labelled("Stopped", remark.to_owned()));
    }
    lines.extend([String::new(), times_and_forfeits(report)]);
    lines.join("\n")
}

fn heading(report: &Report) -> String {
    let runs = report.seeds.len();
    let mut parts = vec![format!("{} games", report.games), report.rules.to_owned()];
    parts.extend((runs > 1).then(|| format!("{runs} runs")));
    parts.extend((!report.complete).then(|| "unfinished".to_owned()));
    format!("{}: {}", title(report), parts.join(", "))
}

fn labelled(label: &str, text: String) -> String {
    format!("{label:<9}{text}")
}

fn head_to_head(first: &Standing) -> [String; 3] {
    let [none, half, one, most, both] = first.pentanomial.0;
    [
        labelled("Score", format!("{} ({})", record(first), percentage(first))),
        labelled(
            "Elo",
            first.elo.map_or("no pair of games yet".into(), |e| interval(e) + " at 95%"),
        ),
        labelled("Pairs", format!("{none}, {half}, {one}, {most}, {both} with 0 to 2 points")),
    ]
}

fn record(Standing { wins, draws, losses, .. }: &Standing) -> String {
    format!("+{wins} ={draws} -{losses}")
}

fn percentage(standing: &Standing) -> String {
    format!("{:.1}%", 100.0 * standing.share())
}

fn interval(Elo { estimate, low, high }: Elo) -> String {
    format!("{estimate:+.1} [{low:+.1}, {high:+.1}]")
}

fn sprt_state(SprtState { test, llr, lower_bound, upper_bound, accepted }: SprtState) -> String {
    let decision = accepted.map_or("undecided".to_owned(), |which| format!("{which} accepted"));
    let (elo0, elo1) = (test.elo0, test.elo1);
    format!("{decision}: LLR {llr:.2} [{lower_bound:.2}, {upper_bound:.2}] for Elo {elo0} v {elo1}")
}

fn best_of(report: &Report) -> Option<String> {
    let games = report.single_best_of()?;
    Some(match &report.winner {
        Some(winner) => format!("{winner} wins the best of {games}"),
        None => format!("the best of {games} is undecided"),
    })
}

fn counts(counts: &BTreeMap<impl Display, u64>) -> String {
    let parts: Vec<_> = counts.iter().map(|(what, count)| format!("{what} {count}")).collect();
    if parts.is_empty() { "none".to_owned() } else { parts.join(", ") }
}

fn cross_table(report: &Report) -> String {
    let ranking = report.ranking();
    let header = ["Engine", "Games", "Points", "Share", "Elo, 95%"].map(String::from);
    let header = header.into_iter().chain((1..=ranking.len()).map(|rank| format!("v {rank}")));
    let rows = (1..).zip(&ranking).map(|(rank, (_, engine))| {
        let overall = &engine.overall;
        let own = [
            format!("{rank} {}", engine.name),
            overall.games.to_string(),
            format!("{:.1}", overall.points),
            percentage(overall),
            engine.rating.map_or("-".to_owned(), interval),
        ];
        let against = ranking.iter().map(|&(other, _)| engine.against[other].as_ref());
        own.into_iter().chain(against.map(|met| met.map_or("-".to_owned(), record)))
    });
    plain_table(header, &[0], rows)
}

/// What the cross table's Elo means.
fn scale(report: &Report) -> String {
    let is_rated = report.engines.iter().all(|engine| engine.rating.is_some());
    let remark = match (is_rated, report.swept) {
        (false, _) => "too few pairs of games yet",
        (true, false) => "on one scale, with the average at 0",
        (true, true) => {
            "average 0; some engines took every point from the rest, so that gap is a guess"
        }
    };
    labelled("Elo", remark.to_owned())
}

fn times_and_forfeits(report: &Report) -> String {
    let header = ["Engine", "Limit", "Moves", "Time", "A move", "Longest", "Forfeits"];
    let rows = report.engines.iter().map(|engine| {
        let used = engine.time_used;
        let [total, longest] = [used.total, used.longest].map(|time| time.as_secs_f64());
        [
            engine.name.clone(),
            engine.limit.clone(),
            used.moves.to_string(),
            format!("{total:.1} s"),
            format!("{:.2} ms", 1000.0 * total / used.moves.max(1) as f64),
            format!("{:.1} ms", 1000.0 * longest),
            counts(&engine.forfeits),
        ]
    });
    plain_table(header, &[0], rows)
}
