//! `bonduc check`, on real proofs and on mutants of them.

use bonduc::{Control, Engine, Game, Limits, Move, ProofError, Rules, Solver, Tables};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{
    home::{Home, Ran, assert_has, reseal},
    soundness::random_game,
};

const POSITION: &str = "1-0-2-1-3-1-2-0-1-3-1-1-16-16-S";
/// The header, the rules, the position, no moves, the tables' seeds, and the number of claims.
const FIRST_CLAIM: usize = 64 + 16 + 8 + 2;

/// The claimant, its half seeds, and the branches.
type Claim = (u8, u8, Vec<u8>);

/// A proof with no history, as docs/proofs.md lays it out.
struct Proof {
    home: Home,
    start: Vec<u8>,
    claims: Vec<Claim>,
}

impl Proof {
    fn of(position: &str) -> Self {
        let home = Home::new();
        home.run(&format!("solve {position} --infinite --threads 1 --proof p"));
        let (bytes, mut claims) = (home.bytes("p"), Vec::new());
        let (start, mut rest) = bytes.split_at(FIRST_CLAIM);
        while let [claimant, halves, more @ ..] = rest {
            let (length, more) = more.split_first_chunk().unwrap();
            let (branches, more) = more.split_at(u64::from_le_bytes(*length) as usize);
            claims.push((*claimant, *halves, branches.to_vec()));
            rest = more;
        }
        Self { home, start: start.to_vec(), claims }
    }

    /// Checks one claim in place of its own, under right checksums.
    fn check(&self, (claimant, halves, branches): Claim) -> Ran {
        let length = (branches.len() as u64).to_le_bytes();
        let mut bytes =
            [&self.start[..FIRST_CLAIM - 1], &[1, claimant, halves], &length, &branches].concat();
        let body = bytes.len() as u64 - 64;
        bytes[16..24].copy_from_slice(&body.to_le_bytes());
        reseal(&mut bytes);
        self.home.write("mutant", bytes);
        self.home.feed("check mutant", "")
    }

    fn check_changed(&self, claim: usize, change: impl FnOnce(&mut Claim)) -> Ran {
        let mut claim = self.claims[claim].clone();
        change(&mut claim);
        self.check(claim)
    }
}

#[test]
fn every_proof_that_is_written_passes_and_says_what_solve_said() {
    let (home, mut random, mut written) = (Home::new(), ChaCha8Rng::seed_from_u64(3), 0);
    for round in 0..24 {
        let (rules, seeds) =
            [(Rules::Abapa, 17), (Rules::Awari, 11), (Rules::Abapa, 12)][round % 3];
        let game = random_game(seeds, rules, &mut random);
        let moves: String = game.moves().iter().map(|chosen| chosen.letter()).collect();
        let flags = format!("--rules {rules} --nodes 100000 --hash 1 --threads {}", 1 + round % 2);
        let solved = home.feed(
            &format!("solve {} --moves '{moves}' {flags} --json --proof p", game.start()),
            "",
        );
        if solved.code != Some(0) {
            solved.refusal("no proof was written");
            continue;
        }
        let (solved, checked) = (&solved.json_lines()[0], home.json("check p"));
        assert_eq!(checked["proven"]["result"], solved["proven"]["result"]);
        assert_eq!([&checked["position"], &checked["moves"]], [&solved["position"], &moves.into()]);
        written += 1;
    }
    assert!(written > 16, "{written}");
}

