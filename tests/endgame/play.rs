//! The engine inside the tables.

use bonduc::{Control, Engine, Game, Limits, Position, Rules, Side, Tables};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{
    boards::random_pits,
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
fn a_search_gives_a_brief_line_and_past_its_limit_only_the_reply() {
    let mut engine = Engine::new().unwrap();
    engine.set_option("TablePath", "none").unwrap();
    let game = Game::new("0-0-1-0-2-1-1-1-0-2-1-0-20-19-S".parse().unwrap());
    let mut plies = |nodes| {
        engine.search(&game, &Limits::nodes(nodes), &Control::new(), |_| {}).lines[0].line.len()
    };
    assert_eq!([plies(1), plies(1_000_000)], [2, 20]);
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

#[test]
fn a_search_that_is_cut_short_claims_no_false_loss() {
    let mut engine = Engine::new().unwrap();
    engine.set_option("Hash", "1").unwrap();
    engine.set_option("TablePath", "none").unwrap();
    let (home, mut random) = (Home::new(), ChaCha8Rng::seed_from_u64(1));
    home.run("tb build --rules awari --seeds 11 --dir tables");
    let (truth, mut losses) = (Tables::open(&home.path("tables"), Rules::Awari).0, 0);
    for nodes in (8..60).cycle().take(3000) {
        let pits = random_pits(11, &mut random);
        let position = Position::new(pits, [18, 19], Side::South, Rules::Awari).unwrap();
        engine.new_game();
        let found =
            engine.search(&Game::new(position), &Limits::nodes(nodes), &Control::new(), |_| {});
        if found.lines.first().is_some_and(|best| best.value().chances().loss == 1000) {
            assert!(truth.final_lead(position).unwrap() < 0, "{position} at {nodes} nodes");
            losses += 1;
        }
    }
    assert!(losses > 0);
}
