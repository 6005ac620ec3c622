"""The exception and the warning that carry errors and notes to the caller."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from . import _core


class Error(ValueError):
    """Bad data, a bad option, or a failing machine. The message names the cause and the remedy."""

    __module__ = "emmsp"


class Note(UserWarning):
    """A repair that was made, a series that failed, or something else worth knowing.

    `quiet=True` leaves only those about failures.
    """

    __module__ = "emmsp"


@contextmanager
def as_errors() -> Iterator[None]:
    """Turns the extension's failures into `Error`."""
    try:
        yield
    except _core.Failure as failure:
        raise Error(str(failure)) from None


def warn(message: str) -> None:
    """Issues a `Note` from the user's own line."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, Note, stacklevel=level)
