//! A damaged table gives no wrong value, in either format.

use bonduc::{Control, Engine, Event, Game, Limits, Position, Rules, Side, Tables};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::{
    boards::random_pits,
    files::{AWARI, with_awari_tables},
    formats::{BLOCK, as_format_1, contents},
    home::{Home, assert_has},
};

/// Its value is the first entry of its layer, at byte 80 of the file.
const FIRST_BOARD: &str = "14-0-0-0-0-0-0-0-0-0-0-0-17-17-S";
const NINE: &str = "t/awari-09.tb";

fn inverted(mut file: Vec<u8>, at: usize) -> Vec<u8> {
    file[at] = !file[at];
    file
}

fn awari_positions(seeds: u8, count: usize) -> Vec<Position> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let stores = [(48 - seeds) / 2, (49 - seeds) / 2];
    let position =
        |_| Position::new(random_pits(seeds, &mut random), stores, Side::South, Rules::Awari);
    (0..count).map(position).map(Result::unwrap).collect()
}

#[test]
fn solve_says_that_it_is_no_longer_exact_and_its_advice_mends_that() {
    let home = Home::new();
    home.run("tb build --seeds 14 --dir 'my tables'");
    let name = "my tables/abapa-14.tb";
    let (good, solve) =
        (home.bytes(name), format!("solve {FIRST_BOARD} --dir 'my tables' --movetime 5"));
    for file in [as_format_1(&good), good.clone()] {
        home.write(name, &file);
        assert_has(&home.run(&solve), "Exact:     South 25, North 23");
        home.write(name, inverted(file, 80));
        let ran = home.feed(&solve, "");
        assert_has(&ran.out, "no longer exact, since my tables/abapa-14.tb can't be used");
        assert!(!ran.out.contains("Exact:"), "{}", ran.out);
        let answer = home.json(&solve);
        assert_eq!(answer["exact"], json!(false));
        assert_has(answer["bad_table"].as_str().unwrap(), "abapa-14.tb: damaged");

        assert_eq!(ran.err.matches("abapa-14.tb: damaged").count(), 1, "{}", ran.err);
        let advice = ran.err.split("to rebuild it, run: bonduc ").nth(1).unwrap();
        home.run(advice.lines().next().unwrap());
        assert!(home.bytes(name) == good);
    }
}

#[test]
fn no_byte_of_a_file_can_change_unnoticed_or_change_a_value() {
    let home = with_awari_tables(9);
    let (good, positions) = (home.bytes(NINE), awari_positions(9, 500));
    let open = || Tables::open(&home.path("t"), Rules::Awari).0;
    let sound = open();
    let truth: Vec<_> = positions.iter().map(|&at| sound.final_lead(at).unwrap()).collect();
    drop(sound);
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for file in [as_format_1(&good), good] {
        let edges =
            (0..82).chain(64 + BLOCK - 1..64 + BLOCK + 1).chain(file.len() - 30..file.len());
        for at in edges.chain((0..20).map(|_| random.random_range(0..file.len()))) {
            let damaged = inverted(file.clone(), at);
            assert!(Tables::built_in(Rules::Awari).add_layer(damaged.clone()).is_err());
            home.write(NINE, damaged);
            let tables = open();
            for (&position, &lead) in positions.iter().zip(&truth) {
                assert!(tables.final_lead(position).is_none_or(|found| found == lead), "byte {at}");
            }
            assert_eq!(tables.max_seeds(), 8, "byte {at}");
            assert_has(
                &tables.bad_file().unwrap().to_string(),
                "it, run: bonduc tb build --seeds 9",
            );
        }
    }
}

/// Only the first block is sound, so the file opens.
fn spoil_after_first_block(home: &Home) {
    let mut file = home.bytes(NINE);
    let end = 64 + contents(&file).len();
    file[64 + BLOCK..end].iter_mut().for_each(|byte| *byte = !*byte);
    home.write(NINE, file);
}

#[test]
fn damage_that_a_search_runs_into_is_reported_once_and_proves_nothing_false() {
    let (home, sound) = (with_awari_tables(9), with_awari_tables(11));
    let truth = Tables::open(&sound.path("t"), Rules::Awari).0;
    spoil_after_first_block(&home);
    let mut engine = Engine::new().unwrap();
    engine.set_option("Hash", "1").unwrap();
    // The first are solved at the root, and the others searched.
    for seeds in [9, 11] {
        let mut reported = 0;
        for position in awari_positions(seeds, 100) {
            let (tables, errors) = Tables::open(&home.path("t"), Rules::Awari);
            assert!(errors.is_empty() && tables.max_seeds() == 9);
            engine.set_tables(tables.clone());
            let (game, mut errors) = (Game::new(position), 0);
            for _ in 0..2 {
                let count =
                    |event: Event| errors += usize::from(matches!(event, Event::BadTable(_)));
                let found = engine.search(&game, &Limits::nodes(2000), &Control::new(), count);
                assert_eq!(found.best_move().is_some(), game.outcome().is_none());
                let lead = truth.final_lead(position).unwrap();
                // Any move that wins will do for the search, so only the result has a ceiling.
                for bounds in found.lines.iter().map(|best| best.value().bounds()) {
                    assert!(*bounds.start() <= lead, "{position}");
                    assert!(bounds.end().signum() >= lead.signum(), "{position}");
                }
            }
            assert_eq!(errors, usize::from(tables.bad_file().is_some()));
            reported += errors;
        }
        assert!(reported > 50);
    }
}

