"""The `holidays` option, whose dates may be in memory as well as in codes and files."""

import copy
import datetime
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from ._arrays import Stamps
from ._columns import column_of
from ._messages import Error
from ._sources import as_frame, is_path
from ._times import parse_cells, read_times


@dataclass
class Holidays:
    date_order: str
    years: Callable[[], range]  # Those of the series and their horizon.
    notes: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)  # Codes and paths, as --holidays takes them.
    events: list[tuple[int, str]] = field(default_factory=list)  # Days since 1970, and names.

    def add(self, value: Any) -> None:
        if isinstance(value, datetime.date | np.datetime64) or self._is_date_text(value):
            self._add_dates([value], [""])
        elif is_path(value):
            self.words.append(os.fspath(value))
        elif self._add_collection(value) == 0:
            self.notes.append(f"holidays: the {type(value).__name__} that was given has no dates")

    def _add_collection(self, value: Any) -> int:
        """Returns the number of its items."""
        if isinstance(value, Mapping):
            days = self._filled(value)
            self._add_dates(list(days), days.values())
            return len(days)
        if (frame := as_frame(value, "holidays")) is not None:
            self._add_frame(frame)
            return len(frame)
        if not isinstance(value, Iterable):
            raise Error(f"holidays takes codes, files, frames and dates, not {value!r}.")
        items = list(value)
        for item in items:
            self.add(item)
        return len(items)

    def _filled(self, days: Mapping[Any, Any]) -> Mapping[Any, Any]:
        """A calendar of the package `holidays` works out a year when asked for one of its days."""
        if not getattr(days, "expand", False):
            return days
        days = copy.deepcopy(days)
        for year in self.years():
            days.get(datetime.date(year, 1, 1))
        return days

    def _is_date_text(self, value: Any) -> bool:
        return (
            isinstance(value, str)
            and value[:1].isdigit()
            and len(parse_cells([value], self.date_order, "holidays").local) == 1
        )

    def _add_dates(self, dates: list[Any], names: Iterable[Any]) -> None:
        stamps = parse_cells(dates, self.date_order, "holidays").local
        if len(stamps) < len(dates):
            raise Error(f"holidays: {dates[len(stamps)]!r} is not a day such as 2024-11-29")
        self._add_events(stamps, names)

    def _add_frame(self, frame: "nw.DataFrame[Any]") -> None:
        if len(frame) == 0:
            return
        dated = [name for name, dtype in frame.schema.items() if dtype.is_temporal()]
        date = next((name for name in ("ds", "date", *dated) if name in frame.columns), None)
        date = frame.columns[0] if date is None else date
        times, _ = read_times(column_of(frame, date, "holidays"), self.date_order, True)
        if times.are_numbers:
            raise Error(f"holidays: column {date!r} holds no dates; name the one that does 'ds'")
        labels = [name for name, dtype in frame.schema.items() if not dtype.is_numeric()]
        named = (name for name in ("name", "holiday", "event", *labels) if name in frame.columns)
        label = next((name for name in named if name not in (date, *dated)), None)
        if label is None:
            self._add_events(times.local, [""] * len(frame))
            return
        names = frame.get_column(label)
        cells = zip(names.to_list(), names.is_null().to_list(), strict=True)
        self._add_events(times.local, ["" if is_null else name for name, is_null in cells])

    def _add_events(self, stamps: Stamps, names: Iterable[Any]) -> None:
        days = stamps.view("datetime64[us]").astype("datetime64[D]").view(np.int64)
        self.events += zip(days.tolist(), map(str, names), strict=True)
