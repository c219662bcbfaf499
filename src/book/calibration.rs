//! The chances that a book's estimate stands for, as fitted to deep games (books/README.md).
//!
//! A book keeps the value at the end of its best line. That understates an edge, which deep play
//! nearly always converts, and overstates a draw, since one line is no proof.

use crate::game::{Value, Wdl};

/// Of an edge in the expected score, the percentage that is believed. It keeps all chances below 99%.
const TRUST: u32 = 97;
/// Of the points that the weaker side gets, the percentage that come from draws.
const DRAWS: u32 = 90;

/// Keeps the order of expected scores, and leaves a proven result as it is.
pub(crate) fn calibrated(value: Value) -> Value {
    if value.result().is_some() {
        return value;
    }
    let points = value.chances().points();
    // The odds are squared.
    let [ahead, behind] = [points.max(1000 - points), points.min(1000 - points)].map(|it| it * it);
    let edge = 500 * (ahead - behind) / (ahead + behind) * TRUST / 100;
    let half_draws = (500 - edge) * DRAWS / 100;
    let leaders =
        Wdl { win: 500 + edge - half_draws, draw: 2 * half_draws, loss: 500 - edge - half_draws };
    let chances = if points < 500 { -leaders } else { leaders };
    Value::estimate(value.hundredths(), chances).within(value.proven()).with_source(value.source())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_estimate_reaches_99_percent_and_none_changes_places() {
        let mut last = 0;
        for points in 0..=1000 {
            let half_draws = u32::min(points, 1000 - points);
            let stored = Wdl {
                win: points - half_draws,
                draw: 2 * half_draws,
                loss: 1000 - points - half_draws,
            };
            let shown = calibrated(Value::estimate(0, stored)).chances();
            assert!(shown.win.max(shown.draw).max(shown.loss) < 990 && shown.points() < 990);
            assert!(shown.points() >= last && shown.win + shown.draw + shown.loss == 1000);
            last = shown.points();
        }
    }
}
