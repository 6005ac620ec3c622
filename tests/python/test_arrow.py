"""Columns come through Arrow's C stream in any layout, and pyarrow is never needed for that."""

import datetime
import decimal
import gc
import subprocess
import sys

import emmsp
import narwhals.stable.v2 as nw
import numpy as np
import pytest
from emmsp._arrays import codes_of, numbers_of, stamps_of

pa = pytest.importorskip("pyarrow", "16")

WORDS = ["a text too long for its view", "", None, "é", "", "a text too long for its view"]
NUMBERS = [7, 0, None, 1, 0, 7]
INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]


def in_chunks(cells, kind):
    """Two chunks that start within their buffers, and an empty one between them."""
    parts = [pa.array(cells[:3] * 3 + part, kind)[9:] for part in (cells[:4], [], cells[4:])]
    return nw.from_native(pa.chunked_array(parts), series_only=True)


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        *((WORDS, kind) for kind in ("string", "large_string", "string_view", "binary")),
        (WORDS, pa.dictionary(pa.int8(), pa.string())),
        *((NUMBERS, kind) for kind in (*INTEGERS, "float", "double", "date32", "time32[s]")),
        *((NUMBERS, kind) for kind in ("timestamp[ms]", "duration[s]")),
        (NUMBERS, pa.decimal128(9, 2)),
        (NUMBERS, pa.decimal256(50, 2)),
        ([b"\xff\x00", b"ab", None, b"\xff\x01", b"ab", b"\xff\x00"], pa.binary(2)),
    ],
)
def test_codes(cells, kind):
    codes, first_rows = codes_of(in_chunks(cells, kind))
    assert codes.tolist() == [0, 1, -1, 2, 1, 0]
    assert first_rows.tolist() == [0, 1, 3]


def test_codes_of_truths_and_of_nothing():
    assert codes_of(in_chunks([True, None, False] * 2, "bool"))[0].tolist() == [0, -1, 1] * 2
    assert codes_of(in_chunks([None] * 6, "null"))[0].tolist() == [-1] * 6


@pytest.mark.parametrize("kind", [*INTEGERS, "float", "double", pa.decimal128(9, 2)])
def test_numbers(kind):
    np.testing.assert_array_equal(numbers_of(in_chunks(NUMBERS, kind)), [7, 0, np.nan, 1, 0, 7])


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_stamps(unit):
    times = np.array([-86_400, -1, 0, 1, 10**9, 5], "datetime64[s]").astype(f"datetime64[{unit}]")
    column = in_chunks(times.view(np.int64).tolist(), pa.timestamp(unit, "Asia/Kolkata"))
    assert stamps_of(column).tolist() == times.astype("datetime64[us]").view(np.int64).tolist()


def test_an_array_outlives_its_column():
    before = pa.total_allocated_bytes()
    numbers = numbers_of(nw.from_native(pa.chunked_array([[0.5] * 9999]), series_only=True))
    gc.collect()
    assert pa.total_allocated_bytes() > before + 9999 and numbers.sum() == 4999.5
    del numbers
    assert pa.total_allocated_bytes() <= before


def test_any_stream_is_a_frame():
    days = [datetime.date(2024, 1, day) for day in range(1, 10)]
    table = pa.table({"ds": days, "y": [decimal.Decimal("1.5")] * 9})
    result = emmsp.forecast(table.to_reader(max_chunksize=4), h=1, model="naive", quiet=True)
    assert result.to_pylist() == [
        {"unique_id": "y", "ds": datetime.date(2024, 1, 10), "emmsp": 1.5}
    ]


def test_a_time_beyond_the_calendar():
    table = pa.table({"ds": pa.array([1, 2**62], pa.timestamp("s")), "y": [1, 2]})
    with pytest.raises(emmsp.Error, match="row 2: .*outside the years"):
        emmsp.forecast(table)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_without_pyarrow(library):
    pytest.importorskip(library)
    code = f"""
import sys
sys.modules["pyarrow"] = None
import datetime, emmsp, {library}
days = [datetime.datetime(2024, 1, day) for day in range(1, 10)]
frame = {library}.DataFrame(dict(unique_id=["a"] * 9, ds=days, y=range(9)))
assert list(emmsp.forecast(frame, h=1, model="naive", quiet=True)["emmsp"]) == [8]
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_objects_in_a_polars_frame_are_refused():
    polars = pytest.importorskip("polars")
    ids = polars.Series(["a", "a"], dtype=polars.Object)
    with pytest.raises(emmsp.Error, match="column 'unique_id' holds Python objects"):
        emmsp.forecast(polars.DataFrame({"unique_id": ids, "ds": [1, 2], "y": [1, 2]}))
