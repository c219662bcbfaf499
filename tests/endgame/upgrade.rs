//! Files of format 1: using them as they are, and `bonduc tb upgrade`.

use std::fs::File;

use bonduc::{Position, Rules, Tables};

use crate::{
    files::{AWARI, with_awari_tables},
    formats::as_format_1,
    home::{Home, assert_has},
};

const NAMES: [&str; 2] = ["t/awari-09.tb", "t/awari-10.tb"];
const NINE_SEEDS: &str = "5-0-0-0-0-2-0-0-0-0-0-2-20-19-S";

/// With the files as they are in format 2.
fn with_old_tables() -> (Home, [Vec<u8>; 2]) {
    let home = with_awari_tables(10);
    let new = NAMES.map(|name| home.bytes(name));
    NAMES.iter().zip(&new).for_each(|(name, file)| home.write(name, as_format_1(file)));
    (home, new)
}

fn spoil(home: &Home, name: &str) -> Vec<u8> {
    let mut file = home.bytes(name);
    file[50_000] ^= 1;
    home.write(name, &file);
    file
}

fn nine_seeds() -> Position {
    NINE_SEEDS.parse::<Position>().unwrap().with_rules(Rules::Awari)
}

#[test]
fn an_upgrade_gives_the_files_that_a_build_would_and_happens_only_when_asked() {
    let (home, new) = with_old_tables();
    let solved = home.feed(&format!("solve {AWARI}"), format!("{NINE_SEEDS}\n{NINE_SEEDS}"));
    assert_eq!(solved.out.matches("Exact:     South 27, North 21").count(), 2);
    assert_eq!(solved.err.matches("bonduc tb upgrade --rules awari --dir=").count(), 1);
    let played = home.feed("--rules awari --option TablePath=t", "isready\nisready").success();
    assert_eq!(played.matches("tb upgrade").count(), 1, "{played}");
    home.run(&format!("tb build --seeds 11 {AWARI}"));
    assert!(home.bytes(NAMES[0]) == as_format_1(&new[0]));

    assert_has(&home.run(&format!("tb upgrade {AWARI}")), "Upgraded 2 ");
    assert!(NAMES.map(|name| home.bytes(name)) == new);
    assert_has(&home.run(&format!("tb upgrade {AWARI}")), "No awari table was there to upgrade");
    assert_eq!(home.feed(&format!("solve {NINE_SEEDS} {AWARI}"), "").err, "");
}

#[test]
fn an_upgrade_does_not_vouch_for_damage_or_race_a_build() {
    let (home, new) = with_old_tables();
    let (damaged, lock) = (spoil(&home, NAMES[0]), File::open(home.path("t/.awari.lock")).unwrap());
    lock.lock().unwrap();
    home.refuses(&format!("tb upgrade {AWARI}"), "another build or upgrade");
    lock.unlock().unwrap();
    home.refuses(&format!("tb upgrade {AWARI}"), "awari-09.tb: damaged");
    assert!(home.bytes(NAMES[0]) == damaged && home.bytes(NAMES[1]) == new[1]);
    home.refuses("tb upgrade --dir nowhere", "nowhere");
}

#[test]
fn a_file_of_format_1_is_checked_whole_as_it_is_opened() {
    let (home, _) = with_old_tables();
    spoil(&home, NAMES[1]);
    let (tables, errors) = Tables::open(&home.path("t"), Rules::Awari);
    assert_has(&errors[0].to_string(), "awari-10.tb: damaged");
    assert_eq!((tables.max_seeds(), tables.final_lead(nine_seeds())), (9, Some(6)));
}
