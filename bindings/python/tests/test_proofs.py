import json
import zlib

import pytest

import bonduc
from bonduc import Engine, Limit, Position, Tables

# 15 seeds, two more than the built-in tables hold.
ABOVE = Position("1-0-3-0-1-1-3-1-0-2-1-2-21-12-S")


@pytest.fixture(scope="module")
def solution():
    return Engine(tables=Tables.built_in()).solve(ABOVE, Limit(), result_only=True, proof=True)


def test_a_proof_is_checked_here_and_by_the_program(solution, run, tmp_path):
    path = tmp_path / "above.proof"
    path.write_bytes(solution.proof)
    checked = bonduc.check_proof(path)
    assert checked == bonduc.check_proof(solution.proof, Tables.built_in())
    assert checked.game.position == ABOVE
    assert checked.result == solution.value.result == bonduc.Result.WIN
    verdict = json.loads(run("check", path, "--json").stdout)
    assert (verdict["proven"]["result"], verdict["boards"]) == ("south", checked.boards)


def test_the_result_alone_takes_fewer_nodes(solution):
    whole = Engine().solve(ABOVE, Limit(nodes=20 * solution.nodes))
    assert (whole.value.result, whole.proof) == (solution.value.result, None)
    assert whole.nodes > solution.nodes


def test_an_open_result_has_no_proof():
    solution = Engine().solve(Position(), Limit(nodes=1000), proof=True)
    assert (solution.value.result, solution.proof) == (None, None)


def test_a_false_proof_is_refused(solution):
    header, body = bytearray(solution.proof[:64]), bytearray(solution.proof[64:])
    # With the stores exchanged, South is far behind.
    body[13], body[14] = body[14], body[13]
    header[24:28] = zlib.crc32(body).to_bytes(4, "little")
    header[60:] = zlib.crc32(header[:60]).to_bytes(4, "little")
    with pytest.raises(bonduc.ProofError, match="claim 1, after"):
        bonduc.check_proof(bytes(header + body))


def test_bad_input_is_named(solution):
    with pytest.raises(bonduc.ProofError, match="truncated"):
        bonduc.check_proof(solution.proof[:-1])
    with pytest.raises(ValueError, match="needs abapa tables to 13 seeds, not awari"):
        bonduc.check_proof(solution.proof, Tables.built_in("awari"))
    with pytest.raises(FileNotFoundError, match="missing"):
        bonduc.check_proof("missing")