#[test]
fn damage_below_the_root_takes_the_exactness_from_solve() {
    let home = with_awari_tables(11);
    let solve = format!("solve 1-1-1-1-1-1-1-1-1-1-1-0-18-19-S {AWARI}");
    assert_eq!(home.json(&solve)["moves"][5]["exact"], json!(true));
    spoil_after_first_block(&home);
    let answer = home.json(&format!("{solve} --movetime 20"));
    assert_has(answer["bad_table"].as_str().unwrap(), "awari-09.tb: damaged");
}

#[test]
fn every_command_that_searches_names_the_damage_once_and_goes_on() {
    let (home, position) = (with_awari_tables(9), "1-1-1-1-1-0-1-1-1-1-0-0-20-19-S");
    spoil_after_first_block(&home);
    home.write("game", format!("{position} E\n"));
    let go = format!("position fen {position}\ngo depth 2\ngo depth 2");
    for (words, input, answer) in [
        (format!("analyse {position} --depth 2 {AWARI}"), "", position),
        (format!("analyse - --depth 2 --json {AWARI}"), position, "\"best\":\""),
        (format!("review game --depth 2 --json {AWARI}"), "", "\"moves\":["),
        (format!("play --load game --level 10 --movetime 20 {AWARI}"), "quit", "Bonduc plays"),
        ("--option Rules=awari --option TablePath=t".to_owned(), &go, "bestmove "),
    ] {
        let ran = home.feed(&words, input);
        let all = format!("{}{}", ran.out, ran.err);
        assert_eq!(all.matches("awari-09.tb: damaged").count(), 1, "{words}: {all}");
        assert_has(&all, "to rebuild it, run: bonduc tb build --seeds 9 --rules awari");
        assert_has(&ran.success(), answer);
    }
}

#[test]
fn work_that_keeps_its_results_refuses_a_damaged_table() {
    let home = with_awari_tables(9);
    spoil_after_first_block(&home);
    home.refuses(&format!("tb stats {AWARI}"), "awari-09.tb: damaged");
    home.write(NINE, inverted(as_format_1(&with_awari_tables(9).bytes(NINE)), 50_000));
    home.refuses(&format!("book grow --book b --positions 2 {AWARI}"), "awari-09.tb: damaged");
}

