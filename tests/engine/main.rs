//! The search, through the library's interface.

use bonduc::{Analysis, Control, Engine, Game, Limits, Move, Position, Rules, Side, Tables};
use rand::{Rng, SeedableRng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;

fn engine(options: &[(&str, &str)]) -> Engine {
    let mut engine = Engine::new().unwrap();
    for (name, value) in [("Hash", "2"), ("TablePath", "none")].iter().chain(options) {
        engine.set_option(name, value).unwrap();
    }
    engine
}

fn search(engine: &mut Engine, game: &Game, limits: &Limits) -> Analysis {
    engine.search(game, limits, &Control::new(), |_| {})
}

fn after(game: &Game, chosen: Move) -> Game {
    let mut next = game.clone();
    next.play(chosen).unwrap();
    next
}

/// An opponent with tables to only eight seeds errs more often against the engine's choice among
/// drawing moves than against the quickest draw, which is the first of several lines.
#[test]
fn inside_the_tables_it_plays_the_draw_that_is_hardest_to_meet() {
    let (tables, mut random) = (Tables::built_in(Rules::Abapa), ChaCha8Rng::seed_from_u64(1));
    let any_position = || {
        let mut pits = [0; 12];
        (0..13).for_each(|_| pits[random.random_range(0..12)] += 1);
        let south = random.random_range(14..22);
        Position::new(pits, [south, 35 - south], Side::South, Rules::Abapa).ok()
    };
    let positions = std::iter::repeat_with(any_position).flatten();
    let starts = Vec::from_iter(positions.filter(|&it| tables.final_lead(it) == Some(0)).take(300));

    let mut opponent = Engine::light().unwrap();
    opponent.set_option("Hash", "1").unwrap();
    let [with_traps, without] = ["1", "2"].map(|lines| {
        let mut engine = engine(&[("MultiPV", lines)]);
        let is_won = |&&start: &&Position| {
            let mut game = Game::new(start);
            opponent.new_game();
            let is_open = |game: &Game| {
                let seeds: u8 = game.position().pits().iter().sum();
                seeds > 8 && tables.final_lead(game.position()) == Some(0)
            };
            while game.outcome().is_none() && is_open(&game) {
                let found = match game.position().mover() {
                    Side::South => search(&mut engine, &game, &Limits::nodes(40_000)),
                    Side::North => search(&mut opponent, &game, &Limits::nodes(30)),
                };
                game.play(found.best_move().unwrap()).unwrap();
            }
            let (end, lead) = (game.position(), tables.final_lead(game.position()).unwrap());
            let by_tables = (lead != 0).then(|| if lead > 0 { end.mover() } else { !end.mover() });
            let winner = game.outcome().map_or(by_tables, |outcome| outcome.winner());
            assert_ne!(winner, Some(Side::North), "{game:?}");
            winner.is_some()
        };
        starts.iter().filter(is_won).count()
    });
    println!("{with_traps} wins against {without}");
    assert!(with_traps > without + without / 10, "{with_traps} wins against {without}");
}

/// A random game, stopped a few plies before its end.
fn late_game(rules: Rules, random: &mut ChaCha8Rng) -> Game {
    let mut game = Game::new(Position::start(rules));
    while let Some(chosen) = game.legal_moves().choose(random) {
        game.play(chosen).unwrap();
    }
    for _ in 0..random.random_range(1..10) {
        game.undo();
    }
    game
}

/// Plain minimax: whether `side` can force a win within so many plies.
fn wins_within(game: &mut Game, side: Side, plies: u32) -> bool {
    if let Some(outcome) = game.outcome() {
        return outcome.winner() == Some(side);
    }
    let (mut moves, is_own_turn) = (game.legal_moves(), game.position().mover() == side);
    let wins = |chosen| {
        game.play(chosen).unwrap();
        let wins = wins_within(game, side, plies - 1);
        game.undo();
        wins
    };
    plies > 0 && if is_own_turn { moves.any(wins) } else { moves.all(wins) }
}

#[test]
fn one_thread_is_deterministic_and_keeps_to_its_node_limit() {
    let game = Game::new(Position::start(Rules::Abapa));
    let mut engine = engine(&[]);
    let mut run = |limits: Limits| {
        engine.new_game();
        let best = search(&mut engine, &game, &limits).lines.remove(0);
        (best.nodes, best.depth, best.value(), best.line)
    };
    assert_eq!(run(Limits::depth(10)), run(Limits::depth(10)));
    assert_eq!(run(Limits::nodes(12_345)), run(Limits::nodes(12_345)));
    assert_eq!(run(Limits::nodes(12_345)).0, 12_345);
}

/// Some of these searches end just after a move has failed high.
#[test]
fn a_search_has_a_whole_line_wherever_it_is_stopped() {
    let (mut engine, random) = (engine(&[("OwnBook", "false")]), &mut ChaCha8Rng::seed_from_u64(3));
    for _ in 0..300 {
        let mut game = Game::new(Position::start(Rules::Abapa));
        for _ in 0..6 {
            game.play(game.legal_moves().choose(random).unwrap()).unwrap();
        }
        let limits = Limits::nodes(random.random_range(200..2000));
        let best = search(&mut engine, &game, &limits).lines.remove(0);
        assert!(best.line.len() > 1, "{:?} at {limits:?}", game.moves());
    }
}

/// Whether the engine, playing for `side`, wins within so many plies against every series of replies.
fn converts(engine: &mut Engine, game: &Game, side: Side, plies: u32) -> bool {
    if let Some(outcome) = game.outcome() {
        return outcome.winner() == Some(side);
    }
    let moves: Vec<Move> = if game.position().mover() == side {
        search(engine, game, &Limits::nodes(20_000)).best_move().into_iter().collect()
    } else {
        game.legal_moves().collect()
    };
    plies > 0 && moves.into_iter().all(|m| converts(engine, &after(game, m), side, plies - 1))
}

#[test]
fn a_forced_win_is_converted_against_any_defence() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut converted = 0;
    for (rules, threads) in [(Rules::Abapa, "1"), (Rules::Abapa, "3"), (Rules::Awari, "1")] {
        let mut engine = engine(&[("Threads", threads)]);
        for _ in 0..120 {
            let mut game = late_game(rules, &mut random);
            let winner = game.position().mover();
            // Inside the tables it plays for the most seeds, and the duel with them covers that.
            let is_searched = game.position().pits().iter().sum::<u8>() > 13;
            if !is_searched || !wins_within(&mut game, winner, 7) {
                continue;
            }
            assert!(converts(&mut engine, &game, winner, 15), "{game:?}");
            converted += 1;
        }
    }
    assert!(converted >= 30, "only {converted} games were tried");
}

