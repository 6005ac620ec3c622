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
from numpy.typing import NDArray

from . import _core
from ._arrays import Series
from ._columns import (
    Column,
    as_text,
    column_of,
    may_be_numbers,
    numbers_in,
    read_ids,
    read_numbers,
    read_presence,
    read_words,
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
    notes: list[str] = field(default_factory=list)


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
        parts = [[as_text(cell) for cell in id.cells.to_list()] for id in source.ids]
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


def _numeric_columns(frame: Frame, besides: list[Any], options: Options) -> list[Any]:
    na = listed(options.get("na", []))
    others = [name for name in frame.columns if name not in besides]
    return [name for name in others if may_be_numbers(column_of(frame, name, ""), na)]


def _factors(frame: Frame, used: list[Any], options: Options) -> list[Any]:
    past = _wanted(options, "past_exog", frame)
    if "exog" in options or "future" not in options:
        named = _wanted(options, "exog", frame)
        return named + [name for name in past if name not in named]
    future = as_frame(options["future"], "X_df")
    if future is None:
        raise Error("X_df (future) must be a frame, or else a file whose factors exog names")
    offered = [name for name in future.columns if name not in used + past]
    factors = [name for name in frame.columns if name in offered]
    if not factors:
        raise Error(
            f"none of the columns of X_df, {offered}, is in df too; give df the factors' past "
            "values under the same names"
        )
    if strays := _numeric_columns(future, used + factors + past, options):
        raise Error(
            f"X_df: df has no column {strays[0]!r}; give it that factor's past values under the "
            "same name, or name the factors in exog"
        )
    return factors + past


def _add_factors(frame: Frame, core: _core.Frame, source: Source, options: Options) -> None:
    na, codes = listed(options.get("na", [])), _wanted(options, "categorical", frame)
    for name in source.factors:
        column = column_of(frame, name, "df")
        try:
            if (read := read_words(column, na, name in codes)) is None:
                core.add_factor(str(name), read_numbers(column, na), [])
                continue
        except Error as error:
            if "exog" in options:
                raise
            raise Error(f"{error}. If it is not a factor, list the factors in exog") from None
        core.add_factor(str(name), read.indices, read.words)
        source.notes += [read.note] if read.note else []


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
    read, na = read_presence if counts else read_numbers, listed(options.get("na", []))
    for name in targets:
        source.series.add_value(str(name), read(column_of(frame, name, "df"), na))
    source.targets, source.factors = targets, factors
    _add_factors(frame, source.series, source, options)
    return source


def _add_side_column(column: Column, core: _core.Frame, na: list[Any]) -> None:
    """As numbers and, if it has text, as words too, since only the input says which it holds."""
    name = str(column.series.name)
    try:
        core.add_value(name, read_numbers(column, na))
    except Error:
        if (read := read_words(column, na, True)) is None:
            raise
        core.add_value(name, np.append(numbers_in(read.words), np.nan)[_places(read.indices)])
        core.add_factor(name, read.indices, read.words)


def _places(indices: NDArray[np.float64]) -> NDArray[np.intp]:
    return np.where(np.isnan(indices), -1, indices).astype(np.intp)


def side_frame(
    value: Any, name: str, source: Source, options: Options, is_budget: bool = False
) -> _core.Frame:
    """Coming values or a budget, which may have only some of the id's columns. Only X_df must have
    the time."""
    frame = as_frame(value, name)
    if frame is None:
        raise Error(f"{name} must be a frame or a file, not {type(value).__name__}")
    frame = _with_index(frame, options)
    ids = [one for one in _wanted(options, "id", frame) if one in frame.columns]
    if not ids and "unique_id" in frame.columns:
        ids = ["unique_id"]
    times = _wanted(options, "time", frame)
    has_dates = any(dtype.is_temporal() for dtype in frame.schema.values())
    if name != "X_df" and not has_dates:
        times = [one for one in times if one in frame.columns]
    _require(frame, name, times, "time")
    others = [one for one in frame.columns if one not in ids + times]
    factors = source.factors or _wanted(options, "exog", frame)
    if factors and not is_budget:
        others = [one for one in factors if one in others]
    if not (others := [one for one in others if not frame.schema[one].is_temporal()]):
        raise Error(f"{name}: no column holds {'amounts' if is_budget else 'a factor'}; add one")
    core = _add_keys(frame, name, ids, times, options).series
    assert isinstance(core, _core.Frame)
    for one in others:
        _add_side_column(column_of(frame, one, name), core, listed(options.get("na", [])))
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
    if {"exog", "past_exog", "future"} & options.keys():
        raise Error("an array has no factors; give a frame instead")
    numbers = without_na(np.ascontiguousarray(numbers), listed(options.get("na", [])))
    columns = []
    if factors is not None:
        numbers = np.append(numbers, np.full(len(factors) - len(numbers), np.nan))
        columns = [(f"X[:, {n}]", np.ascontiguousarray(x)) for n, x in enumerate(factors.T)]
    core = _core.Frame("y")
    core.add_value("y", numbers)
    for name, rows in columns:
        core.add_factor(name, rows, [])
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
