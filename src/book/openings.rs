//! Suites of even openings, for matches.

use rustc_hash::FxHashSet;

use super::Book;
use crate::game::{Move, Position, Value};

const DEFAULT_COUNT: usize = 1000;

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("the book has at most {0} level positions at any one ply")]
pub(crate) struct TooFewOpenings(pub usize);

impl Book {
    /// Lines to different positions, each within `margin` thousandths of a point of even. Without
    /// a `count` there are 1,000, or as many as the book has.
    pub(crate) fn openings(
        &self,
        count: Option<usize>,
        margin: u32,
    ) -> Result<Vec<Vec<Move>>, TooFewOpenings> {
        match self.even_lines(count.unwrap_or(DEFAULT_COUNT), margin) {
            Err(TooFewOpenings(most @ 1..)) if count.is_none() => self.even_lines(most, margin),
            lines => lines,
        }
    }

    /// The most even lines of the first ply that has enough, so that none is the start of another.
    fn even_lines(&self, count: usize, margin: u32) -> Result<Vec<Vec<Move>>, TooFewOpenings> {
        let tilt = |value: &Value| value.chances().tilt();
        let (mut seen, mut most) = (FxHashSet::default(), 0);
        let mut ply = vec![(Position::start(self.rules()), Vec::new())];
        while !ply.is_empty() {
            let entries = ply.iter().filter_map(|(at, line)| Some((self.entry(*at)?, line)));
            let successors = entries.flat_map(|(entry, line)| {
                entry.position.successors().filter_map(move |(chosen, next)| {
                    Some(((next, [line, &[chosen][..]].concat()), entry.value_of(chosen)?))
                })
            });
            let values: Vec<Value>;
            (ply, values) = successors.filter(|((position, _), _)| seen.insert(*position)).unzip();

            let is_even = |value: &Value| value.result().is_none() && tilt(value) <= margin;
            let mut even: Vec<_> =
                values.iter().zip(&ply).filter(|(value, _)| is_even(value)).collect();
            if even.len() >= count {
                even.sort_by_key(|(value, _)| tilt(value));
                return Ok(even[..count].iter().map(|(_, (_, line))| line.clone()).collect());
            }
            most = most.max(even.len());
        }
        Err(TooFewOpenings(most))
    }
}
