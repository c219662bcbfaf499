//! The fuzzer's way in to the reader, whose types are private.

use super::{Ogn, Pgn, SiteFen, bare, read_games, read_position, read_text};
use crate::game::Rules;

/// Reads `bytes` as a position and as a file of games, and returns whether either worked.
///
/// # Panics
///
/// If a game that was read doesn't come back the same through each notation.
pub fn exercise_reader(bytes: &[u8]) -> bool {
    let Ok(text) = read_text(bytes) else { return false };
    let records = read_games(&text, Rules::Abapa).map(|games| games.records).unwrap_or_default();
    for record in &records {
        let (game, rules) = (&record.game, record.game.start().rules());
        for written in [Ogn(record).to_string(), Pgn(record).to_string(), bare(game)] {
            let again = read_games(&written, rules).unwrap_or_else(|e| panic!("{e}: {written}"));
            assert!(again.records.iter().map(|again| &again.game).eq([game]), "{written}");
        }
        let again = read_position(&SiteFen(game.position(), 1).to_string(), rules);
        assert_eq!(again.map(|(setup, _)| setup.position), Ok(game.position()));
    }
    read_position(&text, Rules::Abapa).is_ok() || !records.is_empty()
}
