//! Which of its moves a book prefers. Between perfect players a level game is drawn whatever they
//! choose, so among equal moves the best is the one that is hardest to answer.

use super::{Entry, Outlook};
use crate::game::{Move, Position, Value};

/// In thousandths of a point: a move within this of the best is its equal in value...
const EQUAL: u32 = 5;
/// ...and within this, in outlook...
const EQUAL_OUTLOOK: u32 = 8;
/// ...a reply within this of the best holds...
const HOLDS: u32 = 100;
/// ...and from this far from level on, there is nothing left to hold.
const SETTLED: u32 = 400;

impl Entry {
    /// The moves that have a value, best first. Of those that are equal in value and in outlook,
    /// the ones that leave the opponent the fewest ways to hold come first. `look_up` gives the
    /// book's other entries.
    pub fn preferred_moves(
        &self,
        look_up: impl Fn(Position) -> Option<Self>,
    ) -> Vec<(Move, Value)> {
        let mut moves = self.ranked_moves();
        let best = moves[0].1;
        if best.chances().tilt() < SETTLED {
            // A proven draw is not given up for an estimate.
            let is_equal = |it: Value| is_within(EQUAL, it, best) && it.result() >= best.result();
            let equals = moves.iter().take_while(|&&(_, value)| is_equal(value)).count();
            let after = |chosen| self.position.play(chosen).ok().and_then(&look_up);
            let outlook = |chosen| after(chosen)?.outlook.map(Outlook::for_last_mover);
            let brightest =
                moves[..equals].iter().filter_map(|it| outlook(it.0)).max().unwrap_or(0);
            moves[..equals].sort_by_cached_key(|&(chosen, _)| {
                let ways = after(chosen).and_then(|next| next.ways_to_hold());
                let behind = brightest - outlook(chosen).unwrap_or(0);
                (behind.saturating_sub(EQUAL_OUTLOOK), ways.unwrap_or(usize::MAX), behind)
            });
        }
        moves
    }

    /// The expected score that `chosen` promises in practice: its outlook, or else its `value`.
    pub fn promise(
        &self,
        (chosen, value): (Move, Value),
        look_up: impl Fn(Position) -> Option<Self>,
    ) -> u32 {
        let outlook = self.position.play(chosen).ok().and_then(look_up).and_then(|it| it.outlook);
        outlook.map_or(value.chances().points(), Outlook::for_last_mover)
    }

    /// Until it is searched, a move may hold. `None` if there is no way to go wrong.
    fn ways_to_hold(&self) -> Option<usize> {
        let best = self.value();
        let holds =
            |&reply: &Move| self.value_of(reply).is_none_or(|it| is_within(HOLDS, it, best));
        let replies = self.position.legal_moves();
        Some(replies.clone().filter(holds).count()).filter(|&ways| ways < replies.count())
    }
}

fn is_within(margin: u32, value: Value, best: Value) -> bool {
    value.chances().points() + margin >= best.chances().points()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Lead, Rules, Wdl};

    /// The first moves have these expected scores, and the rest none.
    fn entry(position: Position, points: &[u32]) -> Entry {
        Entry::new(position, |chosen, _| {
            let &win = points.get(chosen.pit().index())?;
            Some(Value::estimate(0, Wdl { win, draw: 0, loss: 1000 - win }))
        })
    }

    fn order(points: &[u32], replies: &[&[u32]]) -> String {
        let start = Position::start(Rules::Abapa);
        let below: Vec<_> = start
            .successors()
            .zip(replies)
            .map(|((_, next), points)| entry(next, points))
            .collect();
        let look_up = |position| below.iter().find(|it| it.position == position).copied();
        let moves = entry(start, points).preferred_moves(look_up);
        moves.iter().map(|(chosen, _)| chosen.letter()).collect()
    }

    const ONE_WAY: &[u32] = &[500, 100, 100, 100, 100, 100];
    const TWO_WAYS: &[u32] = &[500, 450, 100, 100, 100, 100];

    #[test]
    fn among_equal_moves_the_fewest_ways_to_hold_come_first() {
        assert_eq!(order(&[502, 501, 500], &[TWO_WAYS, &[500], ONE_WAY]), "CAB");
    }

    #[test]
    fn no_clearly_better_outlook_is_given_up_for_it() {
        let start = Position::start(Rules::Abapa);
        let replies = [(ONE_WAY, 600), (ONE_WAY, 404), (TWO_WAYS, 400)];
        let look_up = |position| {
            let (points, sight) = replies[start.successors().position(|it| it.1 == position)?];
            Some(entry(position, points).with_outlook(Some(Outlook::at_first_sight(sight))))
        };
        let moves = entry(start, &[500; 3]).preferred_moves(look_up);
        assert_eq!(moves.iter().map(|it| it.0.letter()).collect::<String>(), "BCA");
    }

    #[test]
    fn no_real_edge_is_given_up_for_it() {
        assert_eq!(order(&[520, 500], &[TWO_WAYS, ONE_WAY]), "AB");
        assert_eq!(order(&[990, 989], &[TWO_WAYS, ONE_WAY]), "AB");
    }

    #[test]
    fn no_proven_draw_is_given_up_for_it() {
        let start = Position::start(Rules::Abapa);
        let estimated = entry(start, &[500, 499]);
        let proven = Entry::new(start, |chosen, _| match chosen.letter() {
            'A' => Some(Value::exact(Lead(0))),
            _ => estimated.value_of(chosen),
        });
        let after_b = start.successors().nth(1).unwrap().1;
        let look_up = |position| (position == after_b).then(|| entry(position, ONE_WAY));
        let first = |entry: Entry| entry.preferred_moves(look_up)[0].0.letter();
        assert_eq!((first(estimated), first(proven)), ('B', 'A'));
    }
}
