//! How often the prover finds the result of a knife-edge position in a given time, and that it is right.
//!
//! `proof_rate TABLES MS THREADS FILE [COUNT]` takes positions and their leads from a file.
//! `proof_rate TABLES MS THREADS LARGER_TABLES COUNT SEEDS` makes new ones of so many seeds.

use std::{
    env,
    error::Error,
    fs,
    path::Path,
    time::{Duration, Instant},
};

use bonduc::{Control, Engine, Game, Limits, Position, Rules, Side, Tables};
use rand::{Rng, SeedableRng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;

/// A position, and its mover's final lead.
type Case = (Position, i32);

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [tables, milliseconds, threads, source, rest @ ..] = &arguments[..] else {
        return Err(
            "usage: proof_rate TABLES MS THREADS (FILE [COUNT] | LARGER_TABLES COUNT SEEDS)".into(),
        );
    };
    let count = rest.first().map_or(Ok(usize::MAX), |count| count.parse())?;
    let cases = match rest.get(1) {
        Some(seeds) => play_cases(source, count, seeds.parse()?)?,
        None => fs::read_to_string(source)?
            .lines()
            .skip(1)
            .take(count)
            .map(read_case)
            .collect::<Result<_, _>>()?,
    };
    let mut engine = Engine::new()?;
    for (name, value) in [("TablePath", &tables[..]), ("Threads", threads), ("Hash", "128")] {
        engine.set_option(name, value)?;
    }
    let limits = Limits::move_time(Duration::from_millis(milliseconds.parse()?));
    let (mut proven, mut nodes, started) = (0, Vec::new(), Instant::now());
    for &(position, lead) in &cases {
        let solution = engine.solve_result(&Game::new(position).into(), &limits, &Control::new());
        assert!(solution.value().bounds().contains(&lead), "a wrong proof of {position}");
        proven += usize::from(solution.value().result().is_some());
        nodes.push(solution.nodes());
    }
    let (share, time) = (100.0 * proven as f64 / cases.len() as f64, started.elapsed());
    println!("{proven} of {} proven ({share:.1}%) in {time:.1?}, and none wrong", cases.len());
    nodes.sort_unstable();
    let median = nodes.get(nodes.len() / 2).ok_or("there are no positions")?;
    println!("{} nodes, and {median} at the median", nodes.iter().sum::<u64>());
    Ok(())
}

fn read_case(row: &str) -> Result<Case, Box<dyn Error>> {
    let mut fields = row.split('\t');
    Ok((fields.next().unwrap_or("").parse()?, fields.next().unwrap_or("").parse()?))
}

/// Boards from quick games, with the stores set so that best play just draws or just wins.
fn play_cases(folder: &str, count: usize, seeds: u8) -> Result<Vec<Case>, Box<dyn Error>> {
    let (tables, mut engine) = (Tables::open(Path::new(folder), Rules::Abapa).0, Engine::new()?);
    let (mut random, mut cases) = (ChaCha8Rng::seed_from_u64(seeds.into()), Vec::new());
    while cases.len() < count {
        let Some(position) = play_down_to(seeds, &mut engine, &mut random) else { continue };
        let lead = tables.final_lead(position).ok_or("the larger tables lack that many seeds")?;
        let wanted = 2 * random.random_range(0..2);
        let to_south =
            if position.mover() == Side::South { wanted - lead } else { lead - wanted } / 2;
        let store = |side, more: i32| u8::try_from(i32::from(position.store(side)) + more);
        if let (Ok(south @ ..25), Ok(north @ ..25)) =
            (store(Side::South, to_south), store(Side::North, -to_south))
        {
            cases.push((
                Position::new(position.pits(), [south, north], position.mover(), Rules::Abapa)?,
                wanted,
            ));
        }
    }
    Ok(cases)
}

fn play_down_to(seeds: u8, engine: &mut Engine, random: &mut impl Rng) -> Option<Position> {
    let mut game = Game::new(Position::start(Rules::Abapa));
    let on_board = |game: &Game| game.position().pits().iter().sum::<u8>();
    while on_board(&game) > seeds {
        let chosen = match game.moves().len() < 4 || random.random_bool(0.04) {
            true => game.legal_moves().choose(random),
            false => engine.search(&game, &Limits::depth(1), &Control::new(), |_| {}).best_move(),
        };
        game.play(chosen?).ok()?;
    }
    (on_board(&game) == seeds).then(|| game.position())
}
