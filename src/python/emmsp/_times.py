"""A frame's column of times as integers, and the results' times back in that column's type.

Only types and time zones are dealt with here. Steps and coming times are the extension's work.
"""

import datetime
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Series, Stamps, stamps_of
from ._columns import Column, cast_like, factorize, wrap
from ._messages import Error, as_errors

Offsets: TypeAlias = NDArray[np.int16]  # Minutes east of UTC.

_MINUTE = 60_000_000
_DAY = 1440 * _MINUTE
_YEAR_2260 = 105_920 * _DAY  # Nanoseconds end soon after.
# Dates written as whole numbers: NumPy's unit for each, by the range that the command accepts.
_COMPACT_DATES = {"Y": (1500, 2300), "M": (1500_01, 2300_12), "D": (1500_01_01, 2300_12_31)}


@dataclass(frozen=True)
class Times:
    local: Stamps
    offsets: Offsets | None = None
    are_numbers: bool = False


# Makes a column of a frame library from the times of a result.
Restore: TypeAlias = Callable[[Times, Any], Series]


def _naive(stamps: Stamps, backend: Any) -> Series:
    return nw.new_series("", stamps.view("datetime64[us]"), backend=backend)


def _instants(times: Times) -> Stamps:
    assert times.offsets is not None
    minutes = np.where(times.offsets == _core.NO_OFFSET, 0, times.offsets)
    return times.local - minutes.astype(np.int64) * _MINUTE


def _unit_and_zoning(series: Series) -> tuple[str | None, bool]:
    """pandas is asked itself, since narwhals takes datetimes in some of its zones for Unknown."""
    native = getattr(series.to_native(), "dtype", None)
    if getattr(native, "tz", None) is not None:
        return getattr(native, "unit", "ns"), True
    if isinstance(series.dtype, nw.Datetime):
        return series.dtype.time_unit, series.dtype.time_zone is not None
    return None, False


def _datetimes_like(stamps: Stamps, like: Series) -> Series:
    """`stamps` are instants if `like` has a time zone."""
    unit, is_zoned = _unit_and_zoning(like)
    if unit == "ns" and stamps.max(initial=0) > np.iinfo(np.int64).max // 1000:
        raise Error(
            f"the times would run past 2262, where the nanoseconds of column {like.name!r} end; "
            "convert it to microseconds, or shorten h"
        )
    series = _naive(stamps, like.implementation)
    return cast_like(series.dt.replace_time_zone("UTC") if is_zoned else series, like)


def _offsets_at(instants: Stamps, like: Series) -> Stamps:
    return stamps_of(_datetimes_like(instants, like).dt.replace_time_zone(None)) - instants


def _localize(local: Stamps, like: Series) -> Stamps:
    """A time that the clocks repeat is the first of the two, and one that they skip moves later."""
    before, after = _offsets_at(local - _DAY, like), _offsets_at(local + _DAY, like)
    is_after = (_offsets_at(local - before, like) != before) & (
        _offsets_at(local - after, like) == after
    )
    return local - np.where(is_after, after, before)


def _in_zone(series: Series, zone: str) -> Series:
    try:
        if series.implementation.is_pandas_like():
            return wrap(series.to_native().dt.tz_convert(zone))
        converted = series.dt.convert_time_zone(zone)
        converted[:1].dt.replace_time_zone(None)  # pyarrow looks a zone up only to use it.
    except Exception:  # Each library has errors of its own.
        raise Error(f"tz takes a zone such as Europe/Berlin, not {zone!r}") from None
    return converted


def _zoned(instants: Stamps, backend: Any, zone: str) -> Series:
    return _in_zone(_naive(instants, backend).dt.replace_time_zone("UTC"), zone)


