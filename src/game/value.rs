//! What a position or a move is worth: the one type that every answer comes in, and its JSON.

use std::{
    cmp::Ordering,
    ops::{Neg, RangeInclusive},
};

use serde::{Deserialize, Serialize, Serializer, ser::SerializeStruct};
use strum::Display;

use super::{Lead, Move, Outcome, Rules, Side, Span};

/// The final lead that one side can expect with best play, and its chances.
///
/// A lead is that side's seeds minus its opponent's, stores included, as if play went on past 25.
/// Neither the lead nor the chances ever go against what is proven, and only a proof gives a chance
/// of 1000.
///
/// As JSON it has `lead` in seeds, `win`, `draw` and `loss` from 0 to 1, whether the result is
/// `proven`, that `proven_result` or null, the `certainty` and the `bounds` of the lead, and its
/// `source`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    hundredths: i32,
    chances: Wdl,
    proven: Span,
    source: Source,
}

/// How sure a [`Value`] is of its lead. It displays, and is written in JSON, in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Certainty {
    /// Nothing is proven.
    Estimated,
    /// It is an estimate within proven [bounds](Value::bounds), which may settle the result.
    Bounded,
    /// It is proven.
    Exact,
}

/// Where a [`Value`] came from. It displays, and is written in JSON, in lower case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Source {
    /// The engine's search.
    #[default]
    Search,
    /// The opening book.
    Book,
    /// The endgame tables, for a position that they hold.
    Tables,
    /// The prover behind `solve`, or a line that ends the game or enters the tables.
    Proof,
}

impl Value {
    /// `hundredths` is the lead in hundredths of a seed.
    pub(crate) const fn estimate(hundredths: i32, chances: Wdl) -> Self {
        Self {
            hundredths,
            chances: chances.short_of_certain(),
            proven: Span::ANY,
            source: Source::Search,
        }
    }

    /// A lead that all the evidence points to, short of a proof.
    pub(crate) fn likely(lead: Lead) -> Self {
        Self::estimate(100 * i32::from(lead.0), Wdl::certain(GameResult::of(lead)))
    }

    pub(crate) fn exact(lead: Lead) -> Self {
        Self::likely(lead).within(Span::exactly(lead)).with_source(Source::Proof)
    }

    pub(crate) const fn with_source(self, source: Source) -> Self {
        Self { source, ..self }
    }

    /// The value of a finished game, whose lead is its score.
    pub(crate) fn of_outcome(outcome: Outcome, side: Side) -> Self {
        Self::exact(outcome.lead(side))
    }

    /// The value of a position whose best move has this one. `moves` has every legal move's value,
    /// or `None`: any one of them proves a lower bound, but only all together prove an upper one.
    pub(crate) fn among(self, moves: impl IntoIterator<Item = Option<Self>>) -> Self {
        let bounds = moves.into_iter().map(|value| value.map_or(Span::ANY, Self::proven));
        self.within(bounds.fold(self.proven, Span::best))
    }

    /// The same estimate, made to agree with `proven`, which replaces its bounds.
    pub(crate) fn within(self, proven: Span) -> Self {
        let [low, high] = [proven.low, proven.high].map(|end| 100 * i32::from(end.0));
        let chances = match [proven.low, proven.high].map(GameResult::of) {
            [worst, best] if worst == best => Wdl::certain(worst),
            [GameResult::Draw, _] => without_losses(self.chances),
            [_, GameResult::Draw] => -without_losses(-self.chances),
            _ => self.chances.short_of_certain(),
        };
        Self { hundredths: self.hundredths.clamp(low, high), chances, proven, ..self }
    }

    /// The same with what `proven` adds to its bounds, unless the two contradict each other.
    pub(crate) fn narrowed(self, proven: Span) -> Self {
        self.proven.meet(proven).map_or(self, |both| self.within(both))
    }

    /// The same lead and chances, with nothing proven.
    pub(crate) const fn unproven(self) -> Self {
        Self::estimate(self.hundredths, self.chances).with_source(self.source)
    }

