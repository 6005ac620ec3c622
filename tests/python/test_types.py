"""Ids and times come back in their own types. pandas' ranges say which times come next."""

import datetime
import decimal

import emmsp
import numpy as np
import pandas as pd
import pytest
from helpers import as_pandas, wave


def type_of(frame, name):
    return frame.schema.field(name).type if hasattr(frame, "num_rows") else frame[name].dtype


def assert_continues(convert, times, h=5, **options):
    frame = convert(wave(times[:-h], 4))
    result = emmsp.forecast(frame, h=h, **options)
    assert type_of(result, "ds") == type_of(frame, "ds")
    assert as_pandas(result)["ds"].tolist() == as_pandas(convert(wave(times)))["ds"].tolist()[-h:]


@pytest.mark.parametrize(
    "freq", ["15min", "h", "D", "B", "W-SUN", "W-WED", "MS", "ME", "BME", "QS-FEB", "QE", "YS"]
)
def test_steps(convert, freq):
    times = pd.date_range("1990-01-01", periods=65, freq=freq)
    assert_continues(convert, times)
    assert_continues(convert, times, freq=freq)
    assert_continues(convert, times, freq=times.freq)


@pytest.mark.parametrize(("ours", "freq"), [("15m", "15min"), ("1mo", "MS"), ("1w", "W-MON")])
def test_steps_as_polars_spells_them(convert, ours, freq):
    assert_continues(convert, pd.date_range("2020-01-01", periods=65, freq=freq), freq=ours)


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
@pytest.mark.parametrize("zone", [None, "UTC", "Asia/Kolkata"])
def test_units_and_zones(convert, unit, zone):
    assert_continues(convert, pd.date_range("1969-12-30", periods=65, freq="h", tz=zone, unit=unit))


@pytest.mark.parametrize("freq", ["h", "D"])
@pytest.mark.parametrize("end", ["2024-03-10 05:00", "2024-03-12 09:00", "2024-11-03 04:00"])
def test_the_clocks_change_within_the_horizon(convert, freq, end):
    assert_continues(convert, pd.date_range(end=end, periods=99, freq=freq, tz="America/New_York"))


def test_days_that_keep_their_hour_in_utc(convert):
    times = pd.date_range("2024-02-01", periods=99, tz="UTC").tz_convert("Europe/Berlin")
    assert_continues(convert, times)


def test_a_midnight_that_the_clocks_skip(convert):
    days = pd.date_range(end="2018-11-06", periods=65)
    assert_continues(convert, days.tz_localize("America/Sao_Paulo", nonexistent="shift_forward"))


def test_dates_and_numbers(convert):
    days = pd.date_range("2024-01-01", periods=65)
    assert_continues(convert, days.date)
    assert_continues(convert, np.arange(65, dtype=np.int32), freq=1)
    assert_continues(convert, np.arange(-20, 305, 5))
    assert_continues(convert, np.arange(65.0))
    assert_continues(convert, np.arange(1960, 2025, dtype=np.uint16))
    assert_continues(convert, days.strftime("%Y%m%d").astype(int), h=8)
    assert_continues(
        convert, pd.period_range("2019-01", "2024-02", freq="M").strftime("%Y%m").astype(int)
    )


def test_types_that_only_pyarrow_has():
    arrow = pytest.importorskip("pyarrow", "16")
    days = arrow.array(pd.date_range("2024-01-01", periods=30).date, arrow.date64())
    table = arrow.table(
        {"unique_id": arrow.array(["a"] * 30, arrow.string_view()), "ds": days, "y": [1.0] * 30}
    )
    for given in (table, table.to_batches()[0]):
        result = emmsp.forecast(given, h=1)
        assert result.schema.types == table.schema.types
        assert result.to_pylist() == [
            {"unique_id": "a", "ds": datetime.date(2024, 1, 31), "emmsp": 1}
        ]


def test_numbers_that_outgrow_their_type(convert):
    result = emmsp.forecast(convert(wave(np.arange(128).astype(np.int8), 4)), h=2, freq=1, period=4)
    assert as_pandas(result)["ds"].tolist() == [128, 129]


