"""Factors of words, scenarios, totals and budgets as frames give what the same files give."""

import emmsp
import numpy as np
import pandas as pd
import polars as pl
import pytest

COLUMNS = {"id_col": ["shop", "item"], "quiet": True}


@pytest.fixture(name="sales")
def sales_with_coming_rows():
    noise = np.random.default_rng(1)
    keys = [[1, 2], ["tea", "rum"], pd.date_range("2023-01-01", periods=100)]
    rows = pd.MultiIndex.from_product(keys, names=["shop", "item", "ds"]).to_frame(index=False)
    rows["price"] = noise.integers(2, 5, len(rows))
    rows["sky"] = noise.choice(["sun", "rain", "fog"], len(rows))
    rows["y"] = 90.0 - 10 * rows.price + 20 * (rows.sky == "sun") + noise.integers(0, 5, len(rows))
    return rows.assign(y=rows.y.where(rows.ds < "2023-04-01"))


def numbers(frame):
    return frame.select_dtypes("float").to_numpy()


@pytest.mark.parametrize("kind", ["text", "category", "polars"])
def test_words_and_codes_are_read_as_in_a_file(sales, kind, tmp_path):
    sales.to_csv(tmp_path / "in.csv", index=False)
    options = {"exog": ["price", "sky"], "categorical": "price", "parts": True, **COLUMNS}
    expected = emmsp.forecast(tmp_path / "in.csv", 5, target_col="y", **options)
    frame = sales.astype({"sky": "category"}) if kind == "category" else sales
    convert = pl.from_pandas if kind == "polars" else pd.DataFrame
    past, coming = frame[frame.y.notna()], frame[frame.y.isna()].drop(columns="y")
    for result in (
        emmsp.forecast(convert(frame), 5, **options),
        emmsp.forecast(convert(past), 5, X_df=convert(coming), **options),
    ):
        as_pandas = result.to_pandas() if kind == "polars" else result
        np.testing.assert_array_equal(numbers(as_pandas), numbers(expected))


def test_a_scenario_may_be_a_frame(sales):
    coming = sales[sales.y.isna()]
    halved = coming[["shop", "item", "ds"]].assign(price=coming.price / 2)
    scenarios = {"text": "price*0.5", "frame": halved, "both": [halved, "price*2"]}
    result = emmsp.forecast(sales, 5, exog="price", scenarios=scenarios, **COLUMNS)
    points = {name: rows.emmsp.tolist() for name, rows in result.groupby("scenario")}
    assert points["text"] == points["frame"] != points["base"] == points["both"]
    assert result.shop.dtype == sales.shop.dtype


def test_totals_have_stars_and_a_budget_may_be_a_frame(sales):
    options = {"totals": True, "summarize": "sum:month", "level": [80], **COLUMNS}
    plain = emmsp.forecast(sales, **options).set_index(["shop", "item"])
    assert plain.emmsp["*", "*"] == pytest.approx(plain.emmsp["1", "*"] + plain.emmsp["2", "*"])
    assert set(plain.ds) == {pd.Timestamp("2023-04-01")}
    budget = pd.DataFrame({"shop": [1], "budget": [plain["emmsp-hi-80"]["1", "*"]]})
    chances = emmsp.forecast(sales, above=budget, **options).set_index(["shop", "item"])
    assert chances["p-above"]["1", "*"] == pytest.approx(0.1)
    scores = emmsp.backtest(sales, 7, n_windows=2, gap=1, baselines="none", totals=True, **COLUMNS)
    assert len(scores) == 10
    assert scores.shop.isna().tolist() == [False] * 9 + [True]
    with pytest.raises(emmsp.Error, match="totals has no meaning for explain"):
        emmsp.explain(sales, totals=True, **COLUMNS)
