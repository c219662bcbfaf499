//! The values, against other solvers' and against a plain search of every path.
//!
//! The Awari counts are from Thomas Lincke, "Exploring the Computational Limits of Large Exhaustive
//! Search Problems" (2002), appendix B. The Abapa figures are from a separate solver.

use std::fs;

use bonduc::{Position, Rules, Side, Tables};

use crate::home::Home;

#[test]
fn the_built_in_abapa_tables_have_the_known_histograms() {
    let counts = Home::new().run("tb stats --csv");
    assert!(counts.lines().eq(include_str!("data/abapa-histograms.csv").lines()), "{counts}");
}

#[test]
fn awari_tables_have_the_published_histograms() {
    let home = Home::new();
    home.run("tb build --seeds 13 --rules awari");
    let counts = home.run("tb stats --csv --rules awari");
    assert!(counts.lines().eq(include_str!("data/awari-histograms.csv").lines()), "{counts}");
    assert_eq!(home.run("tb verify --rules awari").matches("ok").count(), 14);
}

#[test]
fn known_endgames_have_their_totals() {
    let tables = Tables::built_in(Rules::Abapa);
    for row in include_str!("data/abapa-endgames.tsv").lines().skip(1) {
        let fields: Vec<_> = row.split('\t').collect();
        let position: Position = fields[0].parse().unwrap();
        let [south, north] = [1, 2].map(|at| fields[at].parse::<i32>().unwrap());
        let lead = if position.mover() == Side::South { south - north } else { north - south };
        assert_eq!(tables.final_lead(position), Some(lead), "{row}");
    }
}

#[test]
fn the_built_in_tables_are_rebuilt_byte_for_byte() {
    let home = Home::new();
    home.run("tb build --no-built-in --seeds 13 --dir built");
    home.run("tb build --no-built-in --seeds 8 --dir built --rules awari --threads 3");
    let shipped = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/tables")).unwrap();
    let mut compared = 0;
    for file in shipped.map(Result::unwrap) {
        let name = format!("built/{}", file.file_name().display());
        assert!(home.bytes(&name) == fs::read(file.path()).unwrap(), "{name}");
        compared += 1;
    }
    assert_eq!(compared, 14 + 9);
}

/// Whether the mover ends at least `target` seeds ahead, by trying every path.
fn reaches(position: Position, target: i32, path: &mut Vec<Position>) -> bool {
    let mover = position.mover();
    let stores = i32::from(position.store(mover)) - i32::from(position.store(!mover));
    let [south, north] = [0, 6].map(|at| i32::from(position.pits()[at..][..6].iter().sum::<u8>()));
    let rows = if mover == Side::South { south - north } else { north - south };
    if position.legal_moves().next().is_none() {
        return stores + rows >= target;
    }
    if path.contains(&position) {
        return stores + if position.rules() == Rules::Abapa { rows } else { 0 } >= target;
    }
    path.push(position);
    let is_reached =
        position.legal_moves().any(|m| !reaches(position.play(m).unwrap(), 1 - target, path));
    path.pop();
    is_reached
}

fn every_board(seeds: u8, from: usize) -> Vec<[u8; 12]> {
    if seeds == 0 {
        return vec![[0; 12]];
    }
    let with_a_seed_in = |pit| {
        every_board(seeds - 1, pit).into_iter().map(move |mut pits| {
            pits[pit] += 1;
            pits
        })
    };
    (from..12).flat_map(with_a_seed_in).collect()
}

#[test]
fn the_smallest_layers_agree_with_a_plain_search() {
    for (rules, most_seeds) in [(Rules::Abapa, 3), (Rules::Awari, 2)] {
        let tables = Tables::built_in(rules);
        for seeds in 0..=most_seeds {
            for pits in every_board(seeds, 0) {
                let position = Position::new(pits, [24, 24 - seeds], Side::South, rules).unwrap();
                let lead = tables.final_lead(position).unwrap();
                assert!(reaches(position, lead, &mut Vec::new()), "{position:?}");
                assert!(!reaches(position, lead + 1, &mut Vec::new()), "{position:?}");
            }
        }
    }
}

#[test]
fn tables_answer_only_for_their_own_rules_and_sizes() {
    let tables = Tables::built_in(Rules::Awari);
    assert_eq!(tables.final_lead(Position::start(Rules::Awari)), None);
    assert_eq!(tables.final_lead("1-0-0-0-0-1-0-0-0-0-0-0-23-23-S".parse().unwrap()), None);
}
