"""Each call would outlast the test if it held the GIL or missed the signal."""

import signal
import subprocess
import sys

import pytest

SCRIPT = """
import signal, threading
import numpy as np
from bonduc import *

signal.signal(signal.SIGINT, signal.default_int_handler)
engine, forever = Engine(book=False), Limit(time=10**6)
array = np.tile(batch.encode([Position()]), (1 << 22, 1))
try:
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    {call}
except KeyboardInterrupt:
    print(engine.play(Game(), Limit(depth=4)).depth)
"""


@pytest.mark.parametrize(
    "call",
    [
        "engine.play(Game(), forever)",
        "engine.analyse(Game(), forever)",
        "engine.review(Game('FfB'), forever)",
        "engine.solve(Game(), Limit())",
        # The last row is bad, so an error shows that the loop went all the way.
        "array[-1] = 0; batch.evaluate(array)",
        "array[:] = batch.sample(1, seeds=13, seed=1); array[-1] = 0; batch.solve(array, Tables())",
    ],
)
def test_ctrl_c_from_another_thread_ends_a_call(call):
    command = [sys.executable, "-c", SCRIPT.format(call=call)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("4\n", "")


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_ctrl_c_ends_the_program(program):
    def default_signal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([program], preexec_fn=default_signal, **pipes) as engine:
        print("isready", file=engine.stdin, flush=True)
        assert engine.stdout.readline() == "readyok\n"
        engine.send_signal(signal.SIGINT)
        assert engine.wait(timeout=60) == -signal.SIGINT
