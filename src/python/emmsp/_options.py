"""The options that calls take as keywords, and their translation into the command's flags."""

import datetime
import difflib
import numbers
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict

import numpy as np

from . import _core
from ._messages import Error

Horizon: TypeAlias = int | str | datetime.timedelta
Names: TypeAlias = str | Sequence[str]


class Options(TypedDict, total=False):
    """What every call takes as keywords. Most are the command's flags, with `_` for `-`.

    `None` means the default, except that `id_col=None` and `time_col=None` say that there is no
    such column. `emmsp forecast --help` gives each flag's meaning and default.

    Columns:
        id_col, time_col, target_col: "unique_id", "ds" and "y" unless given. `id_col` and
            `target_col` may be lists, and `target_col="all"` takes every column of numbers.
        exog: The columns that are factors. By default, those that `X_df` has too.
        X_df: The factors' coming values, by time and id.
        past_exog: Factors that are known only for the past.
        categorical: Factors whose numbers are codes.
        pool: With "none", series do not learn from each other.
        exog_fill: What each factor's gaps stand for, such as {"promo": "zero"}.
    From rows to series:
        freq: The step, as pandas, polars or the command spell it. Detected unless given.
        tz: The zone of the times, such as "Europe/Berlin". By default the time column's own.
        agg, fill, closed, cutoff, na, date_order: As the flags.
        layout, sheet, sep, decimal, encoding: As the flags, for files only.
    The forecast:
        level: Intervals, in percent, such as [80, 95].
        quantiles: Fractions, such as [0.1, 0.5, 0.9].
        season_length, period: One or two seasonal periods, or "none".
        holidays: A code such as "US", a file, a frame of dates and names, a mapping from dates to
            names such as `holidays.US()`, a date, or a list of any of these.
        model, window, step, neighbors, point, floor, ceiling, summarize, calendar, outliers:
            As the flags.
    Plans:
        scenarios: For each name, changes such as "price*0.8", a frame like `X_df`, or a list.
        above, below: A number, or a frame or file of amounts by id and time.
        totals: Rows for every subtotal. The id columns are then text, with "*" for a sum.
        parts, multiply, until, since, year_start: As the flags.
        split_id: For a file. A frame's ids always come back in their own columns.
    The call:
        on_error: With "raise", a series that fails is an `Error`, and not a `Note`.
        quiet, verbose: No notes and no progress; or a note for each series, not each kind.
        progress: Whether to show a bar, or a function to call with the share done, 0 to 1.
        threads, device: They take effect only in a process's first call.
        backend: "pandas", "polars" or "pyarrow": what to return when the input is a file.
    """

    id_col: Names | None
    time_col: str | None
    target_col: Names | None
    exog: Names | None
    X_df: Any
    past_exog: Names | None
    categorical: Names | None
    exog_fill: Names | Mapping[str, Literal["zero", "last", "linear"]] | None
    pool: Literal["auto", "none"] | None

    freq: Any
    tz: str | datetime.tzinfo | None
    agg: Literal["mean", "sum", "count", "min", "max", "last"] | None
    fill: Literal["past", "zero"] | None
    closed: Literal["auto", "none"] | None
    cutoff: str | int | datetime.date | np.datetime64 | None
    na: str | float | Sequence[str | float] | None
    date_order: Literal["dmy", "mdy", "ymd"] | None
    layout: Literal["columns", "rows", "months", "days"] | None
    sheet: str | None
    sep: str | None
    decimal: Literal[".", ","] | None
    encoding: str | None

    level: float | Sequence[float] | None
    quantiles: float | Sequence[float] | None
    season_length: int | Sequence[int] | Literal["auto", "none"] | None
    period: int | Sequence[int] | Literal["auto", "none"] | None
    holidays: Any
    model: Literal["auto", "analog", "structural", "classic", "seasonal-naive", "naive"] | None
    window: int | None
    step: int | None
    neighbors: int | None
    point: Literal["auto", "median", "mean"] | None
    floor: float | Literal["auto", "none"] | None
    ceiling: float | Literal["none"] | None
    summarize: str | None
    calendar: Literal["auto", "none"] | None
    outliers: Literal["repair", "keep"] | None

    scenarios: Mapping[str, Any] | Names | None
    parts: bool | None
    totals: bool | None
    multiply: str | None
    split_id: bool | None
    until: str | int | datetime.date | np.datetime64 | None
    since: str | int | datetime.date | np.datetime64 | None
    year_start: str | int | None
    above: Any
    below: Any

    on_error: Literal["warn", "raise"]
    quiet: bool
    verbose: bool
    progress: bool | Callable[[float], object] | None
    threads: int | None
    device: int | None
    backend: Literal["pandas", "polars", "pyarrow"] | None


