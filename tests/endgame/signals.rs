//! SIGBUS, which ends a process. Each test runs itself again, in a process that may die.

#![cfg(unix)]

use std::{
    env,
    fs::File,
    hint::black_box,
    os::unix::process::ExitStatusExt,
    path::Path,
    process::{Command, Output},
};

use bonduc::{Position, Rules, Tables};
use signal_hook::{consts::SIGBUS, low_level::raise};

use crate::{files::with_awari_tables, home::assert_has};

const CHILD: &str = "BONDUC_TEST_CHILD";

/// What came of `work`, which is run in a folder with tables in `t`.
fn in_own_process(work: impl FnOnce()) -> (Output, String) {
    if env::var_os(CHILD).is_some() {
        work();
        std::process::exit(0);
    }
    let (home, test) = (with_awari_tables(9), std::thread::current());
    let mut child = Command::new(env::current_exe().unwrap());
    child.args(["--exact", test.name().unwrap(), "--nocapture"]).env(CHILD, "1");
    let output = child.current_dir(home.path("")).output().unwrap();
    let err = String::from_utf8_lossy(&output.stderr).into_owned();
    (output, err)
}

fn open() -> Tables {
    let tables = Tables::open(Path::new("t"), Rules::Awari).0;
    assert_eq!(tables.max_seeds(), 9);
    tables
}

#[test]
fn a_table_that_is_cut_short_in_use_is_only_damaged() {
    let (output, err) = in_own_process(|| {
        drop(open());
        let tables = open();
        File::create("t/awari-09.tb").unwrap();
        let position: Position = "5-0-0-0-0-2-0-0-0-0-0-2-20-19-S".parse().unwrap();
        assert_eq!(tables.final_lead(position.with_rules(Rules::Awari)), None);
        assert_has(&tables.bad_file().unwrap().to_string(), "t/awari-09.tb: ");
    });
    assert_eq!(output.status.code(), Some(0), "{err}");
}

#[test]
fn an_earlier_handler_still_gets_other_bus_errors() {
    let (output, err) = in_own_process(|| {
        let always = std::sync::Arc::new(true.into());
        signal_hook::flag::register_conditional_shutdown(SIGBUS, 42, always).unwrap();
        let _tables = open();
        raise(SIGBUS).unwrap();
    });
    assert_eq!(output.status.code(), Some(42), "{err}");
}

#[test]
#[expect(unsafe_code, reason = "it maps a file of its own, and reads past the end")]
fn a_bus_error_in_another_map_still_kills() {
    let (output, err) = in_own_process(|| {
        let _tables = open();
        std::fs::write("mine", [1; 100]).unwrap();
        // SAFETY: the process is meant to die of it.
        let map = unsafe { memmap2::Mmap::map(&File::open("mine").unwrap()) }.unwrap();
        File::create("mine").unwrap();
        black_box(map[0]);
    });
    assert_eq!((output.status.signal(), &*err), (Some(SIGBUS), ""));
}

#[test]
fn a_stack_overflow_is_still_reported() {
    fn descend(depth: u64) -> u64 {
        if black_box(depth) == u64::MAX { 0 } else { black_box(descend(depth + 1)) ^ depth }
    }
    let (_, err) = in_own_process(|| {
        let _tables = open();
        black_box(descend(0));
    });
    assert_has(&err, "overflowed its stack");
}
