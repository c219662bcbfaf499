"""The exceptions and warnings."""


class Error(Exception):
    """The base of Bonduc's own exceptions."""


class InvalidPositionError(Error, ValueError):
    """Text or numbers that are no position."""


class InvalidMoveError(Error, ValueError):
    """A letter or a number that names no pit."""


class IllegalMoveError(Error, ValueError):
    """A move that the rules don't allow, as none is once the game is over."""


class ReadError(Error, ValueError):
    """A game or a puzzle that can't be read. `line` is where, counted from 1, if that is known."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class OptionError(Error, ValueError):
    """An option that the engine doesn't have, or a value that it doesn't take."""


class ProofError(Error, ValueError):
    """A proof that is damaged, or doesn't show what it claims."""


class FileError(Error, OSError):
    """A table, a book or a network that can't be used, or a file that can't be written."""


class EngineBusyError(Error, RuntimeError):
    """A call to an engine that is still working on another."""


class ReadWarning(UserWarning):
    """Something in a game file that had to be guessed, that doesn't fit, or that was skipped."""


class FileWarning(UserWarning):
    """A table or a book that the engine can't use, and goes on without."""
