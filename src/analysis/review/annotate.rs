//! A review written into its game's record.

use super::Review;
use crate::notation::Record;

/// Enough of a better line to show its point.
const SHOWN_PLIES: usize = 12;

impl Review {
    /// The user's tags, comments and marks stay, and ours come after them.
    pub fn annotated(&self) -> Record {
        let mut record = self.record.clone();
        if record.tags.get("Annotator").is_none() {
            record.tags.set("Annotator", concat!("Bonduc ", env!("CARGO_PKG_VERSION")));
        }
        for (ply, _, reviewed) in self.reviewed() {
            let note = record.annotate(ply);
            let proof =
                reviewed.played.proven_result().map(|result| format!(", a proven {result}"));
            note.add_comment(&format!(
                "{:+.2}{}",
                reviewed.played.seeds(),
                proof.unwrap_or_default()
            ));
            let Some(judgement) = reviewed.judgement() else { continue };
            let (name, better, seeds) =
                (judgement.name(), reviewed.best_line[0], reviewed.best.seeds());
            note.add_comment(&format!("{name}: {better} gives {seeds:+.2}"));
            note.alternative = reviewed.best_line.iter().copied().take(SHOWN_PLIES).collect();
            if note.mark.is_empty() {
                note.mark = judgement.mark().to_owned();
            }
        }
        record
    }
}
