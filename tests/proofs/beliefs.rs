//! What the playing search believes is called proven only once the prover agrees.

use std::time::Duration;

use bonduc::{Control, Engine, Game, Limits, Rules, answer_board};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::{
    home::{Home, assert_has, reseal},
    soundness::random_game,
};

#[test]
fn what_analysis_calls_proven_holds_under_the_history() {
    let (mut small, mut large) = (Engine::light().unwrap(), Engine::new().unwrap());
    small.set_option("Hash", "1").unwrap();
    let (mut random, mut proven) = (ChaCha8Rng::seed_from_u64(4), 0);
    for _ in 0..60 {
        let (game, limits) = (random_game(12, Rules::Abapa, &mut random), Limits::nodes(20_000));
        let truth = large.solve(&game.clone().into(), &limits, &Control::new());
        for valued in small.analyse(&game, &limits, &Control::new(), |_| {}).moves() {
            let truth =
                truth.moves().iter().find(|it| it.first() == valued.first()).unwrap().value();
            assert!(valued.value().bounds().any(|lead| truth.bounds().contains(&lead)), "{game:?}");
            proven += usize::from(valued.value().result().is_some());
        }
    }
    assert!(proven > 40, "{proven}");
}

#[test]
fn a_win_that_the_prover_has_not_seen_is_an_estimate() {
    let game = Game::new("2-1-2-1-1-0-3-0-3-3-0-0-21-11-S".parse().unwrap());
    let win = |limits: &Limits| {
        let found = Engine::new().unwrap().search(&game, limits, &Control::new(), |_| {});
        found.lines[0].value().chances().win
    };
    let mut limits = Limits::nodes(50_000);
    assert_eq!(win(&limits), 1000);
    // A timed search doesn't call the prover.
    limits.move_time = Some(Duration::from_secs(3600));
    assert_eq!(win(&limits), 999);
}

#[test]
fn the_marks_of_format_1_count_only_once_they_are_proved_again() {
    let (home, line) = (Home::new(), "AaFbDaCaBcDdDeCf");
    home.run(&format!("book grow --book b --nodes 20000 --from {line} --positions 17"));
    let is_proven =
        || home.json(&format!("book show --book b {line}"))["moves"][0]["proven"] == true;
    assert!(is_proven());

    // Format 1 has the same records, but not the sizes of their groups.
    let mut bytes = home.bytes("b");
    bytes.drain(80..104);
    let body = bytes.len() as u64 - 64;
    bytes[12] = 1;
    bytes[16..24].copy_from_slice(&body.to_le_bytes());
    reseal(&mut bytes);
    home.write("b", bytes);
    assert!(!is_proven());
    assert_has(&home.run("book prove --book b"), "of them new");
    assert!(is_proven());
}

#[test]
fn the_board_gets_a_proof_or_hears_that_there_is_none() {
    let ask = |start: &str, milliseconds: u16| {
        let game = format!(r#"{{"rules":"abapa","start":"{start}","moves":""}}"#);
        let request =
            format!(r#"{{"request":"prove","game":{game},"milliseconds":{milliseconds}}}"#);
        let reply = answer_board(&mut Engine::new().unwrap(), request.as_bytes(), &Control::new());
        serde_json::from_str::<Value>(&reply).unwrap()["answer"].take()
    };
    let proof = &ask("1-0-2-1-3-1-2-0-1-3-1-1-16-16-S", u16::MAX)["proof"];
    assert_eq!(proof["result"], "a draw");
    assert_eq!(proof["analysis"]["moves"][0]["proven_result"], "draw");
    let open = ask("4-4-4-4-4-4-4-4-4-4-4-4-0-0-S", 1);
    assert!(open["nodes"].is_u64() && open["proof"].is_null());
}

#[test]
fn the_board_holds_a_new_value_to_what_it_has_seen_proven() {
    let proven = r#"[{"bounds":[-12,-2],"source":"proof","line":"Ab"}]"#;
    let game = r#"{"rules":"abapa","start":"3-4-5-4-4-4-4-4-4-4-5-3-0-0-S","moves":""}"#;
    let request =
        format!(r#"{{"request":"analyse","game":{game},"milliseconds":1,"proven":{proven}}}"#);
    let reply = answer_board(&mut Engine::new().unwrap(), request.as_bytes(), &Control::new());
    let reply: Value = serde_json::from_str(&reply).unwrap();
    for valued in reply["answer"]["moves"].as_array().unwrap() {
        assert_eq!(valued["proven_result"] == "loss", valued["move"] == "A", "{valued}");
    }
}
