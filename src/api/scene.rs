//! Positions and moves with all that the board needs to draw and explain them.

use serde::Serialize;

use crate::{
    game::{Ending, Game, IllegalMove, Move, Outcome, Position, Rules, Side},
    play::Conclusion,
};

const SIDES: [Side; 2] = [Side::South, Side::North];

#[derive(Serialize)]
pub(super) struct Scene {
    pits: [u8; 12],
    stores: [u8; 2],
    mover: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    end: Option<End>,
}

impl Scene {
    pub fn of(game: &Game) -> Self {
        let position = game.position();
        Self {
            pits: position.pits(),
            stores: SIDES.map(|side| position.store(side)),
            mover: position.mover() as u8,
            end: game.outcome().map(|end| End::new(position, Conclusion::PlayedOut(end))),
        }
    }
}

/// A finished game, with its last seeds shared out.
#[derive(Serialize)]
pub(super) struct End {
    pits: [u8; 12],
    stores: [f64; 2],
    winner: Option<u8>,
    reason: String,
    /// By resignation or on time. Then the stores are no score.
    is_forfeit: bool,
}

impl End {
    pub fn new(position: Position, conclusion: Conclusion) -> Self {
        let (outcome, reason) = match conclusion {
            Conclusion::PlayedOut(outcome) => (Some(outcome), reason(position, outcome)),
            Conclusion::Agreed(outcome) => {
                (Some(outcome), "You agreed to stop, so each side keeps its row.".into())
            }
            Conclusion::Resigned(loser) => (None, format!("{loser} resigned.")),
            Conclusion::OutOfTime(loser) => (None, format!("{loser} ran out of time.")),
        };
        let is_shared_out = outcome.is_some_and(|it| it.ending() != Ending::Majority);
        let total = |side| outcome.map_or(position.store(side).into(), |it| it.total(side).into());
        Self {
            pits: if is_shared_out { [0; 12] } else { position.pits() },
            stores: SIDES.map(total),
            winner: conclusion.winner().map(|side| side as u8),
            reason,
            is_forfeit: outcome.is_none(),
        }
    }
}

fn reason(position: Position, outcome: Outcome) -> String {
    let (mover, other) = (position.mover(), !position.mover());
    match (outcome.ending(), position.rules()) {
        (Ending::Majority, _) => {
            format!("{} has more than half the seeds.", outcome.winner().unwrap_or(other))
        }
        (Ending::NoMove, _) if position.board().seeds() == 0 => "No seeds are left.".into(),
        (Ending::NoMove, _) if position.row(mover).is_empty() => {
            format!("{mover} has no seeds to move, so {other} keeps the rest.")
        }
        (Ending::NoMove, _) => format!("{mover} can't give {other} seeds, and keeps the rest."),
        (Ending::Repetition, Rules::Abapa) => {
            "The position came back, so each side keeps its row.".into()
        }
        (Ending::Repetition, Rules::Awari) => {
            "The position came back, so the seeds left are split evenly.".into()
        }
    }
}

#[derive(Serialize)]
pub(super) struct Step {
    r#move: char,
    number: usize,
    side: u8,
    from: usize,
    sown: Vec<usize>,
    taken: Vec<usize>,
    captured: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    slam: Option<&'static str>,
    after: Scene,
}

impl Step {
    /// Plays a move, even after the game's end, and describes it.
    pub fn play(game: &mut Game, chosen: Move) -> Result<Self, IllegalMove> {
        let (before, ply) = (game.position(), game.moves().len());
        game.play_on(chosen)?;
        let captures = before.captures(chosen);
        Ok(Self {
            r#move: chosen.letter(),
            number: game.move_number(ply),
            side: chosen.side() as u8,
            from: chosen.place(),
            sown: before.sowing(chosen).collect(),
            taken: (0..captures.len()).rev().filter(|&place| captures[place] > 0).collect(),
            captured: game.captured_at(ply),
            slam: before.is_grand_slam(chosen).then(|| match before.rules() {
                Rules::Abapa => "Grand slam: nothing is captured, since it would take every seed.",
                Rules::Awari => "Grand slam: it captures, since every move would take every seed.",
            }),
            after: Scene::of(game),
        })
    }

    /// The steps of a line, as far as it goes before the game's end.
    pub fn line(mut game: Game, line: &[Move]) -> Vec<Self> {
        let step =
            |&chosen| game.outcome().is_none().then(|| Self::play(&mut game, chosen).ok())?;
        line.iter().map_while(step).collect()
    }
}

/// What can be done in a position.
#[derive(Serialize)]
pub(super) struct Look {
    position: String,
    choices: Vec<Choice>,
    stop: End,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Choice {
    Legal(Step),
    Refused(String),
}

impl Look {
    pub fn at(game: &Game) -> Self {
        let position = game.position();
        let choice = |chosen| match refusal(game, chosen) {
            Some(words) => Choice::Refused(words),
            None => Choice::Legal(Step::play(&mut game.clone(), chosen).expect("it is legal")),
        };
        Self {
            position: position.to_string(),
            choices: every_pit().map(choice).collect(),
            stop: End::new(position, Conclusion::Agreed(Outcome::agreed(position.board()))),
        }
    }
}

/// The move from each of the pits A to f.
pub(super) fn every_pit() -> impl Iterator<Item = Move> {
    (0..).map_while(Move::from_place)
}

/// Why a move can't be played, if it can't.
pub(super) fn refusal(game: &Game, chosen: Move) -> Option<String> {
    Some(match game.clone().play(chosen).err()? {
        IllegalMove::GameOver => "The game is over.".into(),
        IllegalMove::WrongSide(mover) => {
            format!("{chosen} is {}'s pit, and it is {mover}'s turn.", !mover)
        }
        IllegalMove::EmptyPit => format!("{chosen} is empty. Pick a pit with seeds in it."),
        IllegalMove::Starves(hungry) => {
            format!(
                "{hungry} has no seeds and must be given some. {chosen} doesn't reach that row."
            )
        }
        IllegalMove::GrandSlam(victim) => format!(
            "{chosen} is a grand slam: it would take all of {victim}'s seeds. Awari forbids that \
             while another move leaves some."
        ),
    })
}
