import copy

import numpy as np
import pytest

import bonduc
from bonduc import Game, Move, Position

START = "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S"


def test_a_move_sows_and_captures():
    position = Position("0-0-0-0-0-2-1-2-5-0-0-0-20-18-S").play("F")
    assert position.pits == (0, 0, 0, 0, 0, 0, 0, 0, 5, 0, 0, 0)
    assert (position.stores, position.turn) == ((25, 18), bonduc.NORTH)
    assert position.outcome() == bonduc.Outcome(bonduc.SOUTH, bonduc.Ending.MAJORITY, 25, 18)
    assert str(position.outcome()) == "25-18"


def test_perft_gives_the_known_count():
    def leaves(game, depth):
        if depth == 0:
            return 1
        count = 0
        for move in game.legal_moves:
            game.push(move)
            count += leaves(game, depth - 1)
            assert game.pop() == move
        return count

    assert leaves(Game(), 6) == 27332


def test_only_a_game_knows_of_repetition():
    game = Game("1-0-0-0-0-0-1-0-0-0-0-0-23-23-S", "AaBbCcDdEeFf")
    assert game.outcome() == bonduc.Outcome(None, bonduc.Ending.REPETITION, 24, 24)
    assert game.legal_moves == []
    assert not game.position.is_game_over()
    with pytest.raises(bonduc.IllegalMoveError, match="the game is over"):
        game.play("A")
    assert game.undo() == Move("f")
    assert not game.is_game_over()


def test_a_side_that_cannot_feed_ends_the_game():
    outcome = Position("1-1-0-0-0-0-0-0-0-0-0-0-22-24-S").outcome()
    assert outcome == bonduc.Outcome(None, bonduc.Ending.NO_MOVE, 24, 24)


def test_the_rules_differ_on_a_grand_slam():
    text = "1-0-0-0-0-1-1-0-0-0-0-0-22-23-S"
    assert Position(text).legal_moves == [Move("A"), Move("F")]
    assert Position(text, rules="awari").legal_moves == [Move("A")]
    assert Game(Position(text, rules=bonduc.Rules.AWARI)).rules is bonduc.Rules.AWARI
    assert Game(Position(text), rules="awari").legal_moves == [Move("A")]


def test_there_are_many_ways_to_the_same_position():
    ways = [
        Position(START),
        Position("4S,4S,4S,4S,4S,4S/4S,4S,4S,4S,4S,4S 0 0 S"),
        Position.from_pits([4] * 12, (0, 0)),
        Position.from_pits(np.full(12, 4), np.zeros(2, np.uint8), bonduc.SOUTH),
        Game("F").start,
    ]
    assert set(ways) == {Position()}
    assert Position(rules="awari") not in set(ways)
    assert Game("1. F f 2. B") == Game(moves="F f B") == Game(START, [Move("F"), "f", "B"])


def test_a_repr_makes_the_same_thing():
    for thing in [Move("c"), Position("Ff", rules="awari"), Game(), Game(Position("F"), "fB")]:
        assert eval(repr(thing), vars(bonduc)) == thing


def test_a_move_knows_its_pit():
    move = Move.from_pit(bonduc.SOUTH.opponent, np.int64(2))
    assert (str(move), move.side, move.pit) == ("c", bonduc.NORTH, 2)


@pytest.mark.parametrize("duplicate", [Game.copy, copy.copy, copy.deepcopy])
def test_a_copy_changes_on_its_own(duplicate):
    game = Game("Ff")
    duplicate(game).play("B")
    assert game.moves == (Move("F"), Move("f"))


def test_a_diagram_shows_the_pits():
    assert "|  4 |  4 |  4 |  4 |  4 |  0 |  South: 0" in Position("F").diagram()


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda: Move("G"), bonduc.InvalidMoveError, '"G" is not a letter'),
        (lambda: Move(""), bonduc.InvalidMoveError, "not a letter"),
        (lambda: Move("Ff"), bonduc.InvalidMoveError, "not a letter"),
        (lambda: Move.from_pit("south", 6), bonduc.InvalidMoveError, "6 is not a pit"),
        (lambda: Move.from_pit("south", -1), bonduc.InvalidMoveError, "-1 is not a pit"),
        (lambda: Move.from_pit("west", 0), ValueError, "unknown side"),
        (lambda: Position("4-4-4"), bonduc.InvalidPositionError, "4-4-4"),
        (lambda: Position("5" + START[1:]), bonduc.InvalidPositionError, "49 seeds"),
        (lambda: Position(rules="kalah"), ValueError, "abapa or awari"),
        (lambda: Position.from_pits([4] * 11, [2, 2]), bonduc.InvalidPositionError, "12 pits"),
        (lambda: Position.from_pits([4] * 12, [-1, 1]), bonduc.InvalidPositionError, r"stores\[0"),
        (lambda: Position.from_pits([255] * 12, [0, 0]), bonduc.InvalidPositionError, "3060"),
        (lambda: Position().play("a"), bonduc.IllegalMoveError, "South's turn"),
        (lambda: Game(moves="FfF"), bonduc.IllegalMoveError, "F in 5-.*the pit is empty"),
        (lambda: Game().play(3.0), TypeError, "its letter or its pit, not float"),
        (lambda: Game().play(True), TypeError, "not bool"),
        (lambda: Game().play(6), bonduc.InvalidMoveError, "6 is not a pit from 0 to 5"),
        (lambda: Game(3), TypeError, "not int"),
        (lambda: Game().undo(), IndexError, "no move"),
    ],
)
def test_bad_input_is_named(attempt, error, message):
    with pytest.raises(error, match=message):
        attempt()


def test_a_number_is_a_pit_of_the_movers_row():
    game = Game(moves=[5, np.int64(1)])
    game.play(np.uint8(1))
    assert game == Game("FbB")
    assert game.position.play(2) == Position("FbBc")
    assert bonduc.Record().root.add_variation(5).add_variation(0).move == Move("a")