    /// Turns the network's chances at the end of a search's line into those that come true in games.
    /// Every estimate that is shown, a book's too, goes through here once.
    ///
    /// The search was `depth` plies deep, from a board with `seeds_to_tables` seeds more than the
    /// tables hold. The constants are fitted to self-play, as docs/analysis.md describes.
    pub(crate) fn calibrated(self, depth: u32, seeds_to_tables: u8) -> Self {
        let Wdl { win, draw, loss } = self.chances;
        if loss > win {
            return -(-self).calibrated(depth, seeds_to_tables);
        }
        // A win that the search has seen to the end lacks only its proof, however shallow the search.
        if win >= 999 {
            return Self { chances: Wdl::certain(GameResult::Win), ..self }.within(self.proven);
        }
        let logistic = |log_odds: f64| 1.0 / (1.0 + (-log_odds).exp());
        let score = (f64::from(2 * win + draw) / 2000.0).min(0.9995);
        let (edge, log_depth) =
            ((score / (1.0 - score)).ln(), (f64::from(depth.clamp(4, 32)) / 8.0).log2());

        // An edge is converted more often than the network says, and more so if it was seen from afar.
        let weaker_points = 1000.0 * logistic(-edge * (1.2 + 0.37 * log_depth));
        // The weaker side gets its points by draws, unless the game is level and has far to go.
        // Past 14 plies more depth adds no draws: the book's would be far too many.
        let by_draws = logistic(
            0.65 - 0.037 * f64::from(seeds_to_tables)
                + 1.68 * log_depth.min(0.8)
                + 1.4 * edge.min(3.0)
                + 1.22 * f64::from(draw) / 1000.0,
        );
        let [points, half_draws] =
            [weaker_points, weaker_points * by_draws].map(|it| it.round() as u32);
        let chances = Wdl {
            win: 1000 - points - half_draws,
            draw: 2 * half_draws,
            loss: points - half_draws,
        };
        Self { chances, ..self }.within(self.proven)
    }

    /// The expected final lead in seeds.
    pub fn lead(self) -> f64 {
        f64::from(self.hundredths) / 100.0
    }

    /// The final leads, in seeds, that no proof has ruled out.
    pub fn bounds(self) -> RangeInclusive<i32> {
        self.proven.low.0.into()..=self.proven.high.0.into()
    }

    /// How sure the lead is.
    pub fn certainty(self) -> Certainty {
        match self.proven {
            Span::ANY => Certainty::Estimated,
            proven if proven.is_exact() => Certainty::Exact,
            _ => Certainty::Bounded,
        }
    }

    /// The result, if it is proven.
    pub fn result(self) -> Option<GameResult> {
        let worst = GameResult::of(self.proven.low);
        (worst == GameResult::of(self.proven.high)).then_some(worst)
    }

    /// Where it came from.
    pub const fn source(self) -> Source {
        self.source
    }

    /// The chances of a win, a draw and a loss.
    pub const fn chances(self) -> Wdl {
        self.chances
    }

    /// The expected score from 0 to 1, a draw counting half.
    pub fn score(self) -> f64 {
        f64::from(self.chances.points()) / 1000.0
    }

    pub(crate) const fn hundredths(self) -> i32 {
        self.hundredths
    }

    pub(crate) const fn proven(self) -> Span {
        self.proven
    }

    /// Greater for the better value: by chances, then by seeds.
    pub(crate) fn rank(self) -> impl Ord + Copy {
        (self.chances.points(), self.hundredths, self.proven.low)
    }
}

/// For a side that is sure of a draw, and may yet win.
fn without_losses(chances: Wdl) -> Wdl {
    let win = chances.win.clamp(1, 999);
    Wdl { win, draw: 1000 - win, loss: 0 }
}

/// A level estimate.
impl Default for Value {
    fn default() -> Self {
        Self::likely(Lead(0))
    }
}

