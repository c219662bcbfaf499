//! Builds on several MPI ranks. `cargo test --features mpi --test ranks` needs Open MPI or MPICH.
//! `MPIRUN` names the launcher, if it is not `mpirun`.

#[path = "support/home.rs"]
mod home;

use std::{
    env, fs,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use home::{Home, PROGRAM, Ran, assert_has};
use rustix::process::{Pid, Signal, kill_process};

/// Too little for the layer of 15 seeds, even when three ranks share it.
const LITTLE: &str = "--memory 50";

/// Each rank leaves its process number in a file.
fn on_ranks(home: &Home, ranks: usize, flags: &str) -> Command {
    let rank =
        format!("echo $$ >pid-${{PMIX_RANK:-$PMI_RANK}}; exec \"$0\" tb build --threads 1 {flags}");
    let mut mpirun = home.program(&env::var("MPIRUN").unwrap_or("mpirun".into()));
    // Open MPI needs leave to run as root, and on more ranks than cores. MPICH ignores these.
    mpirun.envs([("OMPI_ALLOW_RUN_AS_ROOT", "1"), ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")]);
    mpirun.env("OMPI_MCA_rmaps_base_oversubscribe", "1");
    mpirun.env("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe");
    mpirun.args(["-n", &ranks.to_string(), "sh", "-c", &rank, PROGRAM]);
    mpirun
}

fn tables(home: &Home, folder: &str) -> Vec<Vec<u8>> {
    let mut paths: Vec<_> =
        fs::read_dir(home.path(folder)).unwrap().map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it != "lock"));
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

#[test]
fn two_ranks_write_the_files_of_one_process() {
    write_the_files_of_one_process(2);
}

#[test]
fn three_ranks_write_the_files_of_one_process() {
    write_the_files_of_one_process(3);
}

fn write_the_files_of_one_process(ranks: usize) {
    for (layers, memory, files) in [
        ("--seeds 7 --no-built-in", "", 8),
        ("--seeds 12 --rules awari", "", 4),
        ("--seeds 15", LITTLE, 2),
        ("--seeds 11 --rules awari --plain 9", "", 3),
    ] {
        let home = Home::new();
        home.run(&format!("tb build {layers} --dir one"));
        let ran = Ran::of(on_ranks(&home, ranks, &format!("{layers} {memory} --dir all")), b"");
        assert_has(&ran.err, &format!("in each of {ranks} ranks"));
        assert_eq!(ran.err.contains("streams"), memory == LITTLE, "{}", ran.err);
        assert_eq!(ran.success().lines().count(), 1);
        assert_eq!(tables(&home, "all").len(), files);
        assert!(tables(&home, "all") == tables(&home, "one"), "{layers}");
    }
}

#[test]
fn after_a_rank_is_killed_any_number_goes_on() {
    let home = Home::new();
    home.run("tb build --seeds 15 --dir one");
    for (memory, ranks) in [("", 2), (LITTLE, 1)] {
        let folder = format!("on-{ranks}");
        let flags = format!("--seeds 15 --dir {folder} {memory}");
        let mut mpirun = on_ranks(&home, 3, &format!("{flags} --save-every 0"));
        let mut mpirun = mpirun.stderr(Stdio::null()).stdout(Stdio::null()).spawn().unwrap();
        let work = home.path(&format!("{folder}/abapa-15.work/movers"));
        while !fs::read(&work).is_ok_and(|file| file.starts_with(b"BONDUC")) {
            assert!(mpirun.try_wait().unwrap().is_none(), "the build ended with nothing saved");
            thread::sleep(Duration::from_millis(1));
        }
        let rank = Pid::from_raw(home.read("pid-1").trim().parse().unwrap()).unwrap();
        kill_process(rank, Signal::KILL).unwrap();
        assert!(!mpirun.wait().unwrap().success());
        Ran::of(on_ranks(&home, ranks, &flags), b"").success();
        assert!(tables(&home, &folder) == tables(&home, "one"), "{folder}");
    }
}

#[test]
fn a_refusal_ends_all_ranks_and_is_told_once() {
    let home = Home::new();
    let ran = Ran::of(on_ranks(&home, 3, "--seeds 14 --dir t --memory 20"), b"");
    assert_ne!(ran.code, Some(0));
    assert_eq!(ran.err.matches("not enough memory").count(), 1, "{}", ran.err);
}