class Option(NamedTuple):
    """A row of the extension's table of options."""

    flag: str
    keyword: str  # statsforecast's name, if it has one. The flag's name works too.
    is_shared: bool  # Every call takes it.
    arity: str
    placeholder: str
    choices: list[str]


TABLE = [Option(*row) for row in _core.OPTIONS]
# These are about the call and not its results, so the table lacks them.
CALL_KEYWORDS = ("on_error", "quiet", "verbose", "progress", "threads", "device", "backend")
_FLAG_OF = {one.keyword: one.flag.replace("-", "_") for one in TABLE} | {"season_length": "period"}
_SHARED = [one.keyword for one in TABLE if one.is_shared and one.keyword != "h"]
_COMMA_LISTS = {_FLAG_OF[one.keyword] for one in TABLE if one.arity == "list"}
_SWITCHES = {_FLAG_OF[one.keyword] for one in TABLE if one.arity == "none"}
_NONE_IS_A_VALUE = {"id", "time"}


def by_flag(own: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """Merges a call's own arguments with its keywords, under their flags' names."""
    known = [*own, *_SHARED, "season_length", *CALL_KEYWORDS]
    allowed = {*known, *(_FLAG_OF[name] for name in known if name in _FLAG_OF)}
    merged: dict[str, Any] = {}
    given_as: dict[str, str] = {}
    for name, value in (*own.items(), *options.items()):
        if name not in allowed:
            near = difflib.get_close_matches(name, known, 1)
            advice = f"did you mean {near[0]}?" if near else "help(emmsp.Options) lists them"
            raise Error(f"this call has no option {name}; {advice}")
        flag = _FLAG_OF.get(name, name)
        if value is None and flag not in _NONE_IS_A_VALUE:
            continue
        if flag in merged:
            raise Error(f"{given_as[flag]} and {name} are the same option; give only one")
        merged[flag], given_as[flag] = value, name
    return merged


def listed(value: Any) -> list[Any]:
    is_many = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    return list(value) if is_many else [value]


def _word(value: Any) -> str:
    if isinstance(value, np.timedelta64):
        value = value.astype("timedelta64[us]").item()
    if isinstance(value, datetime.timedelta):
        return f"{value // datetime.timedelta(microseconds=1)}us"
    return "none" if value is None else str(value)


def _freq_word(freq: Any) -> str:
    """Only the spelling changes."""
    word = _word(getattr(freq, "freqstr", freq))
    word = re.sub(r"^(\d*)B(?=[MQYA][ES]?(-|$))", r"\1", word)  # pandas: BME, BQS-OCT
    word = re.sub(r"^(\d*)AS-", r"\1YS-", word)  # pandas before 2.2
    return re.sub(r"^(\d+)m$", r"\1min", word)  # polars: 15m


def level_suffixes(level: Any) -> dict[float, str]:
    """statsforecast ends a bound's name with its level as that was given: 80, or 80.0."""
    return {float(str(one)): f"{one}" for one in listed(level) if isinstance(one, numbers.Real)}


def _percent_words(quantiles: list[Any]) -> list[str]:
    for one in quantiles:
        if not (isinstance(one, numbers.Real) and 0 < float(one) < 1):
            raise Error(f"quantiles takes fractions such as [0.1, 0.5, 0.9], not {one!r}.")
    # Rounded, since 100 * 0.07 is not 7.
    return list(dict.fromkeys(f"{100 * float(str(one)):.12g}%" for one in quantiles))


def as_flags(options: Mapping[str, Any]) -> dict[str, list[str]]:
    """Options under their flags' names, as the words that would be typed after each."""
    flags: dict[str, list[str]] = {}
    for name, value in options.items():
        if name in _SWITCHES:
            flags |= {name.replace("_", "-"): []} if value else {}
            continue
        items = [os.fspath(one) if isinstance(one, os.PathLike) else one for one in listed(value)]
        if name == "freq":
            # statsforecast takes a whole number as the step of times that are numbers.
            words = [] if isinstance(value, int | np.integer) else [_freq_word(value)]
        elif name == "verbose":
            words = [str(bool(value))]
        elif (name, items) in (("floor", [-np.inf]), ("ceiling", [np.inf])):
            words = ["none"]
        elif name == "exog_fill" and isinstance(value, Mapping):
            words = [f"{column}:{fill}" for column, fill in value.items()]
        elif name == "quantiles":
            words = _percent_words(items)
        else:
            words = [_word(one) for one in items]
        if name in _COMMA_LISTS:
            words = ",".join(words or ["none"]).split(",")
        elif name in ("id", "time"):
            words = [",".join(words or ["none"])]
        if words:
            flags[name.replace("_", "-")] = words
    return flags
