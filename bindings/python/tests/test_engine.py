import json

import pytest

import bonduc
from bonduc import Engine, Game, Limit, Move, Position

NODES = Limit(nodes=2000)
# F wins at once, and E loses.
FORK = "0-0-0-0-1-1-1-0-0-0-0-1-22-22-S"
ENDGAME = "0-0-1-0-2-1-1-1-0-2-1-0-20-19-S"


def self_play(engine, plies):
    game = Game()
    while len(game.moves) < plies and not game.is_game_over():
        game.play(engine.play(game, NODES).move)
    return game


def test_it_finds_the_win_unless_told_not_to():
    engine, position = Engine(), Position(FORK)
    best = engine.play(position, NODES)
    assert (best.move, best.value.result, best.value.score) == (Move("F"), bonduc.Result.WIN, 1)
    assert engine.play(position, NODES, root_moves="E").move == Move("E")


@pytest.mark.parametrize(
    "limit", [Limit(time=0.01), Limit(depth=3), Limit(south_clock=0.2, south_inc=0.01)]
)
def test_each_kind_of_limit_ends_a_search(limit):
    result = Engine(book=False).play(Game(), limit)
    assert result.move in Game().legal_moves
    assert result.depth == (limit.depth or result.depth)


@pytest.mark.parametrize("weakness", [{"level": 0}, {"elo": 800}])
def test_a_seed_repeats_the_games_even_if_it_is_zero(weakness):
    first, again, other = (self_play(Engine(**weakness, seed=seed), 30) for seed in (0, 0, 1))
    assert first == again
    assert first != other


def test_the_book_is_on_unless_it_is_turned_off():
    def source(engine):
        return engine.play(Game(), NODES).value.source

    engine = Engine()
    assert source(engine) == source(Engine(book=bonduc.Book())) == bonduc.Source.BOOK
    engine.configure({"OwnBook": False})
    assert source(engine) == source(Engine(book=False)) == bonduc.Source.SEARCH


def test_an_analysis_is_that_of_the_program(run):
    updates = []
    analysis = Engine(book=False).analyse(Game("FfB"), Limit(nodes=20000), on_update=updates.append)
    output = run("analyse", "--moves", "FfB", "--nodes", 20000, "--no-book", "--json").stdout
    assert [
        (str(it.move), it.value.lead, it.value.win, it.value.loss, "".join(map(str, it.pv)))
        for it in analysis.moves
    ] == [
        (it["move"], it["lead"], it["win"], it["loss"], it["line"])
        for it in json.loads(output)["moves"]
    ]
    assert updates[0].depth < updates[-1].depth <= analysis.depth


def test_a_finished_game_has_a_value_but_no_move():
    game = Game("0-0-0-0-0-2-1-2-5-0-0-0-20-18-S", "F")
    analysis = Engine().analyse(game, NODES)
    assert (analysis.moves, analysis.value.result) == ((), bonduc.Result.LOSS)
    with pytest.raises(bonduc.IllegalMoveError, match="the game is over"):
        Engine().play(game, NODES)


def test_a_review_marks_the_blunder():
    record, shares = bonduc.Record(Game(FORK, "E"), {"South": "Ama"}), []
    review = Engine().review(record, NODES, on_progress=shares.append)
    (move,) = review.moves
    assert (move.ply, move.move, move.best.move) == (1, Move("E"), Move("F"))
    assert move.judgement is bonduc.Judgement.BLUNDER
    assert (review.south.name, review.south.blunders, review.north.moves) == ("Ama", 1, 0)
    assert (review.turning_point, shares) == (1, [1])
    assert review.record.mainline()[0].marks == ("??",)
    assert record.mainline()[0].marks == ()


def test_an_endgame_is_solved():
    solution = Engine().solve(Position(ENDGAME))
    assert (solution.south, solution.north, solution.value.bounds) == (22, 26, (-4, -4))
    assert solution.value.certainty is bonduc.Certainty.EXACT
    assert {str(it.move): it.value.lead for it in solution.moves} == {"E": -4, "F": -4, "C": -8}


def test_a_callback_may_stop_the_engine_but_not_use_it():
    engine = Engine(book=False)
    assert len(engine.analyse(Game(), Limit(), on_update=lambda _: engine.stop()).moves) == 6
    with pytest.raises(bonduc.EngineBusyError):
        engine.analyse(Game(), Limit(), on_update=lambda _: engine.play(Game(), NODES))
    assert engine.play(Game(), Limit(depth=5)).depth == 5


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda: Engine(level=11), bonduc.OptionError, "from 0 to 10"),
        (lambda: Engine(threads=-1), bonduc.OptionError, "Threads"),
        (lambda: Engine(hash=2**70), bonduc.OptionError, "Hash"),
        (lambda: Engine(book="my.book"), TypeError, "a Book"),
        (lambda: Engine(network="missing.net"), FileNotFoundError, "missing.net"),
        (lambda: Engine(network=__file__), bonduc.OptionError, "not a Bonduc network"),
        (lambda: Engine().configure({"Colour": 1}), bonduc.OptionError, "unknown option"),
        (lambda: Engine().play("FfB", NODES), TypeError, "a Game or a Position"),
        (lambda: Engine().play(Game(), 0.1), TypeError, "a Limit"),
        (lambda: Engine().play(Game(), NODES, root_moves="a"), bonduc.IllegalMoveError, "turn"),
        (lambda: Engine().play(Game(), NODES, root_moves=[]), ValueError, "empty"),
        (lambda: Engine().review(Game("F"), Limit()), ValueError, "needs a time"),
        (lambda: Engine().solve(Game(), Limit(depth=9)), ValueError, r"not Limit\(depth=9\)"),
        (lambda: Limit(time=-1), ValueError, "time takes seconds"),
        (lambda: Limit(time=float("nan")), ValueError, "nan"),
        (lambda: Limit(south_clock=float("inf")), ValueError, "inf"),
        (lambda: Limit(nodes=0), ValueError, "nodes"),
        (lambda: Limit(depth=2.5), TypeError, "depth"),
    ],
)
def test_bad_input_is_named(attempt, error, message):
    with pytest.raises(error, match=message):
        attempt()
