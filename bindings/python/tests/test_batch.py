import itertools
import math
from pathlib import Path

import numpy as np
import pytest

import bonduc
from bonduc import Move, Position, Tables, batch


def test_a_row_has_the_pits_the_stores_and_the_mover():
    position = Position("0-0-1-0-2-1-1-1-0-2-1-0-20-19-N")
    assert batch.encode([position]).tolist() == [[0, 0, 1, 0, 2, 1, 1, 1, 0, 2, 1, 0, 20, 19, 1]]


@pytest.mark.parametrize("rules", bonduc.Rules)
def test_a_batch_agrees_with_single_positions(rules, random_positions):
    positions, tables = random_positions(30, rules), Tables.built_in(rules)
    array = batch.encode(positions)
    assert batch.decode(array, rules=rules) == positions

    moves = [(at, Move.from_pit(at.turn, pit)) for at in positions for pit in range(6)]
    legal = [move in at.legal_moves for at, move in moves]
    after = [at.play(move) if move in at.legal_moves else at for at, move in moves]
    assert batch.legal_moves(array, rules=rules).ravel().tolist() == legal
    assert batch.decode(batch.successors(array, rules=rules), rules=rules) == after
    assert batch.is_game_over(array, rules=rules).tolist() == [p.is_game_over() for p in positions]

    leads = batch.probe(array, tables)
    assert 0 < np.isnan(leads).sum() < len(leads)
    np.testing.assert_array_equal(leads, np.array([tables.probe(p) for p in positions], float))


def test_the_network_is_near_the_tables(random_positions):
    array, tables = batch.encode(random_positions(100)), Tables.built_in()
    array = array[~np.isnan(batch.probe(array, tables)) & ~batch.is_game_over(array)]
    exact, legal = batch.probe(array, tables), batch.legal_moves(array)
    lead, wdl, policy = batch.evaluate(array)

    assert np.abs(lead - exact).mean() < 1.5
    assert (wdl.argmax(-1) == 1 - np.sign(exact)).mean() > 0.8
    np.testing.assert_allclose([wdl.sum(-1), policy.sum(-1)], 1, atol=1e-5)
    np.testing.assert_array_equal(policy > 0, legal)

    is_best = batch.solve(array, tables) == exact[:, None]
    by_chance = (is_best.sum(-1) / legal.sum(-1)).mean()
    assert (policy * is_best).sum(-1).mean() > by_chance + 0.05


def test_a_network_opens_from_a_file():
    network = bonduc.Network(Path(__file__).parents[3] / "assets/bonduc.net")
    array = batch.encode([Position("FfB")])
    assert batch.evaluate(array, network).lead == batch.evaluate(array).lead


def test_any_integer_type_and_layout_is_taken(random_positions):
    array = batch.encode(random_positions(1))
    expected = batch.successors(array)
    unaligned = np.frombuffer(b"\0" + array.astype(np.int64).tobytes(), np.int64, offset=1)
    for same in [
        *(array.astype(dtype) for dtype in ["i1", "i8", "u8", ">i4"]),
        np.asfortranarray(array),
        array.repeat(2, axis=0)[::2],
        unaligned.reshape(array.shape),
        array.tolist(),
    ]:
        np.testing.assert_array_equal(batch.successors(same), expected)


@pytest.mark.parametrize("shape", [(), (0,), (2, 3)])
def test_answers_keep_the_other_axes(shape):
    array = np.broadcast_to(batch.encode([Position()])[0], (*shape, 15))
    assert batch.successors(array).shape == (*shape, 6, 15)
    assert batch.legal_moves(array).shape == batch.evaluate(array).policy.shape == (*shape, 6)
    assert batch.probe(array, Tables.built_in()).shape == shape