def transitions(column: Column, rows: Times) -> list[tuple[int, int]]:
    """The instants from which the offsets of a column's own zone hold, and those in minutes.

    Its library is asked, since it may know other zones and rules than the system does. Empty unless
    the clocks change during the rows or in the decades after them.
    """
    if not _unit_and_zoning(column.series)[1]:
        return []
    like, week = column.series[:0], 7 * _DAY
    first, last = int(rows.local.min()) // _DAY * _DAY, int(rows.local.max())
    weeks = np.arange(first - week, max(min(last + 2600 * week, _YEAR_2260), last), week)
    offsets = _offsets_at(weeks, like)
    changes = np.flatnonzero(np.diff(offsets))
    if len(changes) == 0:
        return []
    before, after = weeks[changes] // _MINUTE, weeks[changes + 1] // _MINUTE
    while (after - before > 1).any():
        middle = (before + after) // 2
        is_before = _offsets_at(middle * _MINUTE, like) == offsets[changes]
        before, after = np.where(is_before, middle, before), np.where(is_before, after, middle)
    minutes = offsets[np.append(0, changes + 1)] // _MINUTE
    return list(zip([int(weeks[0]), *(after * _MINUTE).tolist()], minutes.tolist(), strict=True))


def _restore_zoned(
    like: Series, clock: Series, utc_hour: int | None, times: Times, _backend: Any
) -> Series:
    """`clock` has the zone that the local times are in."""
    if times.offsets is not None:
        return _datetimes_like(_instants(times), like)
    # Days and longer steps come without offsets.
    instants = _localize(times.local, clock)
    if utc_hour is not None:
        instants = (instants - utc_hour + _DAY // 2) // _DAY * _DAY + utc_hour
    return _datetimes_like(instants, like)


def restore_plainly(times: Times, backend: Any, zone: str | None = None) -> Series:
    """For times that were text. Without a `zone`, one offset of whole hours is it, or else UTC."""
    if times.offsets is None:
        return _naive(times.local, backend)
    hours, minutes = divmod(int(times.offsets[0]), 60)
    is_one = minutes == 0 and hours != 0 and -12 <= hours <= 14 and np.ptp(times.offsets) == 0
    own = f"Etc/GMT{-hours:+}" if is_one else "UTC"  # These names count westward.
    return _zoned(_instants(times), backend, zone or own)


def _restore_compact(like: Series, unit: str, times: Times, backend: Any) -> Series:
    dates = times.local.view("datetime64[us]").astype(f"datetime64[{unit}]").astype(str)
    numbers = np.array([int(date.replace("-", "")) for date in dates], dtype=np.int64)
    return cast_like(nw.new_series("", numbers, backend=backend), like)


def _restore_numbers(like: Series, times: Times, backend: Any) -> Series:
    series = nw.new_series("", times.local, backend=backend)
    # The coming points may outgrow a narrow type.
    fits = (times.local.astype(str(like.dtype).lower()) == times.local).all()
    return cast_like(series, like) if fits else series


def _restore_epoch(
    like: Series, per_second: int, zone: str | None, times: Times, backend: Any
) -> Series:
    stamps = times.local if times.offsets is None else _instants(times)
    if times.offsets is None and zone is not None:
        stamps = _localize(stamps, _zoned(stamps[:0], backend, zone))
    numbers = stamps * 1000 if per_second > 10**6 else stamps // (10**6 // per_second)
    return _restore_numbers(like, Times(numbers), backend)


def _restore_date_objects(times: Times, backend: Any) -> Series:
    return wrap(_naive(times.local, backend).to_native().dt.date)


def from_core(local: Stamps, offsets: Offsets, are_numbers: bool) -> Times:
    return Times(local, offsets if (offsets != _core.NO_OFFSET).any() else None, are_numbers)


def parse_cells(cells: list[Any], date_order: str, name: str) -> Times:
    """It stops before the first cell that is no time."""
    with as_errors():
        return from_core(*_core.parse_times([str(cell) for cell in cells], date_order, name))


def _read_zoned(series: Series, zone: str | None) -> tuple[Times, Restore]:
    like = series[:0]
    series = series if zone is None else _in_zone(series, zone)
    instants = stamps_of(series)
    minutes = (stamps_of(series.dt.replace_time_zone(None)) - instants) // _MINUTE
    local = instants + minutes * _MINUTE
    # Daily rows may keep their hour in UTC, and not on the local clock.
    keeps_utc_hour = np.ptp(instants % _DAY) == 0 and np.ptp(local % _DAY) != 0
    utc_hour = int(instants[0] % _DAY) if keeps_utc_hour else None
    restore = partial(_restore_zoned, like, series[:0], utc_hour)
    return Times(local, minutes.astype(np.int16)), restore


def _read_numbers(column: Column, may_be_dates: bool, zone: str | None) -> tuple[Times, Restore]:
    like, numbers = column.series[:0], column.series.to_numpy()
    if numbers.dtype.kind != "i":
        numbers = numbers.astype(np.float64)
        if not (is_whole := (numbers == np.floor(numbers)) & (np.abs(numbers) < 2**53)).all():
            row = int(is_whole.argmin())
            column.refuse(row, f"{numbers[row]} is neither a time nor a whole number; convert it")
    numbers = np.ascontiguousarray(numbers, dtype=np.int64)
    for unit, (least, most) in _COMPACT_DATES.items():
        if may_be_dates and least <= numbers.min() and numbers.max() <= most:
            distinct, codes = np.unique(numbers, return_inverse=True)
            dates = parse_cells(distinct.tolist(), "", column.label).local
            if len(dates) == len(distinct):
                return Times(dates[codes]), partial(_restore_compact, like, unit)
    if may_be_dates and (size := int(np.abs(numbers[len(numbers) // 2]))) >= 10**8:
        per_second = next(unit for unit in (1, 10**3, 10**6, 10**9) if size <= 10**10 * unit)
        stamps = numbers // 1000 if per_second > 10**6 else numbers * (10**6 // per_second)
        return Times(stamps, np.zeros(len(stamps), np.int16)), partial(
            _restore_epoch, like, per_second, zone
        )
    return Times(numbers, are_numbers=True), partial(_restore_numbers, like)


def _read_cells(column: Column, date_order: str, zone: str | None) -> tuple[Times, Restore]:
    codes, first_rows = factorize(column)
    cells = column.series[first_rows].to_list()
    times = parse_cells(cells, date_order, column.label)
    if (read := len(times.local)) < len(cells):
        column.refuse(
            int(first_rows[read]),
            f"{cells[read]!r} is not a time such as '2024-01-31 13:45'; correct or remove the row",
        )
    rows = Times(times.local[codes], None if times.offsets is None else times.offsets[codes])
    if type(cells[0]) is datetime.date:
        return rows, _restore_date_objects
    return rows, partial(restore_plainly, zone=zone)


def read_times(
    column: Column, date_order: str, may_be_dates: bool, zone: str | None = None
) -> tuple[Times, Restore]:
    """With `may_be_dates`, 2024, 20240131 and epoch seconds are times, as they are in a file.

    `zone` is that of the option `tz`.
    """
    series, dtype = column.series, column.series.dtype
    column.refuse_missing(series.is_null().to_numpy(), "time")
    like = series[:0]
    if _unit_and_zoning(series)[1]:
        return _read_zoned(series, zone)
    if dtype.is_integer() or dtype.is_float():
        return _read_numbers(column, may_be_dates, zone)
    if str(getattr(series.to_native(), "dtype", "")).startswith("period["):
        series = wrap(series.to_native().dt.start_time)
    # narwhals does not know Arrow's date64.
    elif dtype not in (nw.Date, nw.Datetime) and "date64" not in str(
        getattr(series.to_native(), "type", "")
    ):
        return _read_cells(column, date_order, zone)
    return Times(stamps_of(series)), lambda times, _: _datetimes_like(times.local, like)