/// The same value for the other side.
impl Neg for Value {
    type Output = Self;

    fn neg(self) -> Self {
        Self { hundredths: -self.hundredths, chances: -self.chances, proven: -self.proven, ..self }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Wdl { win, draw, loss } = self.chances;
        let mut fields = serializer.serialize_struct("Value", 9)?;
        fields.serialize_field("lead", &self.lead())?;
        for (name, chance) in [("win", win), ("draw", draw), ("loss", loss)] {
            fields.serialize_field(name, &(f64::from(chance) / 1000.0))?;
        }
        fields.serialize_field("proven", &self.result().is_some())?;
        fields.serialize_field("proven_result", &self.result())?;
        fields.serialize_field("certainty", &self.certainty())?;
        fields.serialize_field("bounds", &self.bounds().into_inner())?;
        fields.serialize_field("source", &self.source)?;
        fields.end()
    }
}

/// A move, what it is worth to the side that plays it, and the best play that follows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValuedMove {
    pub(crate) value: Value,
    /// Never empty.
    pub(crate) pv: Vec<Move>,
    pub(crate) depth: u32,
}

impl ValuedMove {
    /// One that was looked up or proven, so that its depth is just the length of its line.
    pub(crate) fn new(value: Value, pv: Vec<Move>) -> Self {
        Self { value, depth: pv.len() as u32, pv }
    }

    /// The move itself.
    pub fn first(&self) -> Move {
        self.pv[0]
    }

    /// Its value for the side that plays it.
    pub const fn value(&self) -> Value {
        self.value
    }

    /// The principal variation: the move, and best play by both sides as far as it is known.
    pub fn pv(&self) -> &[Move] {
        &self.pv
    }

    /// The plies searched. From the book or the tables, it is the length of the line.
    pub const fn depth(&self) -> u32 {
        self.depth
    }
}

/// `move`, the fields of its [`Value`], `depth`, and `line` as joined letters.
impl Serialize for ValuedMove {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields {
            r#move: char,
            #[serde(flatten)]
            value: Value,
            depth: u32,
            line: String,
        }
        let (r#move, line) = (self.first().letter(), self.pv.iter().map(|m| m.letter()).collect());
        Fields { r#move, value: self.value, depth: self.depth, line }.serialize(serializer)
    }
}

/// How a game ends for one of its players. The better result is the greater. It displays, and is
/// written in JSON, in lower case.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum GameResult {
    /// Fewer than 24 seeds.
    Loss,
    /// Exactly 24 seeds.
    Draw,
    /// More than 24 seeds.
    Win,
}

impl GameResult {
    pub(crate) fn of(final_lead: Lead) -> Self {
        match final_lead.0.cmp(&0) {
            Ordering::Less => Self::Loss,
            Ordering::Equal => Self::Draw,
            Ordering::Greater => Self::Win,
        }
    }

    /// The final leads that give this result.
    pub(crate) fn leads(self, rules: Rules) -> Span {
        let wins = Span { low: Lead::step(rules), ..Span::ANY };
        match self {
            Self::Loss => -wins,
            Self::Draw => Span::exactly(Lead(0)),
            Self::Win => wins,
        }
    }
}

/// The chances of a win, a draw and a loss, in thousandths that add up to 1000.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wdl {
    /// The chance that the mover wins.
    pub win: u32,
    /// The chance of a draw.
    pub draw: u32,
    /// The chance that the mover loses.
    pub loss: u32,
}

impl Wdl {
    pub(crate) const fn certain(result: GameResult) -> Self {
        match result {
            GameResult::Loss => Self { win: 0, draw: 0, loss: 1000 },
            GameResult::Draw => Self { win: 0, draw: 1000, loss: 0 },
            GameResult::Win => Self { win: 1000, draw: 0, loss: 0 },
        }
    }

