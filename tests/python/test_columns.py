"""No column or day that a call is given is lost on the way."""

import datetime
import decimal

import emmsp
import numpy as np
import pandas as pd
import pytest

KINDS = {
    "category": lambda column: column.astype("category"),
    "object": lambda column: column.astype(object),
    "decimal": lambda column: column.map(decimal.Decimal),
    "sparse": lambda column: column.astype(pd.SparseDtype(float, 0)),
    "text": lambda column: column.astype(str),
}


@pytest.fixture
def shop():
    random = np.random.default_rng(4)
    rows = pd.DataFrame({"ds": pd.date_range("2024-01-01", periods=107)})
    rows["heat"], rows["price"] = random.normal(size=107), random.choice([0, 1, 2], 107)
    return rows.assign(y=90 - 20 * rows["price"] + rows["heat"])


@pytest.mark.parametrize("kind", KINDS)
def test_numbers_of_any_type(shop, kind):
    def forecast(rows):
        return emmsp.forecast(rows[:100], h=7, X_df=rows[100:].drop(columns="y"))

    typed = shop.assign(price=KINDS[kind](shop["price"]))
    np.testing.assert_allclose(forecast(shop)["emmsp"], shop["y"][100:], rtol=0.05)
    pd.testing.assert_frame_equal(forecast(typed), forecast(shop))
    assert set(emmsp.read(typed, target_col="all")["unique_id"]) == {"heat", "price", "y"}


def test_a_column_of_x_df_that_cannot_be_a_factor(shop):
    past, future = shop[:100], shop[100:].drop(columns="y")
    with pytest.raises(emmsp.Error, match="column 'sent' holds Datetime.* in exog"):
        emmsp.forecast(past.assign(sent=past.ds), h=7, X_df=future.assign(sent=future.ds))
    with pytest.raises(emmsp.Error, match="df has no column 'temp'"):
        emmsp.forecast(past, h=7, X_df=future.rename(columns={"heat": "temp"}))


def test_an_id_named_variable(shop):
    rows = pd.concat([shop.assign(variable="north"), shop.assign(variable="south")])
    result = emmsp.forecast(rows, h=1, id_col="variable", target_col=["y", "heat"], quiet=True)
    assert result["variable"].tolist() == ["north", "north", "south", "south"]
    assert result["variable_"].tolist() == ["y", "heat", "y", "heat"]


def test_a_calendar_that_fills_itself_when_asked(tmp_path):
    holidays = pytest.importorskip("holidays")
    days = pd.date_range("2021-01-01", "2023-12-28")
    listed = dict(holidays.US(years=range(2021, 2025)))
    rows = pd.DataFrame({"ds": days, "y": [20 if day in listed else 100 for day in days.date]})
    rows.to_csv(tmp_path / "rows.csv", index=False)
    options = {"h": "3w", "calendar": "none", "quiet": True}
    expected = emmsp.forecast(rows, holidays=listed, **options)
    assert expected.set_index("ds")["emmsp"]["2024-01-15"] < 40
    calendar = holidays.US()
    for source, given in ((rows, calendar), (tmp_path / "rows.csv", [holidays.US(years=2022)])):
        result = emmsp.forecast(source, holidays=given, **options)
        np.testing.assert_array_equal(result["emmsp"], expected["emmsp"])
    assert len(calendar) == 0


@pytest.mark.parametrize("empty", [{}, [], pd.DataFrame({"ds": []})])
def test_holidays_without_dates(shop, empty):
    with pytest.warns(emmsp.Note, match="has no dates"):
        emmsp.forecast(shop, holidays=[datetime.date(2024, 2, 1), empty], model="structural")


@pytest.mark.parametrize(
    "freq", ["W-FRI", "W-SUN", "W-MON", "QS-FEB", "QE-JAN", "QE-DEC", "YS-APR", "YE-MAR"]
)
@pytest.mark.parametrize("agg", ["sum", "mean", None])
def test_anchors_are_pandas_own(freq, agg):
    days = pd.date_range("2011-05-11", "2023-08-16")
    values = np.random.default_rng(5).integers(1, 99, len(days)).astype(float)
    rows = pd.DataFrame({"ds": days, "y": values})
    expected = rows.set_index("ds")["y"].resample(freq).agg(agg or "mean")
    if agg == "sum":
        expected = expected[1:-1]  # The rows cover the first and the last step only in part.
    ours = emmsp.read(rows, freq=freq, agg=agg, quiet=True)
    assert ours["ds"].tolist() == expected.index.tolist()
    np.testing.assert_allclose(ours["y"], expected)
    coming = emmsp.forecast(rows, h=2, freq=freq, agg=agg, model="naive", quiet=True)
    assert (
        coming["ds"].tolist() == list(pd.date_range(expected.index[-1], periods=3, freq=freq))[1:]
    )


@pytest.mark.parametrize("freq", ["W-FRI", "QS-FEB"])
def test_records_and_factors_follow_the_anchor(freq):
    random = np.random.default_rng(6)
    days = pd.date_range("2010-01-01", "2023-12-31")
    step = pd.Series(0, days).groupby(pd.Grouper(freq=freq)).ngroup().to_numpy()
    price = random.integers(1, 9, step.max() + 1)[step]
    rows = pd.DataFrame({"ds": days, "price": price, "y": 100 - 10 * price})
    is_past = step < step.max() - 3
    records = rows[is_past].sample(frac=3, replace=True, random_state=1)
    options = {"freq": freq, "agg": "mean", "X_df": rows[~is_past].drop(columns="y")}
    ours = emmsp.forecast(records, h=3, quiet=True, **options)
    expected = rows[~is_past].set_index("ds")["y"].resample(freq).mean()[:3]
    assert ours["ds"].tolist() == expected.index.tolist()
    np.testing.assert_allclose(ours["emmsp"], expected, atol=4)
