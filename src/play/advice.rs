//! What a coach would say: why a move is good, and whom to play next.

use serde::Serialize;

use crate::{
    engine::SkillLevel,
    game::{Game, GameResult, Move},
};

/// A capture that is further off than this is no reason that a player can follow.
const FORESEEN_PLIES: usize = 7;
/// So many wins or losses in a row call for another level.
const STREAK: usize = 2;

/// What a move does for its player. The numbers are seeds, and 0 where it does no such thing.
#[derive(Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Purpose {
    is_forced: bool,
    wins: bool,
    captures: u8,
    /// By how much it cuts the capture that the opponent was threatening.
    saves: u8,
    /// The capture that it sets up for the next move, if that is larger than any before.
    threatens: u8,
    /// The least that any other move would let the opponent capture beyond what this one does.
    avoids: u8,
    /// What its line gains in the next few moves.
    gains: u8,
}

impl Purpose {
    /// Of the first move of `line`, which must be legal.
    pub fn of(game: &Game, line: &[Move]) -> Self {
        let (board, chosen) = (game.position().board(), line[0]);
        let after = board.play(chosen.pit());
        let (threat, exposed) = (after.passed().largest_capture(), after.largest_capture());
        let others = board.moves().filter(|&pit| pit != chosen.pit());
        let least_otherwise = others.map(|pit| board.play(pit).largest_capture()).min();

        let mut play = game.clone();
        let wins = play.play(chosen).is_ok()
            && play.outcome().is_some_and(|end| end.winner() == Some(chosen.side()));
        // Up to a reply, so that no gain is counted which is at once taken back.
        line[1..].iter().take(FORESEEN_PLIES).try_for_each(|&next| play.play(next).ok());
        if play.position().mover() != chosen.side() && play.outcome().is_none() {
            play.undo();
        }
        let [own, other] = [chosen.side(), !chosen.side()]
            .map(|side| play.position().store(side) - game.position().store(side));
        Self {
            is_forced: least_otherwise.is_none(),
            wins,
            captures: after.captured_since(board),
            saves: board.passed().largest_capture().saturating_sub(exposed),
            threatens: if threat > board.largest_capture() { threat } else { 0 },
            avoids: least_otherwise.unwrap_or(0).saturating_sub(exposed),
            gains: own.saturating_sub(other),
        }
    }
}

/// The level to try after some games against the engine, latest first, if it is another.
pub(crate) fn next_level(games: &[(SkillLevel, GameResult)]) -> Option<SkillLevel> {
    let streak = games.get(..STREAK).filter(|last| last.iter().all(|game| *game == last[0]))?;
    match streak[0] {
        (level, GameResult::Win) if level.0 < SkillLevel::FULL.0 => Some(SkillLevel(level.0 + 1)),
        (level, GameResult::Loss) => level.0.checked_sub(1).map(SkillLevel),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::{ReadOptions, parse_moves};

    fn purpose(position: &str, line: &str) -> Purpose {
        let game = Game::read(position, ReadOptions::default()).unwrap();
        Purpose::of(&game, &parse_moves(line).unwrap())
    }

    #[test]
    fn a_move_is_explained_by_what_it_takes_saves_or_threatens() {
        let win = purpose("0-0-1-0-0-1-1-0-0-0-3-0-23-19-S", "F");
        assert_eq!((win.wins, win.captures, win.gains), (true, 2, 2));
        let parry = purpose("1-0-0-4-4-0-0-0-0-0-4-1-17-17-S", "A");
        assert_eq!(parry, Purpose { saves: 2, avoids: 2, ..Purpose::default() });
        let threat = purpose("0-0-0-0-1-0-1-0-0-3-0-0-22-21-S", "E");
        assert_eq!(threat, Purpose { is_forced: true, threatens: 2, ..Purpose::default() });
        // The third move takes three seeds, which count once the reply is known.
        let gains = |line| purpose("4-4-4-4-4-4-4-4-4-4-4-4-0-0-S", line).gains;
        assert_eq!([gains("DdFbE"), gains("DdFbEa")], [0, 3]);
    }

    #[test]
    fn two_like_results_at_one_level_suggest_the_next() {
        use GameResult::{Draw, Loss, Win};
        let next = |games: &[(u8, GameResult)]| {
            let games: Vec<_> = games.iter().map(|&(level, it)| (SkillLevel(level), it)).collect();
            next_level(&games).map(|level| level.0)
        };
        assert_eq!(next(&[(3, Win), (3, Win), (3, Loss)]), Some(4));
        assert_eq!(next(&[(3, Loss), (3, Loss)]), Some(2));
        for games in [[(3, Win), (2, Win)], [(3, Draw); 2], [(10, Win); 2], [(0, Loss); 2]] {
            assert_eq!(next(&games), None);
        }
        assert_eq!(next(&[(3, Win)]), None);
    }
}
