"""What a call is given (a frame, a series, an array or a file), in the form that the extension
takes, with what it needs to give the same kind back."""

import importlib.util
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias

import narwhals.stable.v2 as nw
import numpy as np
from narwhals.exceptions import DuplicateError

from . import _core
from ._arrays import Series
from ._columns import (
    column_of,
    may_be_numbers,
    read_ids,
    read_numbers,
    read_presence,
    without_na,
)
from ._messages import Error
from ._options import listed
from ._times import Restore, read_times, restore_plainly, transitions

Frame: TypeAlias = "nw.DataFrame[Any]"
Options: TypeAlias = Mapping[str, Any]  # Under their flags' names.

_DEFAULT_NAMES = {"id": "unique_id", "time": "ds", "value": "y"}
_BACKENDS = ("pandas", "polars", "pyarrow")


@dataclass
class Id:
    cells: Series  # One for each id.
    like: Series  # No cells, but the column's own type.


@dataclass
class Source:
    series: str | _core.Frame
    backend: Any = None  # The frame library of the results. Without one they are a dict of arrays.
    ids: list[Id] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    factors: list[str] = field(default_factory=list)
    time_col: str | None = None
    has_numbered_times: bool = False
    restore_times: Restore = restore_plainly


def _as_text(cell: Any) -> str:
    """Text from a file of another encoding may hold lone surrogates, which UTF-8 cannot."""
    text = str(cell)
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def _installed(libraries: Sequence[str]) -> Any:
    for name in libraries:
        if importlib.util.find_spec(name):
            return name
    raise Error(f"the results come as a frame; install {' or '.join(libraries)}")


def as_frame(value: Any, name: str) -> "nw.DataFrame[Any] | None":
    try:
        frame = nw.from_native(value, pass_through=True, allow_series=True)
        if frame is value and hasattr(value, "__arrow_c_stream__"):
            frame = nw.from_arrow(value, backend=_installed(("pyarrow", "polars")))
    except DuplicateError as error:
        raise Error(f"{name}: the columns' names must differ. {error}") from None
    if isinstance(frame, nw.LazyFrame):
        return frame.collect()
    return frame if isinstance(frame, nw.DataFrame) else None


def _wanted(options: Options, flag: str, frame: Frame) -> list[Any]:
    """The columns that an option names. As after a flag, a string may list several."""
    value = options.get(flag, _DEFAULT_NAMES.get(flag))
    if isinstance(value, str) and value not in frame.columns:
        return [] if value == "none" else value.split(",")
    return [] if value is None else listed(value)


def _with_index(frame: Frame, options: Options) -> Frame:
    """Makes columns of a pandas index that holds the ids or the times."""
    index = nw.maybe_get_index(frame)
    if index is None:
        return frame
    native = frame.to_native()
    times = [name for name in _wanted(options, "time", frame) if name not in frame.columns]
    if times and index.nlevels == 1 and str(index.dtype).startswith(("datetime", "period")):
        native, index = native.rename_axis(times[0]), index.rename(times[0])
    ids = [name for name in _wanted(options, "id", frame) if name not in frame.columns]
    levels = [name for name in index.names if name in times + ids]
    return nw.from_native(native.reset_index(levels)) if levels else frame


def _require(frame: Frame, name: str, columns: list[Any], flag: str) -> None:
    for column in columns:
        if column in frame.columns:
            continue
        shown = ", ".join(map(repr, frame.columns[:20])) + ", ..." * (len(frame.columns) > 20)
        advice = f"name one in {_core.as_argument(flag, '')}"
        if flag == "time":
            advice += ", or take the rows in order with time_col=None"
        raise Error(f"{name}: there is no column {column!r}. The columns are {shown}; {advice}")


def _zone(options: Options) -> str | None:
    return str(options["tz"]) if "tz" in options else None


