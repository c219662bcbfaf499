//! What a book move is worth, in three bytes.

use std::ops::Neg;

use crate::{
    eval::Wdl,
    game::{Game, Position},
    search::Info,
};

const WIN: u16 = 1000;
const MAX_EIGHTHS: i16 = 255;
const DRAW_STEPS: u32 = 15;
/// The bytes of a move that has no value yet.
const UNKNOWN: [u8; 3] = [0xFF; 3];

/// For the side that plays the move. Values are ordered by points, then by lead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Value {
    /// The expected score in thousandths. Only a proof gives 0 or 1000.
    pub points: u16,
    /// The expected final lead in eighths of a seed.
    eighths: i16,
    /// Whether the result is proven, which says nothing of the lead.
    pub is_proven: bool,
    /// The chance of a draw, in fifteenths of the most that the points allow.
    draw_share: u8,
}

impl Value {
    /// `lead` is in hundredths of a seed.
    pub(super) fn new(wdl: Wdl, lead: i32) -> Self {
        let is_proven = wdl.is_certain();
        let points = wdl.points() as u16;
        let points = if is_proven { points } else { points.clamp(1, WIN - 1) };
        let most = most_draws(points).max(1);
        let draw_share = ((wdl.draw * DRAW_STEPS + most / 2) / most).min(DRAW_STEPS) as u8;
        let eighths = ((f64::from(lead) * 0.08).round() as i16).clamp(-MAX_EIGHTHS, MAX_EIGHTHS);
        Self { points, eighths, is_proven, draw_share }
    }

    pub(super) fn of(info: &Info) -> Self {
        Self::new(info.chances(), info.lead)
    }

    /// For the side that has just ended the game.
    pub(super) fn of_ending(position: Position) -> Option<Self> {
        let lead = i32::from(Game::new(position).outcome()?.lead(!position.mover()));
        Some(Self::new(Wdl::certain(lead.signum()), 100 * lead))
    }

    pub(super) fn unproven(self) -> Self {
        Self { points: self.points.clamp(1, WIN - 1), is_proven: false, ..self }
    }

    pub(super) const fn is_proven_loss(self) -> bool {
        self.is_proven && self.points == 0
    }

    pub(super) const fn is_proven_win(self) -> bool {
        self.is_proven && self.points == WIN
    }

    /// In hundredths of a seed.
    pub fn lead(self) -> i32 {
        i32::from(self.eighths) * 25 / 2
    }

    pub fn wdl(self) -> Wdl {
        let half_draws = most_draws(self.points) * u32::from(self.draw_share) / DRAW_STEPS / 2;
        let [win, loss] = [self.points, WIN - self.points].map(|p| u32::from(p) - half_draws);
        let wdl = Wdl { win, draw: 2 * half_draws, loss };
        if self.is_proven { wdl } else { wdl.short_of_certain() }
    }

    /// From the low end: points (10 bits), draw share (4), proven (1), eighths plus 255 (9).
    pub(super) fn encode(value: Option<Self>) -> [u8; 3] {
        let Some(Self { points, eighths, is_proven, draw_share }) = value else { return UNKNOWN };
        let word = u32::from(points)
            | u32::from(draw_share) << 10
            | u32::from(is_proven) << 14
            | ((eighths + MAX_EIGHTHS) as u32) << 15;
        let [low, middle, high, _] = word.to_le_bytes();
        [low, middle, high]
    }

    pub(super) fn decode([low, middle, high]: [u8; 3]) -> Option<Self> {
        let word = u32::from_le_bytes([low, middle, high, 0]);
        ([low, middle, high] != UNKNOWN).then_some(Self {
            points: (word as u16 & 0x3FF).min(WIN),
            draw_share: (word >> 10) as u8 & 0xF,
            is_proven: word >> 14 & 1 == 1,
            eighths: ((word >> 15) as i16 - MAX_EIGHTHS).min(MAX_EIGHTHS),
        })
    }
}

fn most_draws(points: u16) -> u32 {
    2 * u32::from(points.min(WIN - points))
}

/// The same value for the other side.
impl Neg for Value {
    type Output = Self;

    fn neg(self) -> Self {
        Self { points: WIN - self.points, eighths: -self.eighths, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_survives_its_three_bytes() {
        let value = Value::new(Wdl { win: 300, draw: 200, loss: 500 }, -137);
        for stored in [Some(value), None] {
            assert_eq!(Value::decode(Value::encode(stored)), stored);
        }
        assert_eq!((value.points, value.lead(), value.is_proven), (400, -137, false));
        assert_eq!((-value).wdl(), Wdl { win: 494, draw: 212, loss: 294 });
    }

    #[test]
    fn only_a_proof_is_certain() {
        for sign in [-1, 0, 1] {
            assert_eq!(Value::new(Wdl::certain(sign), 0).wdl(), Wdl::certain(sign));
            assert!(!Value::new(Wdl::certain(sign).short_of_certain(), 0).wdl().is_certain());
        }
    }
}
