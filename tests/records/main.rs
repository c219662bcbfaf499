//! Game files through the library: trees are built, written, read back and changed.

use std::io::{self, Read};

use bonduc::{
    Game, Mark, Move, NodeId, Numbering, Position, ReadOptions, Record, Rules, read_games,
};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

fn read(text: &str) -> Record {
    let games: Vec<_> = read_games(text.as_bytes(), ReadOptions::default()).collect();
    assert_eq!(games.len(), 1, "{text}");
    games[0].clone().unwrap_or_else(|error| panic!("{error} in {text}")).record
}

fn movetext(record: &Record) -> String {
    record.to_ogn().split_once("\n\n").unwrap().1.trim().replace('\n', " ")
}

/// Every node under `node`, with brackets for the shape of the tree.
fn outline(record: &Record, node: NodeId) -> String {
    let children: String = record[node].children().iter().map(|&id| outline(record, id)).collect();
    format!("({:?} {:?} {children})", record[node].last_move(), record[node].annotation())
}

/// The moves that a reader finds if, like Aualé's, it knows no nesting and no escapes.
fn moves_for_a_plain_reader(ogn: &str) -> String {
    let (mut moves, mut awaited) = (String::new(), None);
    for letter in ogn.split_once("\n\n").unwrap().1.chars() {
        match (awaited, letter) {
            (Some(end), _) => awaited = awaited.filter(|_| letter != end),
            (None, '{') => {
                assert!(!moves.is_empty(), "a comment before the first move in {ogn}");
                awaited = Some('}');
            }
            (None, '(') => awaited = Some(')'),
            (None, _) => moves.extend(Move::from_letter(letter).map(Move::letter)),
        }
    }
    moves
}

fn moves_to_the_end(played: &Game) -> String {
    let mut game = Game::new(played.start());
    played
        .moves()
        .iter()
        .take_while(|&&chosen| game.play(chosen).is_ok())
        .map(|m| m.letter())
        .collect()
}

fn comments() -> impl Strategy<Value = String> {
    let awkward =
        ["a", "F", "}", "{", "(", ")", "<", ">", "[", "]", "\"", "\\", "&#41;", "é", "x y"];
    let longer =
        ["\n", "[Play went on: F]", "[Event \"x\"]", "1. e4", "*", "; #", "a long comment"];
    let part = prop::sample::select([&awkward[..], &longer[..]].concat());
    prop::collection::vec(part, 0..8).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(400)
    })]

    #[test]
    fn any_tree_comes_back_whole_and_shows_auale_only_its_main_line(
        start in prop::sample::select(vec![
            "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S",
            "1-0-2-0-1-2-1-1-0-2-0-1-23-14-N",
            "1-2-0-2-0-2-1-0-2-2-0-1-25-10-S",
        ]),
        steps in prop::collection::vec(
            (any::<(bool, Index, Index)>(), comments(), prop::option::of(0..20_u8)), 0..60),
    ) {
        let mut record = Record::new(Game::new(start.parse().unwrap()));
        let mut nodes = vec![record.root()];
        for ((goes_on, node, chosen), comment, mark) in steps {
            let node = if goes_on { *record.main_line().last().unwrap() } else { *node.get(&nodes) };
            record.annotation_mut(node).comment = comment;
            record.annotation_mut(node).marks = mark.map(Mark).into_iter().collect();
            let legal: Vec<Move> = record[node].position().legal_moves().collect();
            if !legal.is_empty() {
                nodes.push(record.play(node, *chosen.get(&legal)).unwrap());
            }
        }
        for text in [record.to_ogn(), record.to_pgn()] {
            let again = read(&text);
            prop_assert_eq!(outline(&again, again.root()), outline(&record, record.root()), "{}", text);
        }
        prop_assert_eq!(moves_for_a_plain_reader(&record.to_ogn()), moves_to_the_end(record.game()));
    }
}

#[test]
fn nested_variations_are_read_in_round_brackets_and_written_in_square_ones() {
    let record = read("1. F (1. D {(fast)} d (1... a 2. A $14) 2. F) (1. E) 1... b");
    let expected = "1. F ( 1. D { (fast&#41; } d [ 1... a 2. A $14 ] 2. F ) ( 1. E ) 1... b *";
    assert_eq!(movetext(&record), expected);
    assert!(record.to_pgn().replace('\n', " ").contains("{ (fast) } c2b1 ( 1... f2a2 2."));
}

#[test]
fn brackets_that_hold_no_legal_variation_are_a_comment() {
    for text in ["(bad)", "(3)", "(2. D b)", "(1... a 2. f)", "(7... a)", "(see game 2)", "()"] {
        let record = read(&format!("1. D d {text} 2. F"));
        assert_eq!(record[record.main_line()[2]].annotation().comment, text);
        assert_eq!(record[record.main_line()[1]].children().len(), 1);
    }
    let inner = read("1. D (1. F f (what else?) 2. B)");
    assert_eq!(movetext(&inner), "1. D ( 1. F f { (what else?&#41; } 2. B ) *");
}

#[test]
fn promoting_and_removing_change_the_main_line_and_keep_the_ids() {
    let mut record = read("1. F (1. D d (1... a 2. A)) (1. E) 1... b");
    let &[f, d, e] = record[record.root()].children() else { panic!() };
    let deep = record[record[d].children()[1]].children()[0];
    record.promote(deep);
    assert_eq!((record.game(), &*record.to_moves()), (&record.game_to(deep), "DaA"));
    assert_eq!(record[record.root()].children(), [d, f, e]);
    record.remove(d);
    assert_eq!(movetext(&record), "1. F ( 1. E ) 1... b *");
    assert_eq!(record.play(record.root(), Move::from_letter('E').unwrap()), Ok(e));
    assert!(record.play(e, Move::from_letter('E').unwrap()).is_err());
}

#[test]
fn a_tie_between_numberings_offers_the_choices() {
    let first = |options| read_games(&b"4 4 2 3"[..], options).next().unwrap();
    let error = first(ReadOptions::default()).unwrap_err();
    assert_eq!(error.numberings(), [Numbering::ZeroToFive, Numbering::OneToSix]);
    let options = ReadOptions::default().with_numbering(Some(Numbering::OneToSix));
    let record = first(options.with_rules(Rules::Awari)).unwrap().record;
    assert_eq!(
        (&*record.to_moves(), record.game().start()),
        ("DdBc", Position::start(Rules::Awari))
    );
}

/// Repeats a text for ever.
struct Endless(std::iter::Cycle<std::str::Bytes<'static>>);

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        buffer.fill_with(|| self.0.next().unwrap());
        Ok(buffer.len())
    }
}

#[test]
fn games_come_before_their_file_has_ended() {
    for text in ["[Event \"x\"]\n1. D d 2. F b *\n", "DdFb *\n", "DdFb\n", "Dd\nFb\n\n"] {
        let games = read_games(Endless(text.bytes().cycle()), ReadOptions::default());
        let moves = games.take(6000).map(|game| game.unwrap().record.to_moves());
        assert!(moves.eq(vec!["DdFb"; 6000]), "{text}");
    }
}