def _add_keys(
    frame: Frame, name: str, ids: list[Any], times: list[Any], options: Options
) -> Source:
    """Starts a source with a frame's ids and times."""
    if len(frame) == 0:
        raise Error(f"{name}: there are no rows")
    if len(times) > 1:
        raise Error("a frame's time_col is one column; make one of its parts first")
    core = _core.Frame(name)
    source = Source(core, frame.implementation)
    if ids:
        columns = [column_of(frame, id, name) for id in ids]
        codes, first_rows = read_ids(columns)
        source.ids = [
            Id(one.series[first_rows], frame.get_column(one.series.name)[:0]) for one in columns
        ]
        parts = [[_as_text(cell) for cell in id.cells.to_list()] for id in source.ids]
        core.set_ids([str(id) for id in ids], parts, codes)
    if times:
        source.time_col = times[0]
        core.set_time_column(str(times[0]))
        column = column_of(frame, times[0], name)
        rows, source.restore_times = read_times(
            column,
            options.get("date_order", ""),
            may_be_dates=not isinstance(options.get("freq"), int | np.integer),
            zone=_zone(options) if name == "df" else None,
        )
        source.has_numbered_times = rows.are_numbers
        core.set_times(rows.local, rows.are_numbers, rows.offsets)
        if name == "df" and "tz" not in options and (offsets := transitions(column, rows)):
            core.set_time_zone(offsets)
    return source


def _numbers(frame: Frame, name: str, columns: list[Any], options: Options, read: Any) -> list[Any]:
    na = listed(options.get("na", []))
    return [(str(column), read(column_of(frame, column, name), na)) for column in columns]


def _numeric_columns(frame: Frame, besides: list[Any], options: Options) -> list[Any]:
    na = listed(options.get("na", []))
    others = [name for name in frame.columns if name not in besides]
    return [name for name in others if may_be_numbers(column_of(frame, name, ""), na)]


def _factors(frame: Frame, used: list[Any], options: Options) -> list[Any]:
    if "exog" in options or "future" not in options:
        return _wanted(options, "exog", frame)
    future = as_frame(options["future"], "X_df")
    if future is None:
        raise Error("X_df (future) must be a frame, or else a file whose factors exog names")
    offered = [name for name in future.columns if name not in used]
    factors = [name for name in frame.columns if name in offered]
    if not factors:
        raise Error(
            f"none of the columns of X_df, {offered}, holds numbers in df too; give df the "
            "factors' past values under the same names"
        )
    if strays := _numeric_columns(future, used + factors, options):
        raise Error(
            f"X_df: df has no column {strays[0]!r}; give it that factor's past values under the "
            "same name, or name the factors in exog"
        )
    return factors


def _factor_numbers(frame: Frame, name: str, factors: list[Any], options: Options) -> list[Any]:
    try:
        return _numbers(frame, name, factors, options, read_numbers)
    except Error as error:
        if "exog" in options:
            raise
        raise Error(f"{error}. If it is no factor, name those that are in exog") from None


def _frame_source(frame: Frame, options: Options) -> Source:
    if options.get("layout", "columns") != "columns":
        raise Error("layout is for files; melt a frame so that it has a row for each time")
    frame = _with_index(frame, options)
    ids, times, targets = (_wanted(options, flag, frame) for flag in ("id", "time", "value"))
    if ids == ["unique_id"] and "unique_id" not in frame.columns and "id" not in options:
        ids = []
    counts = options.get("agg") == "count"
    if counts and "value" not in options:
        targets = []
    factors = _factors(frame, ids + times + targets, options)
    if targets == ["all"] and "all" not in frame.columns:
        targets = _numeric_columns(frame, ids + times + factors, options)
    for flag, columns in (("id", ids), ("time", times), ("value", targets), ("exog", factors)):
        _require(frame, "df", columns, flag)
    used = ids + times + targets + factors
    if twice := [column for column in used if used.count(column) > 1]:
        raise Error(f"df: column {twice[0]!r} is named twice; a column can have only one role")

    source = _add_keys(frame, "df", ids, times, options)
    assert isinstance(source.series, _core.Frame)
    source.series.set_numbers(
        _numbers(frame, "df", targets, options, read_presence if counts else read_numbers),
        _factor_numbers(frame, "df", factors, options),
    )
    source.targets, source.factors = targets, factors
    return source


