"""Errors and notes, worded for a caller who knows arguments and rows, not flags and lines."""

import re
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


# The file reader and the flags' own readers give their advice in flags. A word after a flag is its
# value, unless it goes on with the sentence. Quoted text is the user's, and is passed over.
_QUOTE_OR_FLAG = re.compile(
    r"""(?<!\w)(?:'[^']*'|"[^"]*")
      | (?<![^\s(])--(?P<flag>[a-z]+(?:-[a-z]+)?)
        (?:[ =](?!(?:and|by|combines|do|for|has|in|instead|is|lists|needs|or|takes)\b)
           (?P<value>[.,;|](?![\w])|[\w-]+(?:,[\w-]+)*))?""",
    re.VERBOSE,
)


def _as_argument(found: re.Match[str]) -> str:
    return _core.as_argument(found["flag"], found["value"] or "") if found["flag"] else found[0]


def reword(message: str, time_col: str | None = None) -> str:
    """`time_col` is that of a frame, where the grid objects to a row only for its time."""
    message = _QUOTE_OR_FLAG.sub(_as_argument, message)
    message = re.sub(
        r"(Parquet file|Excel workbook)(; (?:unpack it, or )?)save it as CSV$",
        r"\1\2read it into a frame with pandas or polars",
        message,
    )
    if "X_df: " in message:
        message = re.sub(r"\bline (?=\d)", "row ", message)
    if time_col is None:
        return message
    return re.sub(r"(?<=: )(?=row \d+: )", lambda _: f"column {time_col!r}, ", message)


@contextmanager
def as_errors(time_col: str | None = None) -> Iterator[None]:
    """Turns the extension's failures into `Error`."""
    try:
        yield
    except _core.Failure as failure:
        raise Error(reword(str(failure), time_col)) from None


def warn(message: str) -> None:
    """Issues a `Note` from the user's own line."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, Note, stacklevel=level)
