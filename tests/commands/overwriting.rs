//! No output replaces another, or an input that it doesn't hold.

use std::fs;

use crate::home::{Home, assert_has};

const MINE: &str = "[South \"Ama\"]\n\n1. E! { my idea } ( 1. F ) c *\n";

fn home_with(text: &str) -> Home {
    let home = Home::new();
    home.write("mine", text);
    fs::create_dir(home.path("sub")).unwrap();
    home
}

#[cfg(unix)]
fn link(home: &Home, name: &str, target: &str) {
    std::os::unix::fs::symlink(target, home.path(name)).unwrap();
}

#[test]
fn the_input_is_not_replaced_by_less_than_it_holds() {
    let home = home_with(MINE);
    fs::hard_link(home.path("mine"), home.path("hard")).unwrap();
    for path in ["mine", "./mine", "sub/../mine", "hard"] {
        home.refuses(&format!("convert mine --to moves --out {path}"), "would lose");
        home.refuses(&format!("review mine --html {path}"), "would lose");
    }
    let mut piped = home.command("convert --to moves --out mine");
    let ran = piped.stdin(fs::File::open(home.path("mine")).unwrap()).output().unwrap();
    assert_has(&String::from_utf8_lossy(&ran.stderr), "would lose");
    assert_eq!(home.read("mine"), MINE);

    for (text, words) in [
        ("EcAd", "convert mine --to position --out mine"),
        ("[Variant \"Awari\"] Ec", "convert mine --to moves --out mine"),
        ("# from the club\nEc", "convert mine --out mine"),
        ("# from the club\nEc", "review mine --ogn mine"),
        ("Ec * EcE *", "convert mine --to pgn --out mine"),
        ("Ec * EcE *", "review mine --ogn mine"),
        ("Ec *\n[Variant \"Chess\"] 1. e4 *", "convert mine --out mine"),
    ] {
        let home = home_with(text);
        home.refuses(words, "would lose");
        assert_eq!(home.read("mine"), text);
    }
}

#[test]
fn the_input_may_be_replaced_where_nothing_is_lost() {
    let home = home_with(MINE);
    let before = home.run("convert mine");
    home.run("convert mine --to pgn --out mine");
    assert_has(&home.read("mine"), "[P1 \"Ama\"]");
    home.run("convert mine --out mine");
    assert_eq!(home.read("mine"), before);
    home.run("review mine --depth 1 --ogn mine");
    assert_has(&home.read("mine"), "my idea (Bonduc: ");

    home.write("mine", "[Event \"?\"]\n1. E c *\n1. C f *");
    home.run("convert mine --to moves --out mine");
    assert_eq!(home.read("mine"), "Ec *\nCf *\n");
}

#[test]
fn a_numbered_output_replaces_neither_the_input_nor_another_output() {
    let home = home_with("Ec * Cf *");
    home.write("g-2", "Ec * Cf *");
    home.refuses("convert g-2 --out g", "would lose its games");
    home.refuses("review g-2 --ogn g", "would lose its games");
    home.refuses("review mine --html ./x --ogn sub/../x", "name the same file");
    home.refuses("review mine --number 1 --html ./x --ogn x", "name the same file");
    assert!(!home.path("g-1").exists() && !home.path("x").exists());
}

#[cfg(unix)]
#[test]
fn links_are_seen_through() {
    let home = home_with(MINE);
    link(&home, "soft", "mine");
    link(&home, "folder", "sub");
    link(&home, "dangling", "folder/x");
    home.refuses("convert mine --to moves --out soft", "would lose");
    home.refuses("convert soft --to moves --out mine", "would lose");
    home.refuses("review mine --html dangling --ogn sub/x", "name the same file");
    link(&home, "g-1", "g-2");
    home.refuses("convert 'Ec * Cf *' --out g", "name the same file");
    link(&home, "loop", "loop");
    home.refuses("convert mine --out loop", "too many levels");
}

#[cfg(unix)]
#[test]
fn a_dangling_link_gets_an_ordinary_file_at_its_target() {
    let home = home_with("");
    link(&home, "link", "sub/second");
    link(&home, "sub/second", "target");
    home.run("convert Ec --to moves --out link");
    assert_eq!(home.read("sub/target"), "Ec\n");
    assert!(home.path("link").is_symlink());
    let mode = |name| fs::metadata(home.path(name)).unwrap().permissions();
    assert_eq!(mode("sub/target"), mode("mine"));
}