def future_frame(value: Any, source: Source, options: Options) -> _core.Frame:
    """X_df, which may have only some of the id's columns."""
    frame = as_frame(value, "X_df")
    if frame is None:
        raise Error(f"X_df must be a frame or a file, not {type(value).__name__}")
    frame = _with_index(frame, options)
    ids = [name for name in _wanted(options, "id", frame) if name in frame.columns]
    times = _wanted(options, "time", frame)
    factors = (
        source.factors
        or _wanted(options, "exog", frame)
        or _numeric_columns(frame, ids + times, options)
    )
    _require(frame, "X_df", times, "time")
    if not (factors := [name for name in factors if name in frame.columns]):
        raise Error("X_df: no column holds the factors' numbers; add their coming values")
    core = _add_keys(frame, "X_df", ids, times, options).series
    assert isinstance(core, _core.Frame)
    core.set_numbers(_factor_numbers(frame, "X_df", factors, options), [])
    return core


def _series_source(series: "nw.Series[Any]", options: Options) -> Source:
    """A pandas Series' index gives the times, and with several levels the ids before them."""
    is_named = isinstance(series.name, str) and series.name not in ("", "unique_id", "ds")
    name = series.name if is_named else "y"
    index = nw.maybe_get_index(series)
    if index is None or options.get("time", "ds") is None:
        return _frame_source(
            series.alias(name).to_frame(), {**options, "time": None, "value": name}
        )
    unnamed = ["unique_id"] if index.nlevels == 2 else [f"id{n}" for n in range(index.nlevels - 1)]
    ids = [given or default for given, default in zip(index.names, unnamed, strict=False)]
    time = options.get("time", "ds")
    native = series.to_native().rename(name).rename_axis([*ids, time]).reset_index()
    keys = {"time": time, "value": name, **({"id": ids} if ids else {})}
    return _frame_source(nw.from_native(native), {**options, **keys})


def array_source(values: Any, factors: Any, options: Options) -> Source:
    """`factors` has a column for each, and goes on through the horizon."""
    try:
        numbers = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise Error(f"give a frame, a file, or an array of numbers: {error}") from None
    if numbers.ndim != 1:
        raise Error(f"an array must have one dimension, not {numbers.ndim}; give a frame instead")
    if isinstance(values, np.ma.MaskedArray):
        numbers = np.where(np.ma.getmaskarray(values), np.nan, numbers)
    if "exog" in options or "future" in options:
        raise Error("an array has no factors; give a frame instead")
    numbers = without_na(np.ascontiguousarray(numbers), listed(options.get("na", [])))
    columns = []
    if factors is not None:
        numbers = np.append(numbers, np.full(len(factors) - len(numbers), np.nan))
        columns = [(f"X[:, {n}]", np.ascontiguousarray(x)) for n, x in enumerate(factors.T)]
    core = _core.Frame("y")
    core.set_numbers([("y", numbers)], columns)
    return Source(core)


def _file_backend(options: Options) -> Any:
    chosen = options.get("backend")
    if chosen not in (None, *_BACKENDS):
        raise Error(f"backend takes one of {', '.join(_BACKENDS)}, not {chosen!r}.")
    return _installed([chosen] if chosen else _BACKENDS)


def source_of(value: Any, options: Options, needs_frames: bool) -> Source:
    if is_path(value):
        backend = _file_backend(options) if needs_frames else None
        restore = partial(restore_plainly, zone=_zone(options))
        return Source(os.fspath(value), backend, restore_times=restore)
    if (frame := as_frame(value, "df")) is not None:
        return _frame_source(frame, options)
    series = nw.from_native(value, series_only=True, pass_through=True)
    if isinstance(series, nw.Series):
        return _series_source(series, options)
    return array_source(value, None, options)
