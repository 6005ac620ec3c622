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
    with pytest.raises(emmsp.Error, match="column 'sky', row 1: 'grey' is not a number.* in exog"):
        emmsp.forecast(past.assign(sky="grey"), h=7, X_df=future.assign(sky="grey"))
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
