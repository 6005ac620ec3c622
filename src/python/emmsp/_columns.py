"""A frame's columns of ids, numbers and words, as NumPy arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Indices, Series, codes_of, numbers_of
from ._messages import Error, as_errors


@dataclass(frozen=True)
class Column:
    series: Series
    frame_name: str  # The argument's, for messages.

    @property
    def label(self) -> str:
        return f"{self.frame_name}: column {self.series.name!r}"

    def refuse(self, index: int, problem: str) -> NoReturn:
        raise Error(f"{self.label}, row {index + 1}: {problem}")

    def refuse_missing(self, is_missing: NDArray[np.bool_], what: str) -> None:
        if is_missing.any():
            self.refuse(
                int(is_missing.argmax()), f"the {what} is missing; fill it in or remove the row"
            )


def as_text(cell: Any) -> str:
    """Text from a file of another encoding may hold lone surrogates, which UTF-8 cannot."""
    text = str(cell)
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def wrap(native: Any) -> Series:
    series: Series = nw.from_native(native, series_only=True)
    return series


def cast_like(series: Series, like: Series) -> Series:
    """By the library's own type, which says more than narwhals' does, such as a zone's class."""
    native, model = series.to_native(), like.to_native()
    if like.implementation.is_pandas_like():
        cast = native.astype(model.dtype)
    else:
        cast = native.cast(model.type if like.implementation.is_pyarrow() else model.dtype)
    return wrap(cast)


def ids_like(cells: Series, like: Series, missing: int) -> Series:
    """The cells in the type of `like`, followed by that many missing ones."""
    cells = nw.maybe_reset_index(cells)
    if missing == 0:
        return cast_like(cells, like)
    if cells.implementation.is_pandas_like():
        # NumPy's integers cannot be missing, and as floats long ids would lose digits.
        native = cells.to_native()
        nullable = native.convert_dtypes() if native.dtype.kind in "iub" else native
        return wrap(nullable.reindex(range(len(cells) + missing)))
    nulls = cells[np.zeros(missing, np.intp)].shift(missing)
    return cast_like(nw.concat([cells.to_frame(), nulls.to_frame()])[cells.name], like)


def _without_views(series: Series) -> Series:
    """pyarrow cannot pick cells from a string view, which is how polars writes text."""
    is_view = series.implementation.is_pyarrow() and str(series.to_native().type) == "string_view"
    return wrap(series.to_native().cast("large_string")).alias(series.name) if is_view else series


def column_of(frame: "nw.DataFrame[Any]", name: Any, frame_name: str) -> Column:
    return Column(_without_views(frame.get_column(name)), frame_name)


def holds_numbers(dtype: nw.dtypes.DType) -> bool:
    return dtype.is_numeric() or dtype == nw.Boolean


def factorize(column: Column) -> tuple[Indices, Indices]:
    """As `codes_of`, for a column that must have one value in each row."""
    if column.series.dtype.is_nested():
        raise Error(
            f"{column.label} holds {column.series.dtype}; it must have one value in each row"
        )
    if column.series.dtype == nw.Object and column.series.implementation.is_polars():
        # Its stream holds the objects' addresses, which differ for equal objects.
        raise Error(f"{column.label} holds Python objects; cast it to text or numbers")
    try:
        return codes_of(column.series)
    except TypeError as error:
        raise Error(f"{column.label} must have one value in each row: {error}") from None


def read_ids(columns: Sequence[Column]) -> tuple[NDArray[np.uint32], Indices]:
    """As `factorize`, for ids that may have several parts."""
    for position, column in enumerate(columns):
        part, part_rows = factorize(column)
        column.refuse_missing(part < 0, "id")
        if position == 0:
            codes, first_rows = part, part_rows
            continue
        pairs = codes.astype(np.int64) * len(part_rows) + part
        _, first_rows, codes = np.unique(pairs, return_index=True, return_inverse=True)
        order = np.argsort(first_rows)
        codes, first_rows = np.argsort(order)[codes], first_rows[order]
    return codes.astype(np.int32, copy=False).view(np.uint32), first_rows


def _as_number(cell: Any) -> float | None:
    try:
        return float(cell)
    except (TypeError, ValueError, OverflowError):
        return None


def numbers_in(words: Sequence[str]) -> NDArray[np.float64]:
    """NaN for a word that is no number."""
    return np.array([_as_number(word) for word in words], dtype=np.float64)


def _numbers_in_cells(column: Column, na: Sequence[Any]) -> NDArray[np.float64]:
    codes, first_rows = factorize(column)
    numbers = np.full(len(first_rows) + 1, np.nan)  # The last is for the code -1.
    for code, cell in enumerate(column.series[first_rows].to_list()):
        if isinstance(cell, str) and (cell.strip() in na or not cell.strip()):
            continue
        number = _as_number(cell)
        if number is None:
            advice = f", or if it means a missing value add na={cell!r}" * isinstance(cell, str)
            column.refuse(int(first_rows[code]), f"{cell!r} is not a number; correct it{advice}")
        numbers[code] = number
    return numbers[codes]


def without_na(numbers: NDArray[np.float64], na: Sequence[Any]) -> NDArray[np.float64]:
    marks = [mark for mark in map(_as_number, na) if mark is not None]
    return np.where(np.isin(numbers, marks), np.nan, numbers) if marks else numbers


def read_numbers(column: Column, na: Sequence[Any]) -> NDArray[np.float64]:
    """NaN where a value is missing, or is one of `na`."""
    series = column.series
    if series.dtype.is_temporal() or series.dtype.is_nested():
        raise Error(
            f"{column.label} holds {series.dtype}, not numbers; convert it, or name another"
        )
    is_typed = holds_numbers(series.dtype)
    return without_na(numbers_of(series) if is_typed else _numbers_in_cells(column, na), na)


@dataclass(frozen=True)
class Words:
    indices: NDArray[np.float64]  # Into the words, for each row. NaN where it has none.
    words: list[str]
    note: str


def read_words(column: Column, na: Sequence[Any], forces_words: bool) -> Words | None:
    """As a file's factor with the same cells is read. None if it holds numbers."""
    dtype = column.series.dtype
    if dtype.is_temporal() or dtype.is_nested() or (holds_numbers(dtype) and not forces_words):
        return None
    codes: Indices
    if holds_numbers(dtype):
        distinct, codes = np.unique(read_numbers(column, na), return_inverse=True)
        cells = distinct.tolist()
    else:
        codes, first_rows = factorize(column)
        cells = column.series[first_rows].to_list()
    counts = np.bincount(codes[codes >= 0], minlength=len(cells)).tolist()
    with as_errors():
        words, indices, note = _core.read_words(
            [as_text(cell) for cell in cells],
            counts,
            [str(one) for one in na],
            forces_words,
            repr(column.series.name),
        )
    return Words(np.append(indices, np.nan)[codes], words, note) if words else None


def may_be_numbers(column: Column, na: Sequence[Any]) -> bool:
    """Categories, objects, text and sparse columns may hold numbers too."""
    if holds_numbers(column.series.dtype):
        return True
    try:
        return not np.isnan(read_numbers(column, na)).all()
    except Error:
        return False


def read_presence(column: Column, na: Sequence[Any]) -> NDArray[np.float64]:
    """1 for each cell that a count takes in, and NaN for the others. Anything can be counted."""
    if holds_numbers(column.series.dtype):
        return np.where(np.isnan(read_numbers(column, na)), np.nan, 1.0)
    codes, first_rows = factorize(column)
    cells = column.series[first_rows].to_list()
    return np.array([np.nan if cell in ("", *na) else 1.0 for cell in cells] + [np.nan])[codes]
