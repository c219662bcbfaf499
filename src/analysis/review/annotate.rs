//! A review written into its game's record, and taken out again.

use super::{Judgement, Review};
use crate::{
    game::Move,
    notation::{Annotation, Record},
};

/// Enough of a better line to show its point.
const SHOWN_PLIES: usize = 12;
const SIGNATURE: &str = "(Bonduc: ";
/// Follows our judgement of a move that the user has marked.
const NOT_OUR_MARK: &str = ", though marked";

impl Review {
    /// The user's tags, comments and marks stay, and our remarks come after them in brackets.
    pub(crate) fn annotated(&self) -> Record {
        let mut record = self.record.clone();
        if record.tags.get("Annotator").is_none() {
            record.tags.set("Annotator", concat!("Bonduc ", env!("CARGO_PKG_VERSION")));
        }
        for (ply, _, reviewed) in self.reviewed() {
            let note = record.annotate(ply);
            let mut remark = format!("{:+.2}", reviewed.played().lead());
            remark.extend(reviewed.played().result().map(|result| format!(", a proven {result}")));
            if let Some(judgement) = reviewed.judgement() {
                let (name, better, seeds) =
                    (judgement.name(), reviewed.best().first(), reviewed.best().value.lead());
                let whose = if note.mark.is_empty() { "" } else { NOT_OUR_MARK };
                remark += &format!("; {name}{whose}: {better} gives {seeds:+.2}");
                note.alternative = reviewed.best().pv.iter().copied().take(SHOWN_PLIES).collect();
                if note.mark.is_empty() {
                    note.mark = judgement.mark().to_owned();
                }
            }
            note.add_comment(&format!("{SIGNATURE}{remark})"));
        }
        record
    }
}

/// Leaves only what the user wrote. A remark or a line that has been reworded is theirs.
pub(super) fn forget_review(record: &mut Record) {
    record.annotations.values_mut().for_each(forget_remark);
}

fn forget_remark(note: &mut Annotation) {
    let Some((before, rest)) = note.comment.split_once(SIGNATURE) else { return };
    let Some((remark, after)) = rest.split_once(')') else { return };
    let (value, criticism) = remark.split_once("; ").unzip();
    let criticism = criticism.map(Criticism::read);
    if !is_value(value.unwrap_or(remark)) || matches!(criticism, Some(None)) {
        return;
    }
    let mut after = after.to_owned();
    if let Some(Criticism { judgement, is_our_mark, better }) = criticism.flatten() {
        after = without_line(&after, better).unwrap_or(after);
        if is_our_mark && note.mark == judgement.mark() {
            note.mark.clear();
        }
    }
    let users = format!("{before} {after}");
    note.comment.clear();
    note.add_comment(&users);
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
        let (head, advice) = text.split_once(": ")?;
        let name = head.strip_suffix(NOT_OUR_MARK).unwrap_or(head);
        let (better, _) = advice.split_once(" gives ").filter(|(_, seeds)| is_value(seeds))?;
        Some(Self {
            judgement: Judgement::ALL.into_iter().find(|known| known.name() == name)?,
            is_our_mark: name == head,
            better: Move::from_letter(better.parse().ok()?)?,
        })
    }
}

/// The better line comes back from a file as part of the comment.
fn without_line(comment: &str, first: Move) -> Option<String> {
    let (before, rest) = comment.split_once(&format!("( {first}"))?;
    let (moves, after) = rest.split_once(')')?;
    let is_plain = |c: char| Move::from_letter(c).is_some() || "+0123456789 ".contains(c);
    moves.chars().all(is_plain).then(|| format!("{before}{after}"))
}
