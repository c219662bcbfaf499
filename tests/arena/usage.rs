//! Command lines that make no sense.

use crate::harness::Arena;

#[test]
fn a_bad_command_line_is_refused_before_anything_is_written() {
    let arena = Arena::new();
    arena.write("suite", "Ff\nFFa\n");
    for (flags, reason) in [
        ("@bonduc --depth 1 --games 2", "2 to 100 engines"),
        ("@bonduc --limit depth=1 @bonduc --games 2", "engine 2 has no limit"),
        ("@bonduc @bonduc --depth 1", "--games"),
        ("@bonduc @bonduc --depth 1 --games 0", "--games takes 1 to"),
        ("@bonduc @bonduc --movetime 1 --clock 1 --games 2", "cannot be used with"),
        ("@bonduc @bonduc --clock 1s --games 2", "is not a clock in seconds"),
        ("@bonduc @bonduc --limit time=5 --games 2", "is none of clock="),
        ("@bonduc @bonduc --depth 1 --best-of 4", "odd number"),
        ("@bonduc @bonduc @bonduc --depth 1 --sprt 0 5", "--sprt takes exactly two engines"),
        ("@bonduc @bonduc --depth 1 --sprt 5 0", "ELO0 below ELO1"),
        ("@bonduc @bonduc --depth 1 --sprt 0 nan", "ELO0 below ELO1"),
        ("@bonduc @bonduc --depth 1 --sprt 0 5 --alpha 0", "between 0 and 0.5"),
        ("--name A @bonduc @bonduc --depth 1 --games 2", "--name must follow its --engine"),
        ("@bonduc @bonduc --name A --name B --depth 1 --games 2", "--name is given twice"),
        ("@bonduc @bonduc --option 'A=1\nquit' --depth 1 --games 2", "on one line"),
        ("@bonduc --engine '' --depth 1 --games 2", "the command is empty"),
        ("@bonduc --engine 'a \"b' --depth 1 --games 2", "missing closing quote"),
        ("@bonduc @bonduc --depth 1 --games 2 --openings suite", "suite: line 2: illegal move F"),
        ("@bonduc @bonduc --depth 1 --games 2 --openings absent", "openings absent: "),
        ("@bonduc @bonduc --depth 1 --games 2 --log suite", "a file that is not a log file"),
        ("@bonduc @bonduc --depth 1 --games 2 --log absent/log", "its own folder is missing"),
    ] {
        arena.refuses(&format!("match {flags} --out out"), reason);
        assert!(!arena.path("out").exists(), "{flags}");
    }
}