def test_types_that_only_pandas_has():
    same = lambda frame: frame  # noqa: E731
    assert_continues(same, pd.period_range("2010-01", periods=65, freq="M"))
    assert_continues(same, pd.period_range("2010-01", periods=65, freq="Q"))
    fixed = datetime.timezone(datetime.timedelta(hours=-3, minutes=-30))
    assert_continues(same, pd.date_range("2024-01-01", periods=65, freq="h", tz=fixed))
    pytest.importorskip("pyarrow")
    hours = pd.date_range("2024-03-29", periods=65, freq="h", tz="Europe/Berlin")
    assert_continues(lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"), hours)


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y"])
def test_text_becomes_times(convert, form):
    days = pd.date_range("2024-01-01", periods=62)
    result = emmsp.forecast(convert(wave(days[:-2].strftime(form), 7)), h=2)
    assert as_pandas(result)["ds"].tolist() == days[-2:].tolist()


@pytest.mark.parametrize(
    "ids", [["b", "a"], [9, 3], np.array([9, 3], np.uint8), pd.Categorical(["é", "a"]), [2.5, 1.0]]
)
def test_ids_and_names(convert, ids):
    rows = wave(np.tile(pd.date_range("2024-01-01", periods=30), 2), 7)
    rows["unique_id"] = ids.repeat(30) if hasattr(ids, "repeat") else np.repeat(ids, 30)
    frame = convert(rows.set_axis(["item", "day", "sold"], axis=1).set_index(np.arange(60) * 2))
    names = {"id_col": "item", "time_col": "day", "target_col": "sold"}
    result = emmsp.cross_validation(frame, h=2, **names)
    assert type_of(result, "item") == type_of(frame, "item")
    result = as_pandas(result)
    assert list(result) == ["item", "day", "cutoff", "sold", "emmsp"]
    assert result["item"].tolist() == [ids[0], ids[0], ids[1], ids[1]]
    assert result["sold"].tolist() == rows["y"][[28, 29, 58, 59]].tolist()
    assert result.index.tolist() == [0, 1, 2, 3]


def test_values_of_any_type(convert, sales):
    sales["y"] = sales["y"].round()
    expected = emmsp.forecast(sales)["emmsp"].tolist()
    whole = sales["y"].astype(int)
    for y in (
        whole.astype("Int16"),
        whole.astype("f4"),
        whole.astype(str),
        whole.map(decimal.Decimal),
    ):
        assert as_pandas(emmsp.forecast(convert(sales.assign(y=y))))["emmsp"].tolist() == expected


def test_several_targets_for_each_id(convert, sales):
    result = emmsp.forecast(convert(sales.assign(twice=2 * sales["y"])), h=1, value=["y", "twice"])
    result = as_pandas(result)
    assert result["unique_id"].tolist() == ["west", "west", "east", "east", "north", "north"]
    assert result["variable"].tolist() == ["y", "twice"] * 3
    np.testing.assert_allclose(result["emmsp"][1::2], 2 * result["emmsp"][::2], rtol=1e-3)


def test_series_indexes_and_arrays(sales):
    expected = emmsp.forecast(sales, h=3)
    pd.testing.assert_frame_equal(emmsp.forecast(sales.set_index("unique_id"), h=3), expected)
    both = sales.set_index(["unique_id", "ds"])
    pd.testing.assert_frame_equal(emmsp.forecast(both, h=3), expected)
    pd.testing.assert_frame_equal(emmsp.forecast(both["y"], h=3), expected)
    west = both.loc["west", "y"].rename("west").rename_axis(None)
    pd.testing.assert_frame_equal(emmsp.forecast(west, h=3), expected[:3])
    pd.testing.assert_frame_equal(emmsp.forecast(west.to_frame(), 3, value="west"), expected[:3])

    bare = emmsp.forecast(np.repeat(west.to_numpy(), 2)[::2], h=3, season_length=7)
    assert bare["ds"].tolist() == [151, 152, 153]
    in_order = emmsp.forecast(west, h=3, freq="none", period=7)
    assert bare["emmsp"].tolist() == in_order["emmsp"].tolist()


def test_a_lazy_frame_and_a_polars_series(sales):
    polars = pytest.importorskip("polars")
    frame = polars.from_pandas(sales[:150])
    expected = emmsp.forecast(frame)
    assert emmsp.forecast(frame.lazy()).equals(expected)
    numbered = emmsp.forecast(frame.drop("unique_id"), time_col=None, period=7)
    assert emmsp.forecast(frame["y"], period=7).equals(numbered)


def test_the_smallest_quantiles(sales):
    assert list(emmsp.forecast(sales, quantiles=[0.005, 0.005]))[3:] == ["emmsp-q-0.5"]


def test_the_input_is_left_alone(sales):
    rows = sales.sample(frac=1, random_state=1)
    before = rows.copy()
    emmsp.forecast(rows, na=rows["y"].iloc[0], quiet=True)
    pd.testing.assert_frame_equal(rows, before)
