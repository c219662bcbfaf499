//! An output replaces only a file of its own kind that the user named for it.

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
    home.refuses("convert g-2 --out g", "would lose an input");
    home.refuses("review g-2 --ogn g", "would lose an input");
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

#[cfg(unix)]
#[test]
fn a_man_page_is_replaced_whole_through_a_link_and_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    const OLD: &str = ".TH bonduc 1 old";
    let home = home_with(OLD);
    link(&home, "sub/bonduc.1", "../mine");
    fs::hard_link(home.path("mine"), home.path("old")).unwrap();
    fs::set_permissions(home.path("mine"), fs::Permissions::from_mode(0o640)).unwrap();
    home.run("man sub");
    assert_has(&home.read("mine"), ".SH SYNOPSIS");
    assert_eq!(home.read("old"), OLD, "no page is written in place");
    assert_eq!(fs::metadata(home.path("mine")).unwrap().permissions().mode() & 0o777, 0o640);
    let mut files = fs::read_dir(home.path("sub")).unwrap();
    assert!(files.all(|file| file.unwrap().path().extension().unwrap() == "1"));
}

const ENDING: &str = "0-0-1-0-2-1-1-1-0-2-1-0-20-19-S";

#[test]
fn no_output_replaces_a_file_of_another_kind_and_each_replaces_its_own() {
    let home = home_with(MINE);
    home.write("notes", "Buy seeds on Friday.");
    home.run("train new --width 128 --out network");
    let commands = [
        format!("solve {ENDING} --proof"),
        format!("solve {ENDING} --checkpoint"),
        "review Ec --depth 1 --html".to_owned(),
        "puzzles --out".to_owned(),
        "train sizes --samples 10 --out".to_owned(),
        "convert Ec --to moves --out".to_owned(),
    ];
    let own = |index| format!("own-{index}");
    for (index, command) in commands.iter().enumerate() {
        (0..2).for_each(|_| drop(home.run(&format!("{command} {}", own(index)))));
    }
    for (index, command) in commands.iter().enumerate() {
        let others = (0..commands.len()).filter(|&other| other != index).map(own);
        let others = others.filter(|name| home.path(name).exists());
        for name in others.chain(["mine", "notes", "network"].map(String::from)) {
            let before = home.bytes(&name);
            home.refuses(&format!("{command} {name}"), "would lose");
            assert!(home.bytes(&name) == before, "{command} {name}");
        }
    }
    for command in ["review Ec --ogn", "convert Ec --out", "train fit data --samples 1 --out"] {
        home.refuses(&format!("{command} notes"), "would lose");
        home.refuses(&format!("{command} own-0"), "would lose");
    }
}

#[test]
fn a_file_of_the_right_kind_is_not_replaced_if_it_is_an_input_or_another_output() {
    let home = home_with("");
    home.run("train new --width 128 --out network");
    home.refuses("train fit data --samples 1 --network network --out network", "an input");
    home.refuses(&format!("solve {ENDING} --proof x --checkpoint ./x"), "name the same file");
    assert!(!home.path("x").exists());
}

#[test]
fn a_name_that_we_made_up_replaces_nothing() {
    let home = home_with("Ec * Cf *");
    home.write("g-2.ogn", MINE);
    for command in ["convert mine --out", "review mine --ogn", "review mine --html"] {
        home.refuses(&format!("{command} g.ogn"), "g-2.ogn: writing over it would lose");
    }
    assert!(home.read("g-2.ogn") == MINE && !home.path("g-1.ogn").exists());

    (0..2).for_each(|_| drop(home.run("man sub")));
    home.write("sub/bonduc-solve.1", MINE);
    home.refuses("man sub", "would lose");
}
