//! Builds in little memory, and builds that are cut short in the middle of a layer.

use std::{fs, process::Stdio, sync::LazyLock, thread, time::Duration};

use crate::home::{Home, assert_has};

const BUILD: &str = "tb build --seeds 15 --dir t";
/// Too little for either layer.
const LITTLE: &str = "--memory 50 --threads 1";
const MOVERS: &str = "t/abapa-15.work/movers";

fn layers(home: &Home) -> [Vec<u8>; 2] {
    ["t/abapa-14.tb", "t/abapa-15.tb"].map(|name| home.bytes(name))
}

static UNLIMITED: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let home = Home::new();
    home.run(&format!("{BUILD} --threads 2"));
    layers(&home)
});

/// A home in which a build was killed, after it had saved a part of layer 15.
fn killed(flags: &str) -> Home {
    let home = Home::new();
    home.run("tb build --seeds 14 --dir t");
    let is_saved = || fs::read(home.path(MOVERS)).is_ok_and(|file| file.starts_with(b"BONDUC"));
    // On a busy machine the build may end before it can be killed.
    for _ in 0..20 {
        let mut build = home.command(&format!("{BUILD} --save-every 0 {flags}"));
        let mut child = build.stderr(Stdio::null()).stdout(Stdio::null()).spawn().unwrap();
        while !is_saved() && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        if fs::remove_file(home.path("t/abapa-15.tb")).is_err() && is_saved() {
            return home;
        }
        let _maybe_gone = fs::remove_dir_all(home.path("t/abapa-15.work"));
    }
    panic!("the build ended with nothing saved");
}

#[test]
fn the_files_are_the_same_whatever_the_memory_and_threads() {
    for (flags, streams) in
        [(LITTLE, true), ("--memory 54 --threads 3", true), ("--threads 1", false)]
    {
        let home = Home::new();
        let built = home.feed(&format!("{BUILD} --scratch s {flags}"), "");
        assert_eq!(built.err.contains("streams"), streams, "{}", built.err);
        built.success();
        assert!(layers(&home) == *UNLIMITED, "{flags}");
        assert!(!home.path("s/abapa-15.work").exists());
    }
}

#[test]
fn a_scratch_folder_that_is_in_use_or_is_a_file_is_refused() {
    let home = Home::new();
    home.run("tb build --seeds 0 --dir other --scratch s");
    let lock = fs::File::open(home.path("s/.abapa.lock")).unwrap();
    lock.lock().unwrap();
    home.refuses(&format!("{BUILD} --scratch s"), "another build");
    home.write("notes", "mine");
    home.refuses(&format!("{BUILD} --scratch notes"), "notes");
    assert!(!home.path("t/abapa-14.tb").exists());
}

#[test]
fn verify_and_stats_work_in_little_memory() {
    let home = Home::new();
    home.run(BUILD);
    assert_has(&home.run(&format!("tb verify --from 13 --dir t {LITTLE}")), "15 seeds: ok");
    assert_eq!(home.run(&format!("tb stats --dir t {LITTLE}")), home.run("tb stats --dir t"));
    for command in [BUILD.replace("15", "16").as_str(), "tb verify --dir t", "tb stats --dir t"] {
        home.refuses(&format!("{command} --memory 20"), "not enough memory");
    }
}

#[test]
fn a_killed_layer_goes_on_under_any_limit() {
    for (before, after) in [(LITTLE, LITTLE), (LITTLE, ""), ("--threads 1", LITTLE)] {
        let home = killed(before);
        home.run(&format!("{BUILD} {after}"));
        assert!(layers(&home) == *UNLIMITED, "{before}, then {after}");
        assert!(!home.path("t/abapa-15.work").exists());
    }
}

#[test]
fn torn_work_files_change_no_value() {
    let home = killed(LITTLE);
    for name in [MOVERS, "t/abapa-15.work/opponents-0"] {
        let mut file = home.bytes(name);
        file.iter_mut().step_by(100_003).for_each(|byte| *byte = 29);
        home.write(name, file);
    }
    home.run(&format!("{BUILD} {LITTLE}"));
    assert!(layers(&home) == *UNLIMITED);
}

#[test]
fn saved_work_of_a_newer_release_is_refused_and_kept() {
    let home = killed("--threads 1");
    let mut file = home.bytes(MOVERS);
    file[12] += 1;
    file.extend([1; 100]);
    let sum = crc32fast::hash(&file[..60]);
    file[60..64].copy_from_slice(&sum.to_le_bytes());
    home.write(MOVERS, &file);
    home.refuses(BUILD, "newer Bonduc");
    assert!(home.bytes(MOVERS) == file);
}