    pub(crate) fn likeliest(self) -> GameResult {
        let chances = [
            (self.loss, GameResult::Loss),
            (self.draw, GameResult::Draw),
            (self.win, GameResult::Win),
        ];
        chances.into_iter().fold(chances[0], Ord::max).1
    }

    /// The expected score in thousandths, a draw counting half.
    pub(crate) const fn points(self) -> u32 {
        self.win + self.draw / 2
    }

    /// How far the expected score is from 500.
    pub(crate) const fn tilt(self) -> u32 {
        self.points().abs_diff(500)
    }

    /// The same expected score, with any chance of a draw above `most` shared out evenly.
    pub(crate) const fn with_draws_up_to(self, most: u32) -> Self {
        let half = self.draw.saturating_sub(most) / 2;
        Self { win: self.win + half, draw: self.draw - 2 * half, loss: self.loss + half }
    }

    /// Takes a thousandth off a certainty, which is kept for proven results.
    pub(crate) const fn short_of_certain(self) -> Self {
        match self {
            Self { win: 1000, .. } => Self { win: 999, draw: 1, loss: 0 },
            Self { draw: 1000, .. } => Self { win: 1, draw: 998, loss: 1 },
            Self { loss: 1000, .. } => Self { win: 0, draw: 1, loss: 999 },
            _ => self,
        }
    }
}

/// The same chances for the other side.
impl Neg for Wdl {
    type Output = Self;

    fn neg(self) -> Self {
        Self { win: self.loss, loss: self.win, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OPEN: Value = Value::estimate(-150, Wdl { win: 100, draw: 100, loss: 800 });

    #[test]
    fn a_position_is_proven_by_one_win_or_else_by_all_its_moves() {
        let [win, draw, loss] = [4, 0, -2].map(|lead| Value::exact(Lead(lead)));
        assert_eq!(win.among([Some(win), None]).bounds(), 4..=48);
        assert_eq!(win.among([Some(win), None]).result(), Some(GameResult::Win));
        assert_eq!(draw.among([Some(draw), Some(loss)]), draw);
        let held = draw.among([Some(draw), Some(OPEN)]);
        assert_eq!((held.result(), held.chances()), (None, Wdl { win: 1, draw: 999, loss: 0 }));
        assert_eq!(loss.among([Some(loss), None]).chances().loss, 999);
    }

    #[test]
    fn calibration_keeps_the_order_of_scores_and_proves_nothing() {
        for (depth, seeds) in [(1, 35), (8, 20), (200, 1)] {
            let mut last = 0;
            for win in 0..=1000 {
                let raw = Value::estimate(0, Wdl { win, draw: 0, loss: 1000 - win });
                let shown = raw.calibrated(depth, seeds);
                let Wdl { win, draw, loss } = shown.chances();
                assert!(win + draw + loss == 1000 && win.max(draw).max(loss) < 1000);
                assert!(
                    shown.chances().points() >= last && -shown == (-raw).calibrated(depth, seeds)
                );
                last = shown.chances().points();
            }
        }
        let proven = [-2, 0, 2].map(|lead| Value::exact(Lead(lead)));
        assert_eq!(proven.map(|value| value.calibrated(8, 20)), proven);
    }

    #[test]
    fn an_estimate_gives_way_to_a_proof() {
        let won = OPEN.within(GameResult::Win.leads(Rules::Abapa));
        assert_eq!((won.lead(), won.score(), won.certainty()), (2.0, 1.0, Certainty::Bounded));
        assert_eq!((-won).result(), Some(GameResult::Loss));
        assert_eq!(Value::likely(Lead(2)).certainty(), Certainty::Estimated);
        assert_eq!(Value::likely(Lead(2)).chances().win, 999);
    }

    #[test]
    fn capping_the_draws_keeps_the_expected_score() {
        let wdl = Wdl { win: 10, draw: 990, loss: 0 };
        assert_eq!(wdl.with_draws_up_to(940), Wdl { win: 35, draw: 940, loss: 25 });
        assert_eq!(wdl.with_draws_up_to(1000), wdl);
    }
}