#[test]
fn each_kind_of_flaw_is_refused_with_its_place() {
    let proof = Proof::of(POSITION);
    for claim in 0..2 {
        assert_has(&proof.check_changed(claim, |_| {}).success(), "The proof is sound");
        proof.check_changed(claim, |claim| claim.1 += 2).refusal("claim 1, after ");
        proof
            .check_changed(claim, |claim| claim.2.truncate(claim.2.len() - 1))
            .refusal("cut short");
        proof.check_changed(claim, |claim| claim.2.push(1)).refusal("past its end");
    }
    let at_start = |flaw| format!("at its start, in {POSITION}: {flaw}");
    proof.check_changed(1, |claim| claim.2[0] &= !4).refusal(&at_start("the reply C is left out"));
    proof
        .check_changed(0, |claim| claim.2[0] = 2)
        .refusal(&at_start("the proof plays a move that is not legal"));
    proof
        .check_changed(0, |claim| claim.2[0] = 0)
        .refusal(&at_start("the proof gives the claimant no move"));
    proof.check((0, 96, Vec::new())).refusal(&at_start("a wrong leaf"));
}

#[test]
fn no_reply_anywhere_can_be_left_out() {
    let proof = Proof::of(POSITION);
    let branches = proof.claims[1].2.iter().enumerate();
    let replies: Vec<_> = branches.filter(|(_, branch)| branch.count_ones() > 1).collect();
    for &(place, branch) in replies.iter().step_by(replies.len().div_ceil(20)) {
        proof.check_changed(1, |claim| claim.2[place] &= branch - 1).refusal("is left out");
    }
}

#[test]
fn a_leaf_that_the_tables_deny_is_refused() {
    let mut proof = Proof::of("1-0-0-0-0-1-0-0-0-0-0-0-23-23-S");
    assert_has(&proof.check_changed(0, |_| {}).success(), "South at least 25");
    proof.check_changed(1, |claim| claim.1 += 2).refusal("a wrong leaf");
    proof.start[FIRST_CLAIM - 2] = 14;
    proof.check_changed(0, |_| {}).refusal("needs abapa tables to 14 seeds; run: bonduc tb build");
}

#[test]
fn a_strategy_that_circles_is_refused() {
    // Every move is forced, and after the first, two seeds chase each other.
    let position = "0-1-0-0-0-1-0-0-0-0-0-0-23-23-S";
    let mut proof = Proof::of(position);
    proof.start[FIRST_CLAIM - 2] = 0;
    let (mut game, mut branches) = (Game::new(position.parse().unwrap()), Vec::new());
    while game.outcome().is_none() {
        let pit = |chosen: Move| chosen.letter().to_ascii_lowercase() as u8 - b'a';
        branches.push(game.legal_moves().map(|chosen| 1 << pit(chosen)).sum());
        game.play(game.legal_moves().last().unwrap()).unwrap();
    }
    proof.check((0, 48, branches)).refusal("the proof loops");
}

#[test]
fn the_library_saves_opens_and_checks_the_same_files() {
    let (home, mut engine, control) = (Home::new(), Engine::new().unwrap(), Control::new());
    let tables = Tables::built_in(Rules::Abapa);
    engine.set_tables(tables.clone());
    let problem = Game::new(POSITION.parse().unwrap()).into();
    let solver = Solver::new(&mut engine).with_proof(true);
    let solution = solver.solve(&problem, &Limits::nodes(50_000), &control);
    solution.proof().unwrap().save(&home.path("p")).unwrap();
    assert_has(&home.run("check p"), "South at least 24, North at least 24");

    let proof = bonduc::Proof::open(&home.path("p")).unwrap();
    assert_eq!(proof.check(&tables, &control).unwrap().bounds(), 0..=0);
    let other_rules = proof.check(&Tables::built_in(Rules::Awari), &control);
    assert!(matches!(other_rules, Err(ProofError::NeedsTables { seeds: 13, .. })));
    control.stop();
    assert!(matches!(proof.check(&tables, &control), Err(ProofError::Stopped)));
}

#[test]
fn a_damaged_or_foreign_file_is_named() {
    let Proof { home, .. } = Proof::of(POSITION);
    let bytes = home.bytes("p");
    home.write("short", &bytes[..bytes.len() - 1]);
    home.refuses("check short", "short: truncated");
    home.write("text", POSITION.repeat(3));
    home.refuses("check text", "text: not a Bonduc proof file");
}
