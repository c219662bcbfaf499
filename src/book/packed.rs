//! A move's [`Value`] in the three bytes that a book keeps for it.
//!
//! From the low end: the expected score in thousandths (10 bits), the chance of a draw in
//! fifteenths of the most that this score allows (4), whether the result is proven (1), and the
//! lead in eighths of a seed, plus 255 (9).

use crate::game::{Rules, Source, Value, Wdl};

pub(super) type Packed = [u8; 3];

const WIN: u32 = 1000;
const DRAW_STEPS: u32 = 15;
const MAX_EIGHTHS: i32 = 255;
/// A move that has no value yet.
pub(super) const UNKNOWN: Packed = [0xFF; 3];

/// Packing what has been unpacked loses nothing more.
pub(super) fn pack(value: Value) -> Packed {
    let (wdl, is_proven) = (value.chances(), value.result().is_some());
    let points = if is_proven { wdl.points() } else { wdl.points().clamp(1, WIN - 1) };
    let error = |&step: &u32| chances(points, step).draw.abs_diff(wdl.draw);
    let draw_step = (0..=DRAW_STEPS).min_by_key(error).unwrap_or(0);
    let eighths = ((8.0 * value.lead()).round() as i32).clamp(-MAX_EIGHTHS, MAX_EIGHTHS);
    let lead = (eighths + MAX_EIGHTHS).cast_unsigned();
    let word = points | draw_step << 10 | u32::from(is_proven) << 14 | lead << 15;
    let [low, middle, high, _] = word.to_le_bytes();
    [low, middle, high]
}

pub(super) fn unpack(packed @ [low, middle, high]: Packed, rules: Rules) -> Option<Value> {
    if packed == UNKNOWN {
        return None;
    }
    let word = u32::from_le_bytes([low, middle, high, 0]);
    let chances = chances((word & 0x3FF).min(WIN), word >> 10 & 0xF);
    let eighths = ((word >> 15).cast_signed() - MAX_EIGHTHS).min(MAX_EIGHTHS);
    let estimate = Value::estimate(eighths * 25 / 2, chances).with_source(Source::Book);
    let is_proven = word >> 14 & 1 == 1 && chances == Wdl::certain(chances.likeliest());
    Some(if is_proven { estimate.within(chances.likeliest().leads(rules)) } else { estimate })
}

fn chances(points: u32, draw_step: u32) -> Wdl {
    let half_draws = points.min(WIN - points) * draw_step / DRAW_STEPS;
    Wdl { win: points - half_draws, draw: 2 * half_draws, loss: WIN - points - half_draws }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{GameResult, Lead};

    fn stored(value: Value) -> Value {
        unpack(pack(value), Rules::Abapa).unwrap()
    }

    #[test]
    fn a_value_is_rounded_once_and_then_kept() {
        let value = stored(Value::estimate(-137, Wdl { win: 300, draw: 200, loss: 500 }));
        assert_eq!(
            (value.lead(), value.chances()),
            (-1.37, Wdl { win: 294, draw: 212, loss: 494 })
        );
        for (win, draw) in
            (0..=1000).flat_map(|win| (0..=1000 - win).step_by(7).map(move |d| (win, d)))
        {
            let once =
                stored(Value::estimate(win as i32, Wdl { win, draw, loss: 1000 - win - draw }));
            assert_eq!((stored(once), stored(-once)), (once, -once));
        }
    }

    #[test]
    fn only_a_proof_comes_back_as_one() {
        for lead in [Lead(-2), Lead(0), Lead(2)] {
            assert_eq!(stored(Value::exact(lead)).result(), Some(GameResult::of(lead)));
            assert_eq!(stored(Value::likely(lead)).result(), None);
        }
    }
}
