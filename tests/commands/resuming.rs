//! Training that is stopped, run again, or run twice at once.

use std::fs;

use crate::home::Home;
#[cfg(unix)]
use crate::home::assert_has;

const PLAY: &str = "train play --out d --nodes 20 --seed 1";
const FIRST: &str = "d/seed-1-000000000-000000003.data";
/// A data file's header, and what it says of its games.
const PREAMBLE: usize = 64 + 48;

fn with_three_games() -> Home {
    let home = Home::new();
    home.run(&format!("{PLAY} --games 3"));
    home
}

/// The samples of all a folder's files, in order of their names.
fn samples(home: &Home, folder: &str) -> Vec<u8> {
    let paths = fs::read_dir(home.path(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().unwrap() == "data").collect();
    paths.sort();
    paths.iter().flat_map(|path| fs::read(path).unwrap().split_off(PREAMBLE)).collect()
}

#[test]
fn the_same_seed_with_other_settings_is_refused() {
    let home = with_three_games();
    home.run("train new --out blank --width 128");
    home.run("tb build --seeds 14 --dir larger");
    let before = samples(&home, "d");
    for games in [3, 5] {
        let play = format!("{PLAY} --games {games}");
        home.refuses(&play.replace("20", "21"), "played with --nodes 20, not 21");
        home.refuses(&format!("{play} --network blank"), "played with another network");
        home.refuses(&format!("{play} --dir larger"), "played with tables to 13 seeds, not 14");
    }
    assert!(samples(&home, "d") == before);
    home.run("train play --out d --nodes 21 --seed 2 --games 1");

    // Labels come from the tables, so damage there ends both commands.
    let mut table = home.bytes("larger/abapa-14.tb");
    table[20_000..2_000_000].fill(0);
    home.write("larger/abapa-14.tb", table);
    home.refuses("train play --out e --games 50 --nodes 20 --dir larger", "abapa-14.tb: damaged");
    assert!(samples(&home, "e").is_empty());
    home.refuses(
        "train fit d --network blank --out net --samples 1 --dir larger",
        "14.tb: damaged",
    );
    assert!(!home.path("net").exists());
}

#[test]
fn games_are_known_by_content_and_not_by_name() {
    let home = with_three_games();
    // The name of the games that come next.
    let misnamed = "d/seed-1-000000003-000000005.data";
    fs::rename(home.path(FIRST), home.path(misnamed)).unwrap();
    let three = home.bytes(misnamed);
    let more = home.run(&format!("{PLAY} --games 5"));
    assert!(more.starts_with("2 games played") && more.contains("3 games were there"), "{more}");
    assert!(home.bytes(misnamed) == three);

    fs::rename(home.path(misnamed), home.path(FIRST)).unwrap();
    home.run("train play --out whole --nodes 20 --seed 1 --games 5");
    assert!(samples(&home, "d") == samples(&home, "whole"));
}

#[test]
fn a_damaged_file_is_not_counted_as_games() {
    let home = with_three_games();
    let good = home.bytes(FIRST);
    for at in (0..PREAMBLE).step_by(4).chain([good.len() - 1]) {
        let mut file = good.clone();
        file[at] = !file[at];
        home.write(FIRST, file);
        home.refuses(&format!("{PLAY} --games 3"), "000000003.data: damaged");
    }
}

#[test]
fn a_fit_never_writes_over_its_data() {
    let home = with_three_games();
    home.refuses(
        &format!("train fit d --samples 1 --out ./{FIRST}"),
        "a file that is not a network file",
    );
}

#[cfg(unix)]
mod signals {
    use std::{
        process::{Child, Stdio},
        thread,
        time::{Duration, Instant},
    };

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;

    struct Job(Child);

    impl Job {
        /// Returns once the file `sign` exists.
        fn start(home: &Home, words: &str, sign: &str) -> Self {
            let job = Self(home.command(words).stderr(Stdio::null()).spawn().unwrap());
            let started = Instant::now();
            while !home.path(sign).exists() {
                assert!(started.elapsed() < Duration::from_secs(120), "no {sign}");
                thread::sleep(Duration::from_millis(2));
            }
            job
        }

        fn interrupt(mut self) {
            kill_process(Pid::from_child(&self.0), Signal::INT).unwrap();
            assert!(self.0.wait().unwrap().code().is_some_and(|code| code != 0));
        }
    }

    impl Drop for Job {
        fn drop(&mut self) {
            _ = self.0.kill();
            _ = self.0.wait();
        }
    }

    #[test]
    fn ctrl_c_saves_the_finished_games_and_the_run_ends_with_the_same_samples() {
        let (home, play) = (Home::new(), "train play --nodes 2000 --threads 2");
        let mut wait = Duration::from_millis(100);
        while !home.path("d").exists() || samples(&home, "d").is_empty() {
            _ = fs::remove_file(home.path("d/seed-0.lock"));
            let job = Job::start(&home, &format!("{play} --out d --games 2000"), "d/seed-0.lock");
            thread::sleep(wait);
            job.interrupt();
            wait *= 2;
            assert!(wait < Duration::from_secs(60), "no game was saved");
        }
        let names = fs::read_dir(home.path("d")).unwrap().map(|entry| entry.unwrap().file_name());
        let end = |name: &str| name.strip_suffix(".data")?.rsplit('-').next()?.parse::<u64>().ok();
        let games = names.filter_map(|name| end(name.to_str()?)).max().unwrap() + 1;
        assert!(games < 2000);
        let resumed = home.run(&format!("{play} --out d --games {games}"));
        assert!(!resumed.contains("; 0 games were there"), "{resumed}");
        home.run(&format!("{play} --out whole --games {games}"));
        assert!(samples(&home, "d") == samples(&home, "whole"));
    }

    #[test]
    fn a_second_run_on_one_seed_is_refused_and_other_seeds_share_the_folder() {
        let (home, play) = (Home::new(), "train play --out d --nodes 1 --threads 1");
        let first = "d/seed-0-000000000-000002000.data";
        let job = Job::start(&home, &format!("{play} --games 10000000"), first);
        home.refuses(&format!("{play} --games 1"), "seed-0: another process is at work on it");
        assert_has(&home.run(&format!("{play} --games 1 --seed 1")), "1 games played");
        drop(job);
        assert_has(&home.run(&format!("{play} --games 1")), "0 games played");
    }

    #[test]
    fn a_fit_guards_its_output_and_resumes_only_on_the_same_data() {
        let home = with_three_games();
        home.run("train new --out blank --width 128");
        let fit = "train fit d --network blank --out net --samples 1000000000000 --threads 1";
        let job = Job::start(&home, fit, "net.checkpoint");
        home.refuses(fit, "net: another process is at work on it");
        home.refuses("train new --out ./net", "another process is at work on it");
        job.interrupt();

        // As many samples as before, with another label.
        let mut file = home.bytes(FIRST);
        file[PREAMBLE + 12] ^= 1;
        crate::home::reseal(&mut file);
        home.write(FIRST, file);
        home.refuses(fit, "other settings, data or tables");
    }
}
