//! What the fuzzer checks of the reader and the writers.

use super::{
    playstrategy::SiteFen,
    read::{ReadOptions, read_games, read_position},
    record::Record,
};
use crate::game::Rules;

/// Reads `bytes` as a position and as a file of games, and returns whether either worked.
///
/// # Panics
///
/// If a game that was read doesn't come back the same through each notation.
pub fn exercise_reader(bytes: &[u8]) -> bool {
    let games = read_games(bytes, ReadOptions::default()).flatten();
    let count = games.inspect(|game| check_round_trips(&game.record)).count();
    read_position(&String::from_utf8_lossy(bytes), Rules::Abapa).is_ok() || count > 0
}

fn check_round_trips(record: &Record) {
    let (game, rules) = (record.game(), record.game().start().rules());
    let only_game = |text: &str| {
        let games = read_games(text.as_bytes(), ReadOptions::default().with_rules(rules));
        match &games.collect::<Vec<_>>()[..] {
            [Ok(game)] => game.record.clone(),
            other => panic!("{other:?} from {text}"),
        }
    };
    for text in [record.to_ogn(), record.to_pgn()] {
        let again = only_game(&text);
        assert!(again.has_same_tree(record), "{text}\nbecame\n{}", again.to_ogn());
    }
    assert_eq!(only_game(&record.to_moves()).game(), game);
    let again = read_position(&SiteFen(game.position(), 1).to_string(), rules);
    assert_eq!(again.map(|(setup, _)| setup.position), Ok(game.position()));
}
