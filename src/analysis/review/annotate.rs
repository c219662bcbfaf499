//! A review written into its game's record, and taken out again.

use super::judgement::{Judgement, ReviewedMove};
use crate::{
    game::Move,
    notation::{Mark, NodeId, Record},
};

/// Enough of a better line to show its point.
const SHOWN_PLIES: usize = 12;
const SIGNATURE: &str = "(Bonduc: ";
/// Follows our judgement of a move that the user has marked.
const NOT_OUR_MARK: &str = ", though marked";

/// Adds a value to each reviewed move, and a mark and the better line to each error.
pub(super) fn annotate(record: &mut Record, moves: &[Option<ReviewedMove>]) {
    if record.tags.get("Annotator").is_none() {
        record.tags.set("Annotator", concat!("Bonduc ", env!("CARGO_PKG_VERSION")));
    }
    for (ply, reviewed) in moves.iter().enumerate() {
        let Some(reviewed) = reviewed else { continue };
        let (parent, node) = (record.main_line()[ply], record.main_line()[ply + 1]);
        let mut remark = format!("{:+.2}", reviewed.played().lead());
        remark.extend(reviewed.played().result().map(|result| format!(", a proven {result}")));
        if let Some(judgement) = reviewed.judgement() {
            let (better, seeds) = (reviewed.best().first(), reviewed.best().value.lead());
            let marks = &mut record.annotation_mut(node).marks;
            let is_marked = marks.iter().any(|mark| mark.judges_move());
            if !is_marked {
                marks.splice(..0, Mark::from_symbol(judgement.mark()));
            }
            let whose = if is_marked { NOT_OUR_MARK } else { "" };
            remark += &format!("; {judgement}{whose}: {better} gives {seeds:+.2}");
            let mut line = reviewed.best().pv.iter().take(SHOWN_PLIES);
            line.try_fold(parent, |at, &chosen| record.add_child(at, chosen).ok());
        }
        record.annotation_mut(node).add_comment(&format!("{SIGNATURE}{remark})"));
    }
}

/// Leaves only what the user wrote. A remark or a line that has been reworded is theirs.
pub(super) fn forget_review(record: &mut Record) {
    for plies in 1..record.main_line().len() {
        forget_remark(record, record.main_line()[plies]);
    }
}

fn forget_remark(record: &mut Record, node: NodeId) {
    let comment = record[node].annotation().comment.clone();
    let Some((before, rest)) = comment.rsplit_once(SIGNATURE) else { return };
    let Some((remark, after)) = rest.split_once(')') else { return };
    let (value, criticism) = remark.split_once("; ").unzip();
    let criticism = criticism.map(Criticism::read);
    if !is_value(value.unwrap_or(remark)) || matches!(criticism, Some(None)) {
        return;
    }
    let mut after = after.to_owned();
    if let Some(Criticism { judgement, is_our_mark, better }) = criticism.flatten() {
        match (without_line(&after, better), our_variation(record, node, better)) {
            (Some(rest), _) => after = rest,
            (None, Some(variation)) => record.remove(variation),
            (None, None) => {}
        }
        let ours = Mark::from_symbol(judgement.mark()).filter(|_| is_our_mark);
        record.annotation_mut(node).marks.retain(|&mark| Some(mark) != ours);
    }
    let annotation = record.annotation_mut(node);
    annotation.comment.clear();
    annotation.add_comment(before);
    annotation.add_comment(&after);
}

/// The variation that we gave in place of `node`'s move, unless the user has added to it.
fn our_variation(record: &Record, node: NodeId, first: Move) -> Option<NodeId> {
    let is_plain =
        |id: NodeId| record[id].annotation().is_empty() && record[id].children().len() < 2;
    let variations = &record[record[node].parent()?].children()[1..];
    variations.iter().copied().rfind(|&start| {
        let mut line = record.line_from(start);
        record[start].last_move() == Some(first)
            && line.clone().count() <= SHOWN_PLIES
            && line.all(is_plain)
    })
}

/// Such as `+0.35` or `-12.00, a proven loss`.
fn is_value(text: &str) -> bool {
    let (seeds, result) = text.split_once(", a proven ").unwrap_or((text, "win"));
    seeds.parse::<f64>().is_ok() && matches!(result, "win" | "draw" | "loss")
}

/// What we said of an error.
struct Criticism {
    judgement: Judgement,
    is_our_mark: bool,
    better: Move,
}

impl Criticism {
    fn read(text: &str) -> Option<Self> {
        let (head, rest) = text.split_once(": ")?;
        let name = head.strip_suffix(NOT_OUR_MARK).unwrap_or(head);
        let (better, _) = rest.split_once(" gives ").filter(|(_, seeds)| is_value(seeds))?;
        Some(Self {
            judgement: name.parse().ok()?,
            is_our_mark: name == head,
            better: Move::from_letter(better.parse().ok()?)?,
        })
    }
}

/// Takes our better line out of a comment, where the first release's `convert` put variations.
fn without_line(comment: &str, first: Move) -> Option<String> {
    let (before, rest) = comment.split_once(&format!("( {first}"))?;
    let (moves, after) = rest.split_once(')')?;
    let is_plain = |c: char| Move::from_letter(c).is_some() || "+0123456789 ".contains(c);
    moves.chars().all(is_plain).then(|| format!("{before}{after}"))
}
