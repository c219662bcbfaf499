//! The engine inside the tables.

use bonduc::{Engine, Limits, Rules, Tables};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{
    duel::Duel,
    home::{Home, assert_has},
};

/// A game's last capture led here. After these moves the bare board is a draw, but North's only
/// move repeats an earlier one.
pub const BEFORE_A_LOOP: &str = "1-0-0-0-0-1-0-0-0-0-0-0-23-23-S";
pub const INTO_THE_LOOP: &str = "FaAbBcCdDeE";

#[test]
fn the_result_is_kept_when_one_seed_decides() {
    for (rules, layers) in
        [(Rules::Abapa, &[2, 3, 4, 6, 7, 9, 11, 13][..]), (Rules::Awari, &[4, 7])]
    {
        let mut engine = Engine::new().unwrap();
        engine.set_option("TablePath", "none").unwrap();
        let (tables, random) = (Tables::built_in(rules), ChaCha8Rng::seed_from_u64(1));
        let mut duel = Duel { engine, tables, limits: Limits::nodes(3000), random };
        for &seeds in layers {
            assert_eq!(duel.spoilt_games(seeds, 30), []);
        }
    }
}

#[test]
fn the_history_decides_what_the_engine_reports() {
    let script = format!("position fen {BEFORE_A_LOOP} moves {INTO_THE_LOOP}\ngo depth 9");
    let answer = Home::new().feed("--option UCI_ShowWDL=true", script).success();
    assert_has(&answer, "score cp -200 wdl 0 0 1000");
    assert_has(&answer, "bestmove f");
}

#[test]
fn a_search_above_the_tables_probes_them_and_gives_their_score() {
    let home = Home::new();
    let position = "0-0-0-0-0-1-1-2-3-4-3-0-17-17-S";
    let answer = home.feed("", format!("position fen {position}\ngo depth 3")).success();
    let solved = home.json(&format!("solve {position}"));
    let lead = solved["south"].as_i64().unwrap() - solved["north"].as_i64().unwrap();
    assert_eq!(solved["exact"], true);
    assert_has(&answer, &format!("score cp {} ", 100 * lead));
    assert!(answer.contains(" tbhits ") && !answer.contains(" tbhits 0 "), "{answer}");
}