@pytest.mark.parametrize(("column", "number"), [(0, 5), (0, 260), (0, -252), (14, 2)])
def test_a_bad_row_is_named(column, number):
    array = batch.encode([Position()] * 3000).astype(np.int64)
    array[2500, column] = number
    with pytest.raises(bonduc.InvalidPositionError, match=f"row 2500 .*{number}"):
        batch.legal_moves(array)


def test_other_arrays_are_refused():
    with pytest.raises(bonduc.InvalidPositionError, match=r"\(2, 14\)"):
        batch.legal_moves(np.zeros((2, 14), int))
    with pytest.raises(TypeError, match="float64"):
        batch.legal_moves(np.zeros((2, 15)))
    with pytest.raises(TypeError, match="Position"):
        batch.encode(["FfB"])


@pytest.mark.parametrize("rules", bonduc.Rules)
def test_each_move_has_the_lead_that_the_engine_proves(rules):
    tables = Tables.built_in(rules)
    array = np.vstack([batch.sample(40, seeds=n, seed=1, rules=rules) for n in range(2, 9)])
    engine, expected = bonduc.Engine(tables=tables), np.full((len(array), 6), -np.inf)
    for row, position in zip(expected, batch.decode(array, rules=rules), strict=True):
        for valued in engine.solve(position).moves:
            assert valued.value.certainty == "exact"
            row[valued.move.pit] = valued.value.lead
    np.testing.assert_array_equal(batch.solve(array, tables), expected)
    np.testing.assert_array_equal(expected.max(axis=-1), batch.probe(array, tables))


@pytest.mark.parametrize(
    ("text", "pit", "lead", "after"),
    [("0-1-1-1-3-0-1-0-0-0-0-1-20-20-S", 4, 4, 2), ("1-0-0-0-0-1-0-0-0-0-1-0-22-23-S", 5, 0, 2)],
)
def test_a_move_in_a_loop_is_not_worth_the_lead_after_it(text, pit, lead, after):
    position, tables = Position(text), Tables.built_in()
    assert -tables.probe(position.play(pit)) == after
    assert batch.solve(batch.encode([position]), tables)[0, pit] == lead


def test_a_position_beyond_the_tables_has_no_leads():
    leads = batch.solve(batch.encode([Position()])[0], Tables.built_in())
    np.testing.assert_array_equal(leads, [np.nan] * 6)


@pytest.mark.parametrize("seeds", [1, 2, 23, 24, 25, 47, 48])
def test_a_sample_has_its_seeds_and_no_finished_game(seeds):
    array = batch.sample(500, seeds=seeds, seed=1)
    assert array.shape == (500, 15)
    assert (array[:, :12].sum(axis=-1) == seeds).all()
    assert not batch.is_game_over(array).any()


def test_a_sample_favours_no_position():
    boards = [
        np.bincount(pits, minlength=12)
        for pits in itertools.combinations_with_replacement(range(12), 2)
    ]
    everything = [
        [*pits, 22 + n, 24 - n, turn] for pits in boards for n in range(3) for turn in [0, 1]
    ]
    running = np.unique(np.array(everything)[~batch.is_game_over(everything)], axis=0)
    drawn = batch.sample(200 * len(running), seeds=2, seed=1)
    rows, counts = np.unique(drawn, return_counts=True, axis=0)
    np.testing.assert_array_equal(rows, running)
    chi_squared = ((counts - 200) ** 2 / 200).sum()
    assert abs(chi_squared - len(rows)) < 4 * math.sqrt(2 * len(rows))


def test_a_seed_fixes_a_sample():
    first = Position("0-7-0-0-3-1-3-2-1-2-1-0-15-13-N")
    assert batch.decode(batch.sample(1, seeds=20, seed=1)) == [first]
    assert (batch.sample(9, seeds=20) != batch.sample(9, seeds=20)).any()
    for seeds in [-1, 0, 49, 256]:
        with pytest.raises(ValueError, match=f"from 1 to 48, not {seeds}"):
            batch.sample(1, seeds=seeds)