#[test]
#[cfg(unix)]
fn a_file_that_is_changed_between_searches_is_dropped() {
    let (home, position) = (with_awari_tables(9), awari_positions(9, 1)[0]);
    let good = home.bytes(NINE);
    for (change, cause) in
        [(good[..100].to_vec(), "truncated"), (vec![0; good.len()], "written to")]
    {
        home.write(NINE, &good);
        let file = std::fs::File::options().write(true).open(home.path(NINE)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
        let mut engine = Engine::new().unwrap();
        engine.set_tables(Tables::open(&home.path("t"), Rules::Awari).0);
        let mut errors_of_search = || {
            let mut errors = String::new();
            let on_event = |event: Event| {
                if let Event::BadTable(error) = event {
                    errors += &error.to_string();
                }
            };
            let found =
                engine.search(&Game::new(position), &Limits::depth(4), &Control::new(), on_event);
            assert!(found.best_move().is_some());
            errors
        };
        assert_eq!(errors_of_search(), "");
        home.write(NINE, change);
        assert_has(&errors_of_search(), cause);
    }
}

/// Ways to write into a file of nine seeds that is in use, each with what it writes.
#[cfg(unix)]
fn overwritings() -> [fn(&Home); 3] {
    [
        |home| home.write(NINE, home.bytes("t/awari-10.tb")),
        |home| home.write(NINE, ""),
        |home| {
            let file = std::fs::File::options().write(true).open(home.path(NINE)).unwrap();
            let time = file.metadata().unwrap().modified().unwrap();
            std::os::unix::fs::FileExt::write_all_at(&file, &[0x11; 60_000], 100).unwrap();
            file.set_modified(time).unwrap();
        },
    ]
}

/// Tables whose file of nine seeds was last changed more than a tick of the system's clock ago.
#[cfg(unix)]
fn with_settled_tables() -> Home {
    let home = with_awari_tables(10);
    std::thread::sleep(std::time::Duration::from_millis(20));
    home
}

#[test]
#[cfg(unix)]
fn a_file_that_is_written_to_after_its_blocks_have_passed_gives_no_wrong_value() {
    let positions = awari_positions(9, 200);
    for overwrite in overwritings() {
        let home = with_settled_tables();
        let [one, many] = [(); 2].map(|()| Tables::open(&home.path("t"), Rules::Awari).0);
        let leads: Vec<_> = positions.iter().map(|&at| one.final_lead(at)).collect();
        assert!(
            leads.iter().all(Option::is_some) && many.final_leads(&positions).unwrap() == leads
        );
        overwrite(&home);
        for (&at, lead) in positions.iter().zip(leads) {
            assert!([None, lead].contains(&one.final_lead(at)), "{at}");
        }
        assert!(positions.iter().all(|&at| one.final_lead(at).is_none()));
        assert_has(&many.final_leads(&positions).unwrap_err().to_string(), "awari-09.tb: ");
    }
}

#[test]
#[cfg(unix)]
fn a_file_that_is_renamed_over_or_given_another_mode_stays_in_use() {
    use std::{fs, os::unix::fs::PermissionsExt};

    let (home, position) = (with_settled_tables(), awari_positions(9, 1)[0]);
    let tables = Tables::open(&home.path("t"), Rules::Awari).0;
    let lead = tables.final_lead(position).unwrap();
    fs::set_permissions(home.path(NINE), fs::Permissions::from_mode(0o400)).unwrap();
    assert_eq!(tables.final_lead(position), Some(lead));
    fs::rename(home.path("t/awari-10.tb"), home.path(NINE)).unwrap();
    assert_eq!((tables.final_lead(position), tables.max_seeds()), (Some(lead), 10));
}

#[test]
#[cfg(unix)]
fn probe_stops_answering_from_a_file_that_is_written_to() {
    use std::{
        io::{BufRead, BufReader, Write},
        process::Stdio,
    };

    let position = awari_positions(9, 1)[0];
    for overwrite in overwritings() {
        let home = with_settled_tables();
        let mut probe = home.command(&format!("probe --json {AWARI}"));
        probe.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut probe = probe.spawn().unwrap();
        let mut answers = BufReader::new(probe.stdout.take().unwrap()).lines();
        let mut ask = || {
            writeln!(probe.stdin.as_ref().unwrap(), "{position}").unwrap();
            answers.next().unwrap().unwrap()
        };
        assert_has(&ask(), "\"lead\"");
        overwrite(&home);
        assert_has(&ask(), "the tables reach 8");
        let ended = probe.wait_with_output().unwrap();
        assert_eq!(ended.status.code(), Some(1));
        assert_has(&String::from_utf8_lossy(&ended.stderr), "awari-09.tb: ");
    }
}

#[test]
#[cfg(unix)]
fn a_search_whose_table_is_written_to_is_done_again_without_it() {
    let (home, mut engine) = (with_settled_tables(), Engine::new().unwrap());
    let game = Game::new(awari_positions(12, 1)[0]);
    let mut search = |tables, on_event: &mut dyn FnMut(Event)| {
        engine.set_tables(tables);
        engine.new_game();
        engine.search(&game, &Limits::depth(12), &Control::new(), on_event).lines[0].value()
    };
    let without = search(Tables::built_in(Rules::Awari), &mut |_| {});
    let mut spoil = Some(overwritings()[2]);
    let tables = Tables::open(&home.path("t"), Rules::Awari).0;
    assert_eq!(search(tables, &mut |_| spoil.take().into_iter().for_each(|it| it(&home))), without);
}

#[test]
fn the_library_tells_of_a_bad_file_whichever_call_meets_it() {
    let home = with_awari_tables(9);
    home.write(NINE, "notes of mine");
    let (folder, game) = (home.path("t"), Game::new(awari_positions(9, 1)[0]));
    let mut engine = Engine::new().unwrap();
    let missing = engine.set_option("TablePath", &home.path("nowhere").to_string_lossy());
    assert_has(&missing.unwrap_err().to_string(), "nowhere");

    // The folder's Abapa tables are sound: it has none.
    engine.set_option("TablePath", &folder.to_string_lossy()).unwrap();
    engine.analyse(&game, &Limits::nodes(100), &Control::new(), |_| {});
    let (sender, heard) = std::sync::mpsc::channel();
    engine.on_bad_table(move |error| sender.send(error.to_string()).unwrap());
    // The missing folder has been told of already.
    let [only] = &Vec::from_iter(heard.try_iter())[..] else { panic!("not one error") };
    assert_has(only, "awari-09.tb: not a Bonduc table");
}
