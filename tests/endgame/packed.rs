//! Packed tables. `--plain` makes them small enough to test.

use std::sync::LazyLock;

use bonduc::{Position, Rules, Side, Tables};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{
    boards::random_pits,
    files::{AWARI, with_awari_tables},
    formats::as_format_1,
    home::{Home, assert_has, reseal},
};

const NINE: &str = "t/awari-09.tb";
const PAGE: usize = 4096;

/// Awari tables to 11 seeds, packed from 9 on.
static PACKED: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| {
    let home = Home::new();
    home.run(&format!("tb build --seeds 11 --plain 8 --threads 2 {AWARI}"));
    layers(&home)
});

fn layers(home: &Home) -> [Vec<u8>; 3] {
    [9, 10, 11].map(|seeds| home.bytes(&format!("t/awari-{seeds:02}.tb")))
}

fn positions(rules: Rules, seeds: u8, count: usize) -> Vec<Position> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let position =
        |_| Position::new(random_pits(seeds, &mut random), [0, 48 - seeds], Side::South, rules);
    (0..count).map(position).map(Result::unwrap).collect()
}

#[test]
fn packed_layers_give_the_values_of_plain_ones() {
    let (plain, packed) = (with_awari_tables(11), Home::new());
    packed.run(&format!("tb build --seeds 11 --plain 8 --threads 1 {AWARI}"));
    assert!(layers(&packed) == *PACKED);
    let boards: Vec<_> =
        (9..=11).flat_map(|seeds| positions(Rules::Awari, seeds, 20_000)).collect();
    let [expected, found] = [&plain, &packed].map(|home| {
        let leads = Tables::open(&home.path("t"), Rules::Awari).0.final_leads(&boards).unwrap();
        (leads, home.run(&format!("tb stats {AWARI}")))
    });
    assert!(found == expected && found.0.iter().all(Option::is_some));
    assert_has(&packed.run(&format!("tb verify --from 9 {AWARI}")), "11 seeds: ok");
}

#[test]
fn abapa_is_the_same_on_packed_layers_with_tangles_and_when_it_streams() {
    let (plain, packed) = (Home::new(), Home::new());
    plain.run("tb build --seeds 14 --dir t");
    packed.run("tb build --seeds 13 --no-built-in --plain 1 --dir t");
    packed.run("tb build --seeds 14 --no-built-in --dir t");
    assert!(packed.bytes("t/abapa-14.tb") == plain.bytes("t/abapa-14.tb"));

    plain.run("tb upgrade --plain 13 --dir t");
    let built = packed.feed("tb build --seeds 14 --plain 13 --dir s --memory 50 --threads 1", "");
    assert_has(&built.err, "streams");
    assert!(packed.bytes("s/abapa-14.tb") == plain.bytes("t/abapa-14.tb"));
    // The published checksums hold only while every machine finds the same factors.
    assert_eq!(crc32fast::hash(&plain.bytes("t/abapa-14.tb")), 0x7F22_FCDD);
}

#[test]
fn an_upgrade_packs_both_older_formats_as_a_build_would() {
    let home = with_awari_tables(11);
    home.write(NINE, as_format_1(&home.bytes(NINE)));
    assert_has(&home.run(&format!("tb upgrade --plain 8 {AWARI}")), "Upgraded 3 ");
    assert!(layers(&home) == *PACKED);
    assert_has(&home.run(&format!("tb upgrade --plain 8 {AWARI}")), "No awari table was there");
    home.run(&format!("tb upgrade --plain 48 {AWARI}"));
    assert!(layers(&home) == layers(&with_awari_tables(11)));
}

#[test]
#[cfg(unix)]
fn an_upgrade_on_a_full_disk_keeps_the_old_file() {
    use crate::home::{PROGRAM, Ran};

    let home = with_awari_tables(11);
    let (old, mut limited) = (layers(&home), home.program("bash"));
    let blocks = PACKED[1].len() / 1024 + 1;
    let script =
        format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" tb upgrade --plain 8 {AWARI}");
    limited.args(["-c", &script, PROGRAM]);
    Ran::of(limited, b"").refusal("stopped at 11 seeds");
    assert!(layers(&home)[..2] == PACKED[..2] && layers(&home)[2] == old[2]);
}

#[test]
fn no_byte_of_a_packed_file_can_change_a_value() {
    let (home, boards) = (with_awari_tables(9), positions(Rules::Awari, 9, 2000));
    let open = || Tables::open(&home.path("t"), Rules::Awari).0;
    let (truth, length) = (open().final_leads(&boards).unwrap(), PACKED[0].len());
    for at in (0..length).step_by(1021).chain([64, PAGE, length - 1]) {
        let mut damaged = PACKED[0].clone();
        damaged[at] ^= 0x11;
        assert!(Tables::built_in(Rules::Awari).add_layer(damaged.clone()).is_err(), "byte {at}");
        home.write(NINE, damaged);
        let tables = open();
        for (&board, &lead) in boards.iter().zip(&truth) {
            assert!(tables.final_lead(board).is_none_or(|found| Some(found) == lead), "byte {at}");
        }
    }
}

/// Changes some bytes of the contents, and makes all checksums fit.
fn forged(random: &mut ChaCha8Rng) -> Vec<u8> {
    let mut file = PACKED[0].clone();
    let end = file.len() - 4 * (file.len() - PAGE).div_ceil(PAGE + 4);
    for _ in 0..random.random_range(1..20) {
        // The heads of pages and the directory say where to read, so they get most of the changes.
        let at = match random.random_range(0..3) {
            0 => random.random_range(2..end / PAGE) * PAGE + random.random_range(0..64),
            1 => end - random.random_range(9..200),
            _ => random.random_range(2 * PAGE..end - 8),
        };
        file[at] = random.random();
    }
    let sums = file[PAGE..end].chunks(PAGE).flat_map(|page| crc32fast::hash(page).to_le_bytes());
    let sums: Vec<_> = sums.collect();
    file[end..].copy_from_slice(&sums);
    reseal(&mut file);
    file
}

#[test]
fn a_forged_file_gives_leads_in_range_and_fails_verification() {
    let (mut random, boards) = (ChaCha8Rng::seed_from_u64(1), positions(Rules::Awari, 9, 1000));
    for _ in 0..200 {
        let mut tables = Tables::built_in(Rules::Awari);
        tables.add_layer(forged(&mut random)).unwrap();
        let mut leads = boards.iter().filter_map(|&board| tables.final_lead(board));
        assert!(leads.all(|lead| (lead + 39).abs() <= 9));
    }
    let home = with_awari_tables(9);
    for _ in 0..5 {
        home.write(NINE, forged(&mut random));
        home.refuses(&format!("tb verify --from 9 {AWARI}"), "awari-09.tb: ");
    }
}
