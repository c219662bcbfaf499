//! What the prover says with tables to eight seeds, against larger tables.

use bonduc::{Certainty, Control, Engine, Game, Limits, Position, Rules, Side, Solution};
use rand::{Rng, SeedableRng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;

use crate::home::Home;

/// A board of so many seeds, and up to 30 moves from it that capture nothing.
pub fn random_game(seeds: u8, rules: Rules, random: &mut impl Rng) -> Game {
    let mut pits = [0; 12];
    (0..seeds).for_each(|_| pits[random.random_range(0..12)] += 1);
    let south = (48 - seeds) / 2 + random.random_range(0..3) - 1;
    let mut game =
        Game::new(Position::new(pits, [south, 48 - seeds - south], Side::South, rules).unwrap());
    for _ in 0..random.random_range(0..30) {
        let stays = |next: Position| next.pits().iter().sum::<u8>() == seeds;
        let quiet = game.legal_moves().filter(|&it| stays(game.position().play(it).unwrap()));
        quiet.choose(random).inspect(|&chosen| game.play(chosen).unwrap());
    }
    game
}

fn solve(engine: &mut Engine, game: &Game, nodes: u64) -> Solution {
    engine.solve(&game.clone().into(), &Limits::nodes(nodes), &Control::new())
}

#[test]
fn no_bound_contradicts_larger_tables() {
    let (mut small, mut large) = (Engine::light().unwrap(), Engine::new().unwrap());
    small.set_option("Hash", "1").unwrap();
    let (mut random, mut results, mut whole_lines) = (ChaCha8Rng::seed_from_u64(1), 0, 0);
    for round in 0..120 {
        small.set_option("Threads", ["1", "2"][round % 2]).unwrap();
        let game = random_game(random.random_range(10..=13), Rules::Abapa, &mut random);
        let (found, truth) = (solve(&mut small, &game, 20_000), solve(&mut large, &game, 20_000));
        assert!(found.nodes() > 0 || found.value().certainty() != Certainty::Estimated);
        let moves = found.moves().iter().map(|valued| {
            let same = truth.moves().iter().find(|it| it.first() == valued.first());
            (valued.value(), same.unwrap().value())
        });
        for (value, truth) in moves.chain([(found.value(), truth.value())]) {
            assert!(value.bounds().any(|lead| truth.bounds().contains(&lead)), "{game:?}");
        }
        results += usize::from(found.value().result().is_some());
        whole_lines += usize::from(!found.is_cut(found.value(), found.pv()));
    }
    assert!(results > 60 && whole_lines > 20, "{results} results and {whole_lines} whole lines");
}

#[test]
fn half_seeds_are_proven_under_awari() {
    let (home, mut random) = (Home::new(), ChaCha8Rng::seed_from_u64(2));
    home.run("tb build --rules awari --seeds 11 --dir large");
    let input: String = (0..40)
        .map(|_| format!("{}\n", random_game(11, Rules::Awari, &mut random).start()))
        .collect();
    let found = home.feed("solve --json --rules awari --nodes 20000", &input).json_lines();
    let truths =
        home.feed("solve --json --rules awari --result --nodes 1 --dir large", &input).json_lines();
    for (found, truth) in found.iter().zip(&truths) {
        for side in ["south", "north"] {
            assert!(
                found["proven"][format!("{side}_at_least")].as_f64() <= truth[side].as_f64(),
                "{found}"
            );
        }
    }
    assert!(found.iter().filter(|found| found["proven"]["result"].is_string()).count() > 10);
}

#[test]
fn pits_alone_with_an_odd_number_of_seeds_have_a_winner() {
    let (home, pits) = (Home::new(), "1-0-2-1-3-1-2-0-1-3-1-0");
    let result = home.json(&format!("solve {pits} --result --nodes 1000000"));
    let score = home.json(&format!("solve {pits} --nodes 1000000"));
    let winner = if score["south"].as_u64() > score["north"].as_u64() { "south" } else { "north" };
    assert_eq!(result["proven"]["result"], winner);
}

#[test]
fn knife_edge_positions_far_above_the_tables_get_no_wrong_result() {
    let (mut engine, mut proven) = (Engine::new().unwrap(), 0);
    for row in include_str!("data/knife-edge-24.tsv").lines().skip(1).take(60) {
        let (position, lead) = row.split_once('\t').unwrap();
        let problem = Game::new(position.parse().unwrap()).into();
        let value = engine.solve_result(&problem, &Limits::nodes(20_000), &Control::new()).value();
        assert!(value.bounds().contains(&lead.parse().unwrap()), "{position}");
        proven += usize::from(value.result().is_some());
    }
    assert!(proven > 0);
}
