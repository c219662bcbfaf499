//! Growing books, browsing them, and playing from them.

use std::collections::{BTreeMap, BTreeSet};

use bonduc::{
    Book, Control, Engine, Game, Limits, Move, Position, ReadOptions, Rules, Side, read_games,
};
use rand::{Rng, SeedableRng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::home::{Home, assert_has, reseal};

const GROW: &str = "book grow --nodes 300";

fn score(row: &Value) -> f64 {
    row["win"].as_f64().unwrap() + row["draw"].as_f64().unwrap() / 2.0
}

#[test]
fn growth_goes_on_and_does_not_depend_on_the_threads() {
    let home = Home::new();
    home.run(&format!("{GROW} --book one --positions 60 --threads 1"));
    home.run(&format!("{GROW} --book two --positions 60 --threads 3"));
    assert_eq!(home.bytes("one"), home.bytes("two"));
    let more = home.feed(&format!("{GROW} --book two --positions 90"), "");
    assert_has(&more.err, "60 positions so far");
    assert_has(&more.success(), "two has 90 positions");
}

#[test]
fn values_back_up_along_the_main_line() {
    let home = Home::new();
    home.run(&format!("{GROW} --book book --positions 700"));
    let best =
        |moves: &str| home.json(&format!("book show --book book {moves}"))["moves"][0].clone();
    let root = best("");
    let line = root["line"].as_str().unwrap();
    assert!(line.len() > 3 && root["positions"].as_u64() > Some(10), "{root}");
    let last = best(&line[..line.len() - 1]);
    let for_south = if line.len() % 2 == 1 { score(&last) } else { 1.0 - score(&last) };
    assert!((score(&root) - for_south).abs() < 1e-9, "{root} {last}");
    assert_eq!(last["positions"], 0);
}

#[test]
fn a_leaf_has_one_move_until_the_book_grows_past_it() {
    let home = Home::new();
    let moves = || home.json("book show --book book")["moves"].as_array().unwrap().clone();
    home.run(&format!("{GROW} --book book --positions 1"));
    assert_eq!(moves().len(), 1);
    assert_has(&home.run("book show --book book"), "no value for the other moves");
    let answer = home.feed("--option BookFile=book", "go depth 9").success();
    assert_has(&answer, " nodes 0 ");
    assert_has(&answer, &format!("bestmove {}", moves()[0]["move"].as_str().unwrap()));
    home.run(&format!("{GROW} --book book --positions 2"));
    assert_eq!(moves().len(), 6);
}

/// The lines of at most `plies` that end where the book goes on, yet has a move with no value.
fn unfinished(book: &Book, game: &Game, plies: usize) -> Vec<String> {
    let page = book.look_up(game);
    let in_book = || page.moves().iter().filter(|row| row.positions() > 0 && plies > 0);
    let is_settled = || page.moves()[0].valued().value().result().is_some();
    let lacks_moves = page.moves().len() < game.legal_moves().count();
    let here = in_book().next().is_some() && lacks_moves && !is_settled();
    let below = in_book().flat_map(|row| {
        let mut next = game.clone();
        next.play(row.valued().first()).unwrap();
        unfinished(book, &next, plies - 1)
    });
    below.chain(here.then(|| game.position().to_string())).collect()
}

#[test]
fn growth_values_every_move_of_each_position_that_it_passes() {
    let home = Home::new();
    home.run(&format!("{GROW} --book book --positions 300"));
    let book = Book::open(&home.path("book")).unwrap();
    let start = Game::new(Position::start(Rules::Abapa));
    assert_eq!(unfinished(&book, &start, 20), [""; 0]);
}

#[test]
fn a_merge_keeps_the_moves_that_only_one_book_has_searched() {
    let home = Home::new();
    home.run("book grow --book leaf --positions 1 --nodes 600");
    home.run(&format!("{GROW} --book wide --positions 2"));
    home.run("book merge leaf wide --out both");
    assert_eq!(home.json("book show --book both")["moves"].as_array().unwrap().len(), 6);
}

#[test]
fn trimming_ends_a_line_once_it_is_decided_and_keeps_its_value() {
    let (home, lost) = (Home::new(), "AfBcCcDc");
    home.run(&format!("{GROW} --book whole --positions 30 --from {lost}"));
    home.run("book merge whole --out trimmed --trim");
    let moves = |book: &str, plies: usize| {
        let page = home.json(&format!("book show --book {book} {}", &lost[..plies]));
        page["moves"].as_array().unwrap().iter().map(score).collect::<Vec<_>>()
    };
    assert!((moves("whole", 8)[0] - 0.5).abs() > 0.48, "{:?}", moves("whole", 8));
    assert_eq!(moves("trimmed", 8), [] as [f64; 0]);
    assert_eq!(moves("trimmed", 6), moves("whole", 6));
}

#[test]
fn growth_goes_on_from_a_leaf_whose_one_move_is_a_proven_loss() {
    let home = Home::new();
    home.run(&format!("{GROW} --book book --positions 1"));
    let mut bytes = home.bytes("book");
    let value = bytes[112..130].chunks_mut(3).find(|value| *value != [0xFF; 3]).unwrap();
    value.copy_from_slice(&[0, 0x40, 0x70]);
    reseal(&mut bytes);
    home.write("book", bytes);
    assert_eq!(home.json("book show --book book")["moves"][0]["proven"], true);
    assert_has(&home.run(&format!("{GROW} --book book --positions 3")), "has 3 positions");
}

#[test]
fn books_grown_apart_are_joined() {
    let home = Home::new();
    home.run(&format!("{GROW} --book a --positions 20 --from A"));
    home.run(&format!("{GROW} --book f --positions 30 --from F"));
    assert_has(&home.run("book merge a f --out both"), "49 positions");
    let show = |book: &str, moves: &str| home.json(&format!("book show --book {book} {moves}"));
    assert_eq!(show("both", "A")["moves"], show("a", "A")["moves"]);
    assert_eq!(show("both", "F")["moves"], show("f", "F")["moves"]);
    home.run(&format!("{GROW} --book awari --positions 2 --rules awari"));
    home.refuses("book merge a awari --out mixed", "awari: a book for awari, not abapa");
}

#[test]
fn a_merge_keeps_the_longest_search_in_any_order() {
    let home = Home::new();
    for nodes in [10, 100, 1000] {
        home.run(&format!("book grow --nodes {nodes} --book n{nodes} --positions 7"));
    }
    let moves = |book: &str| home.json(&format!("book show --book {book}"))["moves"].clone();
    assert_ne!(moves("n1000"), moves("n100"));
    for (out, books) in [("one", "n1000 n10 n100"), ("two", "n10 n100 n1000")] {
        home.run(&format!("book merge {books} --out {out}"));
        assert_eq!(moves(out), moves("n1000"));
    }
}

/// Each position that the book's moves reach, with those moves in order of preference.
fn contents(book: &Book) -> BTreeMap<String, Vec<(Move, bonduc::Value)>> {
    let (mut found, mut open) = (BTreeMap::new(), vec![Position::start(Rules::Abapa)]);
    while let Some(position) = open.pop() {
        let moves = book.moves(&Game::new(position));
        let moves = Vec::from_iter(moves.iter().map(|valued| (valued.first(), valued.value())));
        if !moves.is_empty() && found.insert(position.to_string(), moves.clone()).is_none() {
            open.extend(moves.iter().map(|&(chosen, _)| position.play(chosen).unwrap()));
        }
    }
    found
}

#[test]
fn shorter_searches_change_no_value_and_no_choice_of_a_longer_one() {
    let home = Home::new();
    let contents = |name: &str| contents(&Book::open(&home.path(name)).unwrap());
    home.run("book grow --book long --positions 40 --nodes 2000");
    home.write("grown", home.bytes("long"));
    home.run("book grow --book grown --positions 200 --nodes 1");
    home.run("book grow --book short --positions 200 --nodes 20");
    home.run("book merge short long --out merged");
    // The effort stays with each value, although this book has had leaves of one node.
    home.run("book merge short grown --out both");
    let long = contents("long");
    for name in ["grown", "merged", "both"] {
        let after = contents(name);
        assert!(after.len() > 150, "{name}");
        for (position, moves) in &long {
            assert!(after[position].starts_with(moves), "{name} {position}");
        }
    }
}

#[test]
fn longer_searches_take_the_place_of_shorter_ones_below_them() {
    let home = Home::new();
    let start = |book: &str| home.json(&format!("book show --book {book}"))["moves"].clone();
    home.run(&format!("{GROW} --book book --positions 2"));
    home.run("book grow --book book --positions 30 --nodes 1");
    let before = start("book");
    home.run(&format!("{GROW} --book book --positions 60"));
    let after = start("book");
    for row in after.as_array().unwrap() {
        let reply = &home.json(&format!("book show --book book {}", row["move"].as_str().unwrap()));
        assert!((score(row) + score(&reply["moves"][0]) - 1.0).abs() < 0.011, "{row} {reply}");
    }
    let rows = after.as_array().unwrap().iter().zip(before.as_array().unwrap());
    assert!(rows.filter(|(after, before)| after["lead"] != before["lead"]).count() > 3);
}

#[test]
fn the_values_of_a_format_3_book_count_as_its_fewest_nodes_a_leaf() {
    let home = Home::new();
    let contents = |name: &str| contents(&Book::open(&home.path(name)).unwrap());
    // By `book grow --positions 12 --nodes 2000` of the release that wrote that format.
    for name in ["old", "shorter", "as-long"] {
        home.write(name, include_bytes!("../release/e7291fa/format-3.book"));
    }
    home.run("book grow --book shorter --positions 24 --nodes 1900");
    home.run("book grow --book as-long --positions 24 --nodes 2000");
    let old = contents("old");
    let is_kept =
        |new: BTreeMap<_, Vec<_>>| old.iter().all(|(at, moves)| new[at].starts_with(moves));
    assert_eq!(
        (old.len(), is_kept(contents("shorter")), is_kept(contents("as-long"))),
        (12, true, false)
    );
}

#[test]
fn growth_keeps_to_its_size_and_needs_the_tables_that_it_was_given() {
    let home = Home::new();
    home.refuses(&format!("{GROW} --book book --positions 3 --dir nowhere"), "nowhere");
    assert!(!home.path("book").exists());
    let grown = home.run(&format!("{GROW} --book book --positions 3 --from FfBeCd"));
    assert_has(&grown, "has 3 positions");
}

#[cfg(unix)]
#[test]
fn a_book_has_one_grower_by_any_name_and_a_signal_ends_a_long_leaf() {
    use std::{
        io::{BufRead, BufReader},
        process::Stdio,
    };

    let home = Home::new();
    home.run(&format!("{GROW} --book book --positions 2"));
    let before = home.bytes("book");
    std::os::unix::fs::symlink("book", home.path("link")).unwrap();
    let mut endless = home.command("book grow --book book --positions 3 --nodes 999999999999");
    let mut grower = endless.stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(grower.stderr.take().unwrap()).lines();
    assert_has(&notes.next().unwrap().unwrap(), "2 positions so far");

    let rival = home.feed(&format!("{GROW} --book link --positions 9"), "");
    home.program("sh").args(["-c", &format!("kill {}", grower.id())]).status().unwrap();
    grower.wait().unwrap();
    rival.refusal("link: another process is at work on it");
    assert_has(&notes.last().unwrap().unwrap(), "interrupted");
    assert_eq!(home.bytes("book"), before);
}

#[test]
fn a_book_in_use_may_be_overwritten() {
    let home = Home::new();
    home.write("book", include_bytes!("../../books/bonduc.book"));
    let mut engine = Engine::new().unwrap();
    engine.set_option("OwnBook", "true").unwrap();
    engine.set_option("BookFile", home.path("book").to_str().unwrap()).unwrap();
    home.write("book", "");
    let start = Game::new(Position::start(Rules::Abapa));
    let analysis = engine.search(&start, &Limits::nodes(1000), &Control::new(), |_| {});
    assert_eq!(analysis.lines[0].nodes, 0);
}

#[test]
fn the_built_in_book_answers_every_first_move() {
    let home = Home::new();
    home.write("copy", include_bytes!("../../books/bonduc.book"));
    assert_eq!(home.json("book show --book copy"), home.json("book show"));
    for first in ["", "A", "B", "C", "D", "E", "F", "Aa", "Cf"] {
        let script = format!("position startpos moves {first}\ngo depth 9");
        assert_has(&home.feed("", script).success(), " nodes 0 ");
    }
}

/// A search for the result alone lets the losing side gamble any number of seeds on a slim chance.
#[test]
fn the_built_in_leads_of_one_sided_moves_are_those_of_a_search_for_the_lead() {
    let (book, mut engine) = (Book::built_in(), Engine::new().unwrap());
    engine.set_option("TablePath", "none").unwrap();
    let (mut random, mut errors) = (ChaCha8Rng::seed_from_u64(1), Vec::new());
    let mut game = Game::read("BcCaFe", ReadOptions::default()).unwrap();
    while errors.len() < 60 {
        let moves = book.moves(&game);
        let searched = engine.analyse(&game, &Limits::nodes(6000), &Control::new(), |_| {});
        for stored in moves.iter().filter(|it| (it.value().score() - 0.5).abs() > 0.48) {
            let same = searched.moves().iter().find(|it| it.first() == stored.first()).unwrap();
            errors.push((stored.value().lead() - same.value().lead()).abs());
        }
        game = Game::new(Position::start(Rules::Abapa));
        for _ in 0..random.random_range(4..20) {
            let moves = book.moves(&game);
            let Some(next) = moves.iter().filter(|it| it.pv().len() > 1).choose(&mut random) else {
                break;
            };
            game.play(next.first()).unwrap();
        }
    }
    let mean = errors.iter().sum::<f64>() / errors.len() as f64;
    assert!(mean < 1.2 && errors.iter().all(|&error| error < 5.0), "{mean}: {errors:?}");
}

#[test]
fn the_book_is_for_play_in_uci_and_not_for_analysis() {
    let is_from_book =
        |flags: &str, script: &str| Home::new().feed(flags, script).success().contains(" nodes 0 ");
    assert!(is_from_book("", "uci\ngo depth 3"));
    assert!(is_from_book("--option OwnBook=true", "ugi\ngo depth 3"));
    for (flags, script) in [
        ("", "ugi\ngo depth 3"),
        ("--option OwnBook=false", "uci\ngo depth 3"),
        ("--option MultiPV=2", "go depth 3"),
        ("--rules awari", "go depth 3"),
        ("", "go infinite"),
        ("", "go depth 3 searchmoves AF"),
    ] {
        assert!(!is_from_book(flags, script), "{flags} {script}");
    }
    assert_has(&Home::new().feed("", "ugi").success(), "OwnBook type check default false");
}

#[test]
fn variety_makes_games_differ_and_a_seed_repeats_them() {
    let script: String = "ABCDEF"
        .chars()
        .map(|first| format!("position startpos moves {first}\ngo depth 1\n"))
        .collect();
    let replies = |variety: u32, seed: u32| {
        let flags = format!("--option BookVariety={variety} --option Seed={seed}");
        Home::new().feed(&flags, &script).success()
    };
    assert_eq!(replies(0, 1), replies(0, 2));
    assert_eq!(replies(100, 1), replies(100, 1));
    assert!((1..6).map(|seed| replies(100, seed)).collect::<BTreeSet<_>>().len() > 1);
}

/// Grows the book first, if there is none.
fn spar(home: &Home, book: &str, flags: &str) -> String {
    if !home.path(book).exists() {
        home.run(&format!("{GROW} --book {book} --positions 400 --from F"));
    }
    home.run(&format!("book spar --book {book} --nodes 40 {flags}"))
}

#[test]
fn sparring_goes_on_and_depends_only_on_its_seed() {
    let home = Home::new();
    assert_has(&spar(&home, "one", "--games 64 --threads 1"), "one has played 64 games: +");
    spar(&home, "two", "--games 32 --threads 3");
    assert_ne!(home.bytes("one"), home.bytes("two"));
    spar(&home, "two", "--games 64 --threads 3");
    assert_eq!(home.bytes("one"), home.bytes("two"));
    spar(&home, "other", "--games 64 --seed 1");
    assert_ne!(home.bytes("one"), home.bytes("other"));

    home.run("book merge one two --out both");
    assert_has(&spar(&home, "both", "--games 0"), "64 games");
    home.refuses("book spar --book gone", "gone");
}

#[test]
fn sparring_changes_the_choice_among_equal_moves_and_no_value() {
    let home = Home::new();
    let contents = || contents(&Book::open(&home.path("book")).unwrap());
    // Searches long enough to see the opening as level, so that some moves are equal.
    home.run("book grow --nodes 1500 --book book --positions 400 --from F");
    let before = contents();
    spar(&home, "book", "--games 400");
    let mut changed = 0;
    for (position, moves) in contents() {
        let old = &before[&position];
        assert!(moves.len() == old.len() && moves.iter().all(|it| old.contains(it)), "{position}");
        assert!(moves[0].1.score() > old[0].1.score() - 0.02, "{position}");
        changed += usize::from(moves[0] != old[0]);
    }
    assert!(changed > 0);
}

#[test]
fn the_book_plays_what_scores_best_in_practice_and_variety_gives_up_little_of_it() {
    let home = Home::new();
    let page = home.json("book show Ff");
    let rows = page["moves"].as_array().unwrap().iter();
    let scores =
        Vec::from_iter(rows.filter_map(|it| Some((&it["move"], it["practical"].as_f64()?))));
    assert!(scores.len() > 2 && scores.is_sorted_by(|a, b| a.1 >= b.1), "{page}");
    for variety in [0, 10, 40, 100] {
        let flags = format!("--option BookVariety={variety} --option Seed=1");
        let answers = home.feed(&flags, "position startpos moves Ff\ngo depth 1\n".repeat(60));
        let answers = answers.success();
        for (place, (chosen, score)) in scores.iter().enumerate() {
            let is_near =
                variety > 0 && (1000.0 * (scores[0].1 - score)).round() <= (4 * variety).into();
            let is_played = answers.contains(&format!("bestmove {}", chosen.as_str().unwrap()));
            assert_eq!(is_played, place == 0 || is_near, "{variety} {chosen}");
        }
    }
}

/// South has a win after these moves, whose proof is small.
const WON: &str = "AaFbDaCaBcDdDeCf";

/// A book with no marks, and a proof of the position after [`WON`].
fn book_and_proof() -> Home {
    let home = Home::new();
    home.run(&format!("book grow --book book --nodes 1 --from {WON} --positions 30"));
    let start = Position::start(Rules::Abapa);
    home.run(&format!("solve {start} --moves {WON} --result --infinite --threads 1 --proof proof"));
    home
}

#[test]
fn a_proof_marks_the_moves_that_it_settles() {
    let home = book_and_proof();
    let best = |line: &str| home.json(&format!("book show --book book {line}"))["moves"][0].clone();
    home.run("book prove --book book --nodes 0");
    assert_eq!(best(WON)["proven"], false);
    home.run("book prove --book book --nodes 0 --proof proof");
    assert_eq!(best(WON)["proven_result"], "win");
    assert_eq!(best("")["proven"], false);
    assert_has(&home.run("book prove --book book --nodes 0 --proof proof"), ", 0 of them new");
}

#[test]
fn a_proof_corrects_the_values_that_it_contradicts() {
    let home = book_and_proof();
    let best = || home.json(&format!("book show --book book {WON}"))["moves"][0].clone();
    // Every move gets a score of one half.
    let mut bytes = home.bytes("book");
    let values = bytes[104..].chunks_mut(26).flat_map(|record| record[8..].chunks_mut(3));
    values.filter(|it| *it != [0xFF; 3]).for_each(|it| it.copy_from_slice(&[0xF4, 0xB9, 0x7F]));
    reseal(&mut bytes);
    home.write("book", bytes);
    assert_eq!(score(&best()), 0.5);
    let summary = home.run("book prove --book book --nodes 0 --proof proof");
    assert!(best()["proven_result"] == "win" && best()["lead"].as_f64() >= Some(2.0));
    assert!(!summary.contains("; 0 values were corrected"), "{summary}");
}

#[test]
fn a_proof_that_fails_its_check_marks_nothing() {
    let home = book_and_proof();
    let (before, mut forged) = (home.bytes("book"), home.bytes("proof"));
    // The claim is made North's.
    forged[64 + 1 + 15 + 8 + WON.len() + 2] ^= 1;
    reseal(&mut forged);
    home.write("forged", forged);
    home.refuses("book prove --book book --proof proof --proof forged", "forged: refused");
    home.refuses("book prove --book book --proof gone", "gone");
    assert_eq!(home.bytes("book"), before);
}

#[test]
fn a_bad_book_is_named_and_play_goes_on_without_it() {
    let home = Home::new();
    home.run(&format!("{GROW} --book awari --positions 2 --rules awari"));
    let mut damaged = home.bytes("awari");
    damaged[90] ^= 1;
    home.write("damaged", &damaged);
    let missing = std::fs::read(home.path("gone")).unwrap_err().to_string();
    for (name, reason) in
        [("awari", "a book for awari"), ("damaged", "damaged"), ("gone", &*missing)]
    {
        let script = format!("setoption name BookFile value {name}\ngo depth 2");
        let answer = home.feed("", script).success();
        assert_has(&answer, &format!("{name}: {reason}"));
        assert!(answer.contains("bestmove") && !answer.contains(" nodes 0 "), "{answer}");
    }
    home.refuses(&format!("{GROW} --book damaged --positions 9"), "damaged");
    assert_eq!(home.bytes("damaged"), damaged);
}

#[test]
fn openings_are_distinct_and_level() {
    let home = Home::new();
    let suite = home.run("book openings --count 12 --margin 20");
    let position = |line| home.json(&format!("book show {line}"))["position"].to_string();
    assert_eq!(suite.lines().skip(1).map(position).collect::<BTreeSet<_>>().len(), 12);
    for line in suite.lines().skip(1) {
        let (before, last) = line.split_at(line.len() - 1);
        let page = home.json(&format!("book show {before}"));
        let row = page["moves"].as_array().unwrap().iter().find(|row| row["move"] == last);
        assert!((score(row.unwrap()) - 0.5).abs() < 0.201, "{line}");
    }
    assert!(home.run("book openings").lines().count() > 100);
    home.refuses("book openings --count 9000000", "level positions");
}

#[test]
fn show_takes_a_position_moves_or_both() {
    let home = Home::new();
    let (after_f, page) = ("4-4-4-4-4-0-5-5-5-5-4-4-0-0-N", home.json("book show Fb"));
    assert!(page["moves"].as_array().unwrap().len() > 1);
    for same in ["F b", "5 7 --numbering 0-11", "6 2 --numbering 1-6", &format!("{after_f} b")] {
        assert_eq!(home.json(&format!("book show {same}")), page, "{same}");
    }
    // With no history, more may be proven.
    let bare = home.json(&format!("book show {}", page["position"].as_str().unwrap()));
    assert_eq!(bare["moves"][0]["line"], page["moves"][0]["line"]);
    home.refuses("book show 1 6", "--numbering");
    home.refuses(&format!("{GROW} --book book --positions 1 --from '1 6'"), "--numbering");
    let elsewhere = "book show 1-1-1-1-1-1-1-1-1-1-1-1-18-18-S";
    assert_has(&home.run(elsewhere), "not among the book's");
    home.refuses(&format!("{elsewhere} --repertoire south"), "the book has no move in 1-1-");
    home.refuses("book show 4-4-4-4-4-4-4-4-4-4-4-4-0-1-S", "48");
}

#[test]
fn a_position_that_two_moves_lead_to_counts_for_both() {
    let (book, start) = (Book::built_in(), Game::read("FfBb", ReadOptions::default()).unwrap());
    for known in book.look_up(&start).moves() {
        let mut open = vec![start.position().play(known.valued().first()).unwrap()];
        let mut found = BTreeSet::new();
        while let Some(at) = open.pop() {
            if !book.moves(&Game::new(at)).is_empty() && found.insert(at.to_string()) {
                open.extend(at.legal_moves().map(|it| at.play(it).unwrap()));
            }
        }
        assert_eq!(known.positions(), found.len());
    }
}

#[test]
fn a_proven_loss_has_the_lead_of_the_replies_that_take_most() {
    let (book, start) = (Book::built_in(), Game::new(Position::start(Rules::Abapa)));
    let lost = book.moves(&start).split_off(1);
    assert!(lost.iter().all(|it| it.value().bounds() == (-48..=-2)));
    assert!(lost.is_sorted_by_key(|it| -it.value().lead()) && lost[4].value().lead() < -3.0);
    for valued in lost {
        let mut game = start.clone();
        game.play(valued.first()).unwrap();
        let most = book.moves(&game).iter().map(|it| it.value().lead()).reduce(f64::max);
        assert_eq!(Some(-valued.value().lead()), most);
    }
}

#[test]
fn a_repertoire_with_no_nodes_has_only_the_books_moves() {
    let home = Home::new();
    let [bare, whole] =
        [0, 1].map(|it| home.run(&format!("book show --repertoire south --nodes {it}")));
    let count = |text: &str, word| text.matches(word).count();
    assert!(count(&bare, "search") == 0 && count(&whole, "search") > 0);
    assert_eq!(count(&bare, "{") + count(&whole, "search"), count(&whole, "{"));
}

#[test]
fn a_repertoire_reads_back_with_the_best_answer_to_each_good_reply() {
    let (home, book, mut searched) = (Home::new(), Book::built_in(), 0);
    for (words, side, plies) in [
        ("--repertoire south", Side::South, 7),
        ("Fb --repertoire north", Side::North, 10),
        ("--repertoire north", Side::North, 8),
    ] {
        let text = home.run(&format!("book show {words} --length 4 --margin 40 --nodes 50"));
        let game = read_games(text.as_bytes(), ReadOptions::default()).next().unwrap().unwrap();
        let record = game.record;
        assert_eq!((record.to_ogn(), record.game().moves().len()), (text, plies));

        let first = record.main_line()[if words.starts_with("Fb") { 2 } else { 0 }];
        let (mut open, mut continued) = (vec![first], BTreeSet::new());
        while let Some(id) = open.pop() {
            let (node, line) = (&record[id], record.game_to(id));
            let (comment, is_ours) = (&node.annotation().comment, node.position().mover() == side);
            if node.children().is_empty() {
                assert!(!is_ours || comment.contains("Transposes to"), "{:?}", line.moves());
            }
            let ends = ["Transposes to", "past the book"].iter().any(|end| comment.contains(end));
            if line.moves().len() == plies || ends {
                assert!(node.children().is_empty());
                continue;
            }
            let page = book.look_up(&line);
            if is_ours && page.moves().is_empty() {
                assert_has(&record[node.children()[0]].annotation().comment, "past the book");
                searched += 1;
                continue;
            }
            let points = |at: usize| (1000.0 * page.moves()[at].valued().value().score()).round();
            let is_wanted = |&at: &usize| at == 0 || !is_ours && points(0) - points(at) <= 400.0;
            let wanted = (0..page.moves().len()).filter(is_wanted);
            let played = node.children().iter().map(|&child| record[child].last_move().unwrap());
            assert!(played.eq(wanted.map(|at| page.moves()[at].valued().first())));
            assert!(continued.insert(node.position().to_string()));
            open.extend(node.children());
        }
        assert!(continued.len() > 30, "{}", continued.len());
    }
    assert!(searched > 0);
}
