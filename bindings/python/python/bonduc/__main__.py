"""The `bonduc` program."""

import signal
import sys

from bonduc import _native


def main() -> int:
    # Python's handler only sets a flag, which the program would never see.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    arguments = sys.argv[1:]
    launcher = [sys.executable, *sys.orig_argv[1 : len(sys.orig_argv) - len(arguments)]]
    return _native.main(launcher, arguments)


if __name__ == "__main__":
    sys.exit(main())
