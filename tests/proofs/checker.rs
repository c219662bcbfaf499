//! `bonduc check`, on real proofs and on mutants of them.

use std::collections::BTreeSet;

use bonduc::{Control, Engine, Game, Limits, Move, Position, ProofError, Rules, Solver, Tables};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{
    home::{Home, Ran, assert_has, reseal},
    soundness::random_game,
};

const POSITION: &str = "1-0-2-1-3-1-2-0-1-3-1-1-16-16-S";
/// The header, the rules, the position, the number of moves, the tables' seeds, and the number of claims.
const FIRST_CLAIM: usize = 64 + 16 + 8 + 2;
const NO_MOVE: u8 = 255;

#[derive(Clone)]
struct Claim {
    claimant: u8,
    halves: u8,
    boards: usize,
    first: u8,
    /// The claimant's pits. In format 1, a set of pits for each board.
    moves: Vec<u8>,
}

/// A proof as docs/proofs.md lays it out.
struct Proof {
    home: Home,
    /// All that comes before the claims.
    start: Vec<u8>,
    claims: Vec<Claim>,
}

impl Proof {
    fn of(problem: &str) -> Self {
        let home = Home::new();
        home.run(&format!("solve {problem} --infinite --threads 1 --proof p"));
        Self::read(&home.bytes("p"), home)
    }

    /// It is of `POSITION` after the move A.
    fn of_format_1() -> Self {
        Self::read(include_bytes!("../release/e7291fa/proof"), Home::new())
    }

    fn read(bytes: &[u8], home: Home) -> Self {
        fn take<'a>(rest: &mut &'a [u8], bytes: usize) -> &'a [u8] {
            rest.split_off(..bytes).unwrap()
        }
        let count =
            |rest: &mut &[u8]| u64::from_le_bytes(take(rest, 8).try_into().unwrap()) as usize;
        let (start, mut rest) = bytes.split_at(FIRST_CLAIM + usize::from(bytes[80]));
        let (rest, mut claims) = (&mut rest, Vec::new());
        while !rest.is_empty() {
            let (claimant, halves, boards) = (take(rest, 1)[0], take(rest, 1)[0], count(rest));
            let (first, moves) = if bytes[12] == 1 {
                (NO_MOVE, take(rest, boards).to_vec())
            } else {
                let (first, moves) = (take(rest, 1)[0], count(rest));
                let digits = |byte: &u8| [byte % 6, byte / 6 % 6, byte / 36];
                (first, take(rest, moves.div_ceil(3)).iter().flat_map(digits).take(moves).collect())
            };
            claims.push(Claim { claimant, halves, boards, first, moves });
        }
        Self { home, start: start.to_vec(), claims }
    }

    /// Checks one claim in place of its own, under right checksums.
    fn check(&self, Claim { claimant, halves, boards, first, moves }: Claim) -> Ran {
        let count = |count: usize| (count as u64).to_le_bytes();
        let mut bytes = [&self.start[..self.start.len() - 1], &[1, claimant, halves]].concat();
        if self.start[12] == 1 {
            bytes.extend(count(moves.len()).into_iter().chain(moves));
        } else {
            bytes.extend(count(boards).into_iter().chain([first]).chain(count(moves.len())));
            bytes.extend(moves.chunks(3).map(|it| it.iter().rfold(0, |byte, pit| 6 * byte + pit)));
        }
        let body = count(bytes.len() - 64);
        bytes[16..24].copy_from_slice(&body);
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
    for (proof, claim) in [(&proof, 0), (&proof, 1), (&Proof::of_format_1(), 0)] {
        assert_has(&proof.check_changed(claim, |_| {}).success(), "The proof is sound");
        proof.check_changed(claim, |claim| claim.halves += 2).refusal("claim 1, after ");
        proof.check_changed(claim, |claim| _ = claim.moves.pop()).refusal("cut short");
        proof.check_changed(claim, |claim| claim.moves.push(1)).refusal("past its end");
    }
    proof.check_changed(0, |claim| claim.boards -= 1).refusal("cut short");
    proof.check_changed(0, |claim| claim.boards += 1).refusal("past its end");
    let at_start = |flaw| format!("at its start, in {POSITION}: {flaw}");
    let illegal = &at_start("the proof plays a move that is not legal");
    proof.check_changed(0, |claim| claim.moves[0] = 1).refusal(illegal);
    proof.check_changed(1, |claim| claim.first = 1).refusal(illegal);
    proof.check_changed(1, |claim| claim.first = 6).refusal("a move is of no pit");
    proof.check_changed(0, |claim| claim.halves = 96).refusal(&at_start("a wrong leaf"));
}

#[test]
fn in_format_1_no_move_anywhere_can_be_left_out() {
    let proof = Proof::of_format_1();
    let branches = proof.claims[1].moves.iter().enumerate();
    let replies: Vec<_> = branches.filter(|(_, branch)| branch.count_ones() > 1).collect();
    for &(place, branch) in replies.iter().step_by(replies.len().div_ceil(20)) {
        proof.check_changed(1, |claim| claim.moves[place] &= branch - 1).refusal("is left out");
    }
    proof.check_changed(0, |claim| claim.moves[0] = 0).refusal("gives the claimant no move");
}

