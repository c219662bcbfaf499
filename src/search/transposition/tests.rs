use super::{Bound, Entry, TranspositionTable};
use crate::{
    eval::Policy,
    game::{Key, Pit},
    search::{
        score::Score,
        units::{Depth, Ply},
    },
};

fn entry(depth: i32) -> Entry {
    let best = Pit::new(depth as usize % 7);
    let (score, eval) = (Score::estimate(-7 * depth), Score::estimate(100 - 10 * depth));
    Entry {
        score,
        eval,
        policy: Policy(depth as u32),
        bound: Bound::Lower,
        depth: Depth(depth),
        best,
    }
}

#[test]
fn an_entry_comes_back_under_its_own_key_until_cleared() {
    let mut table = TranspositionTable::on_heap(1).unwrap();
    let shared = table.share();
    shared.store(Key(5), Ply::ROOT, entry(200));
    assert_eq!(shared.probe(Key(5), Ply::ROOT), Some(entry(200)));
    assert_eq!(shared.probe(Key(0), Ply::ROOT), None);
    table.clear();
    assert_eq!(table.share().probe(Key(5), Ply::ROOT), None);
}

#[test]
fn a_full_bucket_gives_up_its_shallowest_entry() {
    let mut table = TranspositionTable::on_heap(1).unwrap();
    let shared = table.share();
    for depth in [9, 2, 8, 3, 7, 5] {
        shared.store(Key(depth as u64), Ply::ROOT, entry(depth));
    }
    let kept: Vec<u64> = (0..10).filter(|&n| shared.probe(Key(n), Ply::ROOT).is_some()).collect();
    assert_eq!(kept, [3, 5, 7, 8, 9]);
}

#[test]
fn threads_that_fight_over_a_bucket_never_read_a_torn_entry() {
    let mut table = TranspositionTable::on_heap(1).unwrap();
    let shared = table.share();
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                for depth in (1..8).cycle().take(100_000) {
                    shared.store(Key(depth as u64), Ply::ROOT, entry(depth));
                    let found = shared.probe(Key(8 - depth as u64), Ply::ROOT);
                    let stored = entry(8 - depth);
                    let policy = stored.policy;
                    assert!(found.is_none_or(|found| Entry { policy, ..found } == stored));
                }
            });
        }
    });
}

#[test]
fn clearing_leaves_nothing_after_few_entries_or_many() {
    let mut table = TranspositionTable::on_heap(1).unwrap();
    table.clear();
    for count in [3, 2048, 2049, 100_000, 3] {
        let keys = || (1..=count).map(|n: u64| Key(n.wrapping_mul(0x9E37_79B9_7F4A_7C15)));
        let shared = table.share();
        keys().for_each(|key| shared.store(key, Ply::ROOT, entry(1)));
        assert!(keys().any(|key| shared.probe(key, Ply::ROOT).is_some()));
        table.clear();
        let shared = table.share();
        assert!(keys().all(|key| shared.probe(key, Ply::ROOT).is_none()), "{count}");
    }
}
