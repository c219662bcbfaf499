//! Leaf counts on which Aalina agrees.

use bonduc::{Position, Rules};

#[test]
fn counts_from_the_start() {
    let counts = [
        1, 6, 36, 190, 1014, 5219, 27332, 139157, 711414, 3592872, 18137964, 91558687, 460005710,
        2321778610,
    ];
    for (depth, leaves) in (0..).zip(counts) {
        assert_eq!(Position::start(Rules::Abapa).perft(depth), leaves, "depth {depth}");
    }
}

#[test]
fn counts_with_laps_grand_slams_and_starvation() {
    for (position, leaves) in [
        ("12-0-0-0-0-0-1-1-1-1-1-1-15-15-S", 148420),
        ("1-0-3-0-2-23-0-1-0-1-0-2-7-8-S", 406538),
        ("0-0-8-0-0-1-1-1-1-1-2-0-16-17-S", 44809),
        ("0-0-0-0-0-0-2-1-4-0-1-3-19-18-N", 12164),
        ("0-1-0-0-0-2-0-0-0-0-1-44-0-0-N", 645377),
        ("2-1-1-0-2-1-1-2-0-1-3-2-10-22-N", 88292),
    ] {
        assert_eq!(position.parse::<Position>().unwrap().perft(9), leaves, "{position}");
    }
}
