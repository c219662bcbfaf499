//! `bonduc train`, and the options that change how the engine judges and chooses.

use crate::home::{Home, PROGRAM, assert_has};

fn first_loss(report: &str) -> f64 {
    report.split("tables, ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn a_network_is_trained_from_nothing_on_pooled_data_and_plays() {
    let home = Home::new();
    home.run("train new --out blank --width 128");
    let play = "train play --network blank --games 100 --nodes 20";
    home.run(&format!("{play} --out a --seed 1 --threads 1"));
    home.run(&format!("{play} --out b --seed 1 --threads 2"));
    assert_eq!(
        home.bytes("a/seed-1-000000000-000000100.data"),
        home.bytes("b/seed-1-000000000-000000100.data")
    );
    assert_has(&home.run(&format!("{play} --out a --seed 1")), "0 games played");
    let more = home.run(&format!("{} --out a --seed 1", play.replace("100", "130")));
    assert!(more.starts_with("30 games played") && more.contains("100 games were there"), "{more}");
    home.run(&format!("{play} --out c --seed 2"));

    let fit = |flags: &str| home.run(&format!("train fit a c --network blank --threads 2 {flags}"));
    let before = fit("--out idle --samples 1 --rate 0");
    let after = fit("--out trained --samples 320000 --rate 0.02");
    assert!(first_loss(&after) < 0.9 * first_loss(&before), "{before}{after}");
    fit("--out again --samples 320000 --rate 0.02");
    assert_eq!(home.bytes("trained"), home.bytes("again"));

    let line = |flags: &str| {
        let answer = home.feed(flags, "ugi\ngo depth 3").success();
        answer.rsplit(" score ").next().unwrap().split(" nps").next().unwrap().to_owned()
    };
    assert_ne!(line("--option EvalFile=trained"), line(""));
    home.write("cut", &home.bytes("trained")[..999]);
    assert_has(&home.feed("--option EvalFile=cut", "").success(), "cut: truncated");
    assert_eq!(line("--option EvalFile=cut"), line(""));
}

#[test]
fn the_recipe_goes_on_from_its_last_round_and_keeps_to_its_settings() {
    let home = Home::new();
    let recipe = "train recipe --out run --width 128 --scale 0.000001 --threads 2";
    let whole = home.feed(recipe, "");
    assert_has(&whole.err, "tables to 13 seeds");
    assert_has(&whole.err, "round 1: held-out loss");
    let last = whole.success().trim().to_owned();
    let network = home.bytes(&last);
    assert!(network != home.bytes("run/round-16.net"));

    std::fs::remove_file(home.path(&last)).unwrap();
    let resumed = home.feed(recipe, "");
    assert!(resumed.err.contains("round 17:") && !resumed.err.contains("round 16:"));
    assert!(home.bytes(&last) == network);
    home.refuses(&format!("{recipe} --seed 1"), "began with --width 128 --scale 0.000001 --seed 0");
    home.refuses("train recipe --out other --scale 0", "above 0");
    std::fs::remove_file(home.path("run/settings")).unwrap();
    home.refuses(recipe, "round-17.net: no recipe in this folder made it");
}

#[test]
fn a_higher_skill_level_beats_a_lower_one() {
    let engine = |level: u8| format!("--engine '{PROGRAM}' --option SkillLevel={level}");
    let (high, low) = (engine(6), engine(1));
    let flags = "--option Seed=1 --option Hash=1 --nodes 100 --games 20 --out games";
    let report = Home::new().json(&format!("match {flags} {high} {low}"));
    assert!(report["engines"][0]["wins"].as_u64() >= Some(18), "{report}");
}

#[test]
fn the_seed_decides_the_proof_sizes() {
    let home = Home::new();
    let trained = |seed: u8| {
        home.run(&format!("train sizes --out sizes --samples 1 --seed {seed}"));
        home.bytes("sizes")
    };
    let first = trained(1);
    assert!(first == trained(1) && first != trained(2));
    assert_eq!(first.len(), include_bytes!("../../assets/proof-sizes.net").len());
}