#[test]
fn a_proof_of_every_move_says_what_solve_said_and_one_move_bounds_no_other() {
    let problem = format!("{POSITION} --result --every-move");
    let proof = Proof::of(&problem);
    let (checked, exact) =
        (proof.home.json("check p"), proof.home.json(&format!("solve {POSITION} --infinite")));
    let results = |moves: &serde_json::Value| {
        let result = |it: &serde_json::Value| format!("{} {}", it["move"], it["proven"]["result"]);
        moves.as_array().unwrap().iter().map(result).collect::<BTreeSet<_>>()
    };
    assert_eq!(results(&checked["every_move"]), results(&exact["moves"]));
    assert_eq!(checked["proven"]["result"], "draw");

    let refutes_a_move = |claim: &Claim| claim.claimant == 1 && claim.first != NO_MOVE;
    let claim = proof.claims.iter().position(refutes_a_move).unwrap();
    let alone = proof.check_changed(claim, |_| {}).success();
    assert_has(&alone, "Proven:    South at least 16, North at least 16: the result is open");
    assert_eq!(alone.matches("North wins").count(), 1);
    proof.check_changed(claim, |claim| claim.first = NO_MOVE).refusal("refused");
}

#[test]
fn what_a_proof_says_of_the_moves_on_its_way_is_what_larger_tables_say() {
    let (mut engine, control) = (Engine::light().unwrap(), Control::new());
    let (tables, mut random) = (Tables::built_in(Rules::Abapa), ChaCha8Rng::seed_from_u64(7));
    let (mut settled, mut unknown) = (0, 0);
    for _ in 0..20 {
        let game = random_game(11, Rules::Abapa, &mut random);
        let mut positions = vec![game.position()];
        let solver = Solver::new(&mut engine).with_proof(true);
        let solution = solver.solve(&game.into(), &Limits::nodes(20_000), &control);
        let Some(proof) = solution.proof() else { continue };
        for index in 0..100 {
            let Some(&position) = positions.get(index) else { break };
            positions.extend(position.legal_moves().map(|chosen| position.play(chosen).unwrap()));
        }
        let values = proof.check_moves(&positions, &tables, &control).unwrap();
        unknown += positions.iter().flat_map(|it| it.legal_moves()).count() - values.len();
        for (position, chosen, value) in values {
            let truth = -tables.final_lead(position.play(chosen).unwrap()).unwrap();
            assert!(value.bounds().contains(&truth), "{position} {chosen}");
            settled += usize::from(value.result().is_some());
        }
    }
    assert!(settled > 100 && unknown > 100, "{settled} and {unknown}");
}

#[test]
fn a_proof_says_nothing_of_a_move_to_which_its_play_may_come_back() {
    // F wins, by a repetition. The position after it, with no history, is a draw.
    let before: Position = "1-0-0-0-0-1-0-0-0-0-0-0-23-23-S".parse().unwrap();
    let after = Game::new(before.play(Move::from_letter('F').unwrap()).unwrap());
    let (mut engine, control) = (Engine::light().unwrap(), Control::new());
    let solver = Solver::new(&mut engine).with_proof(true);
    let solution = solver.solve(&after.into(), &Limits::nodes(20_000), &control);
    let values =
        solution.proof().unwrap().check_moves(&[before], &Tables::built_in(Rules::Abapa), &control);
    assert_eq!(values.unwrap(), []);
}

#[test]
fn a_leaf_that_the_tables_deny_is_refused() {
    let mut proof = Proof::of("1-0-0-0-0-1-0-0-0-0-0-0-23-23-S");
    assert_has(&proof.check_changed(0, |_| {}).success(), "South at least 25");
    proof.check_changed(1, |claim| claim.halves += 2).refusal("a wrong leaf");
    proof.start[FIRST_CLAIM - 2] = 14;
    proof.check_changed(0, |_| {}).refusal("needs abapa tables to 14 seeds; run: bonduc tb build");
}

#[test]
fn a_strategy_that_circles_is_refused() {
    // Every move is forced, and after the first, two seeds chase each other.
    let position = "0-1-0-0-0-1-0-0-0-0-0-0-23-23-S";
    let mut proof = Proof::of(position);
    proof.start[FIRST_CLAIM - 2] = 0;
    let (mut game, mut moves) = (Game::new(position.parse().unwrap()), Vec::new());
    while game.outcome().is_none() {
        let chosen = game.legal_moves().last().unwrap();
        moves.extend((chosen.letter() as u8).checked_sub(b'A').filter(|&pit| pit < 6));
        game.play(chosen).unwrap();
    }
    proof
        .check(Claim { claimant: 0, halves: 48, boards: game.moves().len(), first: NO_MOVE, moves })
        .refusal("the proof loops");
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

/// Its full check takes tables of 28 GB.
#[test]
fn the_proof_of_the_start_opens_and_names_its_tables() {
    let home = Home::new();
    home.write("start.proof", include_bytes!("../../books/start.proof"));
    home.refuses("check start.proof", "abapa tables to 38 seeds");
}
