"""A column's cells as arrays.

They come through Arrow's C stream. pandas has one only with pyarrow, and by converting every cell,
so its own NumPy arrays are taken instead.
"""

from typing import Any, TypeAlias

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from . import _core
from ._messages import as_errors

Series: TypeAlias = "nw.Series[Any]"
Indices: TypeAlias = NDArray[np.integer[Any]]
Stamps: TypeAlias = NDArray[np.int64]  # Microseconds since 1970.


def _arrow(series: Series) -> _core.ArrowColumn:
    return _core.ArrowColumn(series.to_frame().to_native().__arrow_c_stream__(None))


@as_errors()
def numbers_of(series: Series) -> NDArray[np.float64]:
    """NaN where a number is missing."""
    if series.implementation.is_pandas_like():
        return np.ascontiguousarray(series.to_native().to_numpy(np.float64, na_value=np.nan))
    is_whole = series.dtype.is_integer() and series.dtype not in (nw.Int128, nw.UInt128)
    is_plain = is_whole or series.dtype in (nw.Boolean, nw.Float32, nw.Float64)
    return _arrow(series if is_plain else series.cast(nw.Float64)).numbers()


@as_errors()
def stamps_of(series: Series) -> Stamps:
    """Of dates or datetimes. Those in a time zone give their instants."""
    if not series.implementation.is_pandas_like():
        return _arrow(series).stamps().view(np.int64)
    native = series.to_native()
    if str(native.dtype).startswith("datetime64[ns"):
        nanoseconds: Stamps = native.to_numpy("datetime64[ns]").view(np.int64)
        return nanoseconds // 1000  # Several times quicker than a cast.
    return np.ascontiguousarray(native.to_numpy("datetime64[us]").view(np.int64))


@as_errors()
def codes_of(series: Series) -> tuple[Indices, Indices]:
    """Numbers the distinct cells in the order in which they first come, and a missing one -1.

    Returns each row's number, and each number's first row.
    """
    if not series.implementation.is_pandas_like():
        return _arrow(series).codes()
    keys = cells = series.to_native()
    if keys.dtype == "category":
        keys = keys.cat.codes.to_numpy()
    elif keys.dtype == object:
        # pandas' readers give equal strings one object, and its address is quick to compare.
        keys = np.frombuffer(np.ascontiguousarray(keys.to_numpy()), np.uintp)
    else:
        keys = keys.to_numpy() if isinstance(keys.dtype, np.dtype) else keys.factorize()[0]
    # Comparing neighbours is quicker than hashing, so only the first cell of each run is hashed.
    starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
    codes = cells.iloc[starts].factorize()[0].astype(np.int32)
    highest = np.maximum.accumulate(codes)
    first_runs = np.searchsorted(highest, np.arange(highest[-1] + 1, dtype=np.int32))
    return np.repeat(codes, np.diff(starts, append=len(series))), starts[first_runs]
