//! Random games from random boards, played by both implementations.

use bonduc::{Game, Move, Position, Rules, Side};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

use crate::plain::Plain;

const LETTERS: &[u8; 12] = b"ABCDEFabcdef";

fn move_from(pit: usize) -> Move {
    Move::from_letter(LETTERS[pit].into()).unwrap()
}

fn packed(plain: &Plain) -> Position {
    let mover = [Side::South, Side::North][plain.mover];
    Position::new(plain.pits, plain.stores, mover, plain.rules).unwrap()
}

/// Seeds fall into a few chosen pits, which gives big heaps and empty rows as well as even boards.
fn boards() -> impl Strategy<Value = Plain> {
    let seeds = prop_oneof![vec(0..12usize, 0..=8), vec(0..12usize, 0..=48)];
    let rules = prop_oneof![Just(Rules::Abapa), Just(Rules::Awari)];
    (vec(0..12usize, 1..=12), seeds, 0..2usize, rules).prop_map(|(open, seeds, mover, rules)| {
        let mut pits = [0; 12];
        for seed in &seeds {
            pits[open[seed % open.len()]] += 1;
        }
        let captured = 48 - seeds.len() as u8;
        Plain { pits, stores: [captured / 2, captured - captured / 2], mover, rules }
    })
}

fn assert_same_moves(plain: &Plain) {
    let (position, legal) = (packed(plain), plain.moves());
    assert!(position.legal_moves().eq(legal.iter().map(|&pit| move_from(pit))), "{position:?}");
    for pit in 0..12 {
        let expected = legal.contains(&pit).then(|| packed(&plain.play(pit)));
        assert_eq!(position.play(move_from(pit)).ok(), expected, "{position:?}, pit {pit}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn both_implementations_play_the_same_game(
        mut plain in boards(),
        choices in vec(0..60usize, 150),
    ) {
        let mut game = Game::new(packed(&plain));
        let mut earlier = Vec::new();
        for choice in choices {
            assert_same_moves(&plain);
            let totals = game.outcome().map(|end| [Side::South, Side::North].map(|s| end.total(s).into()));
            prop_assert_eq!(totals, plain.result(&earlier));
            let moves = plain.moves();
            if moves.is_empty() {
                break;
            }
            let pit = moves[choice % moves.len()];
            game.play_on(move_from(pit)).unwrap();
            earlier.push(plain);
            plain = plain.play(pit);
        }
    }

    #[test]
    fn a_position_survives_being_written_and_read(plain in boards()) {
        let position = packed(&plain);
        let read: Position = position.to_string().parse().unwrap();
        prop_assert_eq!(read.with_rules(plain.rules), position);
        prop_assert_eq!(read.pits(), plain.pits);
    }
}

#[test]
fn any_pit_may_hold_any_number_of_seeds() {
    for (pit, seeds) in (0..12).flat_map(|pit| (1..=48).map(move |seeds| (pit, seeds))) {
        for rules in [Rules::Abapa, Rules::Awari] {
            let mut pits = [0; 12];
            pits[pit] = seeds;
            assert_same_moves(&Plain { pits, stores: [48 - seeds, 0], mover: pit / 6, rules });
        }
    }
}