#[test]
fn every_move_gets_its_own_legal_line_best_first() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut engine = engine(&[("MultiPV", "6"), ("Threads", "2")]);
    for _ in 0..100 {
        let game = late_game(Rules::Abapa, &mut random);
        let lines = search(&mut engine, &game, &Limits::nodes(3000)).lines;
        let mut firsts: Vec<char> = lines.iter().map(|info| info.line[0].letter()).collect();
        firsts.sort_unstable();
        assert!(game.legal_moves().map(Move::letter).eq(firsts));
        // A loss that the search only believes gets 999.
        let losses = lines.iter().map(|info| info.value().chances().loss);
        assert!(losses.skip_while(|&loss| loss < 1000).all(|loss| loss >= 999));
        for info in lines {
            info.line.iter().fold(game.clone(), |game, &chosen| after(&game, chosen));
        }
    }
}

#[test]
fn a_finished_game_has_no_move() {
    let game = Game::new("4-4-4-0-0-0-4-4-3-0-0-0-25-0-N".parse().unwrap());
    assert_eq!(search(&mut engine(&[]), &game, &Limits::depth(3)).best_move(), None);
}

#[test]
fn a_stop_sent_before_the_search_still_yields_a_move() {
    let control = Control::new();
    control.stop();
    let game = Game::new(Position::start(Rules::Abapa));
    let analysis = engine(&[]).search(&game, &Limits::default(), &control, |_| {});
    assert_eq!(analysis.best_move().map(Move::side), Some(Side::South));
}
