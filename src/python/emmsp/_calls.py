"""The way of every call: options and a source in, the extension's answer out, as a frame."""

import functools
import itertools
import numbers
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from . import _core
from ._columns import ids_like
from ._holidays import Holidays
from ._messages import Error, as_errors, warn
from ._options import as_flags, level_suffixes
from ._sources import Source, is_path, side_frame, source_of
from ._times import Times, from_core
from ._waiting import listener_for, wait_for

# These are dealt with in Python, and are no flags of the extension.
_OWN_OPTIONS = ("quiet", "progress", "backend", "holidays")


@dataclass
class Answer:
    source: Source
    columns: dict[str, Any]  # Arrays, lists of text, and Times.
    page: str
    series_names: list[str]
    level_suffixes: Mapping[float, str]

    def _keys(self) -> dict[str, Any]:
        """The columns that name each row's series. They are empty in a backtest's rows of means."""
        series = self.columns["unique_id"]
        source, means = self.source, int((series < 0).sum())
        series = series[: len(series) - means]

        def names(texts: list[str], places: Any) -> Any:
            return np.append(np.array(texts, dtype=object)[places], np.full(means, None))

        if not source.ids:
            return {"unique_id": names(self.series_names, series)}
        per_id = max(len(source.targets), 1)
        keys: dict[str, Any] = {
            id.like.name: ids_like(id.cells[series // per_id], id.like, means) for id in source.ids
        }
        if per_id > 1:
            name = "variable"
            while name in keys or name == source.time_col:
                name += "_"
            keys[name] = names([str(one) for one in source.targets], series % per_id)
        return keys

    def _cells(self, cells: Any) -> Any:
        source = self.source
        if not isinstance(cells, Times):
            return np.array(cells, dtype=object) if isinstance(cells, list) else cells
        if source.backend is None or (cells.are_numbers and not source.has_numbered_times):
            return cells.local
        return source.restore_times(cells, source.backend)

    def _series(self, name: str, cells: Any) -> "nw.Series[Any]":
        if isinstance(cells, nw.Series):
            return cells.alias(name)
        if cells.dtype != object or self.source.backend in ("pandas", nw.Implementation.PANDAS):
            return nw.new_series(name, cells, backend=self.source.backend)
        return nw.new_series(name, cells.tolist(), nw.String, backend=self.source.backend)

    def frame(self) -> Any:
        """Of the source's kind, with its names for the ids, the times and the values."""
        source = self.source
        names = {"ds": "ds" if source.time_col is None else source.time_col}
        if len(source.targets) == 1:
            names["y"] = source.targets[0]
        for name in self.columns:
            if bound := re.fullmatch(r"(emmsp-(?:lo|hi)-)([\d.]+)", name):
                names[name] = bound[1] + self.level_suffixes.get(float(bound[2]), bound[2])
        has_numbers = isinstance(self.columns.get("unique_id"), np.ndarray)
        columns = self._keys() if has_numbers else {}
        for name, cells in self.columns.items():
            if name == "unique_id" and has_numbers:
                continue
            if (name := names.get(name, name)) in columns:
                raise Error(f"df: column {name!r} has the name of one of the results; rename it")
            columns[name] = self._cells(cells)
        if source.backend is None:
            return columns
        parts = [self._series(name, cells).to_frame() for name, cells in columns.items()]
        return nw.concat(parts, how="horizontal").to_native()


def _typed(cells: Any) -> Any:
    # nanobind's 64-bit integers reach NumPy as `longlong`, which is not quite its int64.
    if isinstance(cells, tuple):
        return from_core(cells[0].view(np.int64), *cells[1:])
    return cells.view(np.int64) if getattr(cells, "dtype", None) == np.int64 else cells


def _with_side_frames(
    source: Source, options: Mapping[str, Any]
) -> tuple[dict[str, Any], dict[str, _core.Frame]]:
    """The options with a name in place of each frame, and the frames under those names."""
    named, frames = dict(options), {}

    def word_for(value: Any, name: str, is_budget: bool = False) -> str:
        if is_path(value):
            return str(os.fspath(value))
        frames[name] = side_frame(value, name, source, options, is_budget)
        return name

    if "future" in options:
        named["future"] = word_for(options["future"], "X_df")
    for name in ("above", "below"):
        if name in options and not isinstance(options[name], numbers.Real):
            named[name] = word_for(options[name], name, is_budget=True)
    if isinstance(scenarios := options.get("scenario"), Mapping):
        if any(":" in str(name) for name in scenarios):
            raise Error("a scenario's name cannot hold a colon")
        named["scenario"] = [
            f"{name}:" + word_for(one, f"scenarios[{name!r}]" + f"[{place}]" * (place > 0))
            for name, changes in scenarios.items()
            for place, one in enumerate(changes if isinstance(changes, list | tuple) else [changes])
        ]
    return named, frames


def _years(source: Source, flags: dict[str, list[str]], coming: dict[str, _core.Frame]) -> range:
    with as_errors():
        columns = wait_for(
            lambda watch: _core.run("years", "rows", flags, source.series, coming, [], watch), None
        )[0]
    first, last = (np.asarray(cells) for _, cells in columns)
    return range(first.min(), last.max() + 1) if len(first) > 0 else range(0)


def ask(verb: str, source: Source, options: Mapping[str, Any], output: str = "rows") -> Answer:
    """`options` are under their flags' names. `output` may also be "predictions" or "page"."""
    named, coming = _with_side_frames(source, options)
    flags = as_flags({name: value for name, value in named.items() if name not in _OWN_OPTIONS})
    if not isinstance(source.series, str):
        # A frame's columns have been chosen already.
        for flag in ("value", "exog"):
            flags.pop(flag, None)
        # Its ids always come back in their own columns, and keep their types unless * joins them.
        if source.ids:
            flags.pop("split-id", None)
            flags |= {"split-id": []} if "totals" in flags else {}

    holidays = Holidays(
        options.get("date_order", ""), functools.cache(lambda: _years(source, flags, coming))
    )
    if "holidays" in options:
        holidays.add(options["holidays"])
        flags["holidays"] = holidays.words

    is_quiet = options.get("quiet", False)
    progress = options.get("progress", False if is_quiet else None)
    with as_errors(), listener_for(progress, verb) as listener:
        columns, page, names, notes, failures = wait_for(
            lambda watch: _core.run(
                verb, output, flags, source.series, coming, holidays.events, watch
            ),
            listener,
        )
    for message in ([] if is_quiet else source.notes + holidays.notes + notes) + (
        [failures] if failures else []
    ):
        warn(message)
    typed = {name: _typed(cells) for name, cells in columns}
    if "split-id" in flags and "model" in typed:
        # A backtest's rows of means have no id.
        for name in itertools.takewhile(lambda name: name != "model", typed):
            typed[name] = [cell or None for cell in typed[name]]
    return Answer(source, typed, page, names, level_suffixes(options.get("level", [])))


def frame_from(verb: str, df: Any, options: Mapping[str, Any], output: str = "rows") -> Any:
    return ask(verb, source_of(df, options, needs_frames=True), options, output).frame()
