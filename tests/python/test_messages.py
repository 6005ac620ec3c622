"""Errors name the column and the row, each kind of note comes once, and neither names a flag."""

import pickle
import re
import zipfile

import emmsp
import numpy as np
import pandas as pd
import pytest
from helpers import as_pandas, wave


def refusal(call, *arguments, **options):
    with pytest.raises(emmsp.Error) as raised:
        call(*arguments, **options)
    assert not re.search(r"(^| )--[a-z]", str(raised.value))
    return str(raised.value)


def with_cell(frame, column, row, cell):
    frame = frame.astype({column: str}) if isinstance(cell, str) else frame.copy()
    frame.loc[row - 1, column] = cell
    return frame


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda df: df.drop(columns="y"), ["no column 'y'", "'unique_id', 'ds'", "target_col"]),
        (lambda df: df.drop(columns="ds"), ["no column 'ds'", "time_col=None"]),
        (lambda df: df[:0], ["no rows"]),
        (lambda df: df.drop(columns="unique_id"), ["column 'ds', row 151", "row 31", "id_col"]),
        (lambda df: with_cell(df, "y", 12, "oops"), ["column 'y', row 12", "'oops'", "na='oops'"]),
        (lambda df: with_cell(df, "ds", 7, "soon"), ["column 'ds', row 7", "'soon'"]),
        (lambda df: with_cell(df, "ds", 8, pd.NaT), ["column 'ds', row 8", "missing"]),
        (lambda df: with_cell(df, "unique_id", 9, None), ["column 'unique_id', row 9", "missing"]),
        (lambda df: df.assign(ds=df.index / 2), ["column 'ds', row 2", "0.5"]),
        (lambda df: df.assign(y=df["ds"]), ["column 'y'", "not numbers"]),
        (lambda df: df.assign(unique_id=[[1]] * len(df)), ["column 'unique_id'", "one value"]),
        (lambda df: df.assign(y=np.nan), ["3 of 3 series failed", "every value is missing"]),
    ],
)
def test_bad_frames(convert, sales, spoil, words):
    message = refusal(emmsp.forecast, convert(spoil(sales)))
    assert [word for word in words if word not in message] == []


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"h": 0}, "h takes a whole number"),
        ({"h": 3, "horizon": 3}, "h and horizon are the same option"),
        ({"h": "1h"}, "give a longer h,"),
        ({"levl": [80]}, "did you mean level?"),
        ({"level": [0.8]}, "level takes percentages"),
        ({"quantiles": [10, 50]}, "quantiles takes fractions"),
        ({"model": "arima"}, "model takes one of auto, classic"),
        ({"window": [3, 4]}, "window takes one value"),
        ({"freq": "fortnightly"}, "freq takes a step"),
        ({"holidays": "UK"}, "GB"),
        ({"holidays": 5}, "holidays takes"),
        ({"on_error": "skip"}, "on_error takes"),
        ({"id_col": "shop"}, "no column 'shop'"),
        ({"exog": "y"}, "column 'y' is named twice"),
        ({"layout": "rows"}, "layout is for files"),
        ({"X_df": pd.DataFrame({"ds": [1], "rain": [2]})}, "none of the columns of X_df"),
    ],
)
def test_bad_options(sales, options, words):
    assert words in refusal(emmsp.forecast, sales, **options)


@pytest.mark.parametrize("given", [[], [[1, 2], [3, 4]], ["a", "b"], {"y": [1]}, None])
def test_bad_arrays(given):
    assert re.search("no rows|one dimension|array of numbers", refusal(emmsp.forecast, given))


def test_times_that_would_outrun_their_type():
    rows = wave(pd.date_range(end="2260-01-01", periods=30, freq="YS", unit="ns"))
    assert "2262" in refusal(emmsp.forecast, rows, h=5)


def test_a_future_that_falls_short(sales):
    rows = sales[:150].assign(price=np.arange(150.0) % 4)
    future = pd.DataFrame({"ds": pd.to_datetime(["2024-07-01", "2024-07-01"]), "price": [1, 2]})
    message = refusal(emmsp.forecast, rows, h=2, X_df=future[:1])
    assert message.startswith("X_df: 'price' has no value for 2024-07-02; add the rows, shorten h")
    dear = future.assign(ds=pd.date_range("2024-07-01", periods=2), price=["1", "dear"])
    message = refusal(emmsp.forecast, rows, h=2, X_df=dear)
    assert message.startswith("X_df: column 'price', row 2: 'dear' is not a number")
    assert "row 2: the time is that of row 1" in refusal(emmsp.forecast, rows, h=1, X_df=future)


def test_the_readers_advice_names_arguments(tmp_path):
    path = tmp_path / "--id.csv"
    path.write_text("ds,a,b\n2024-01-01,1,2\n2024-01-02,2,3\n2024-01-03,7,3\n")
    message = refusal(emmsp.read, path)
    assert message.startswith(str(path)) and 'target_col="all"' in message
    path.write_text("ds,y\n01/02/2024,1\n01/03/2024,2\n")
    assert 'add date_order="dmy" or date_order="mdy"' in refusal(emmsp.read, path)
    path.write_text("y\n1\n2\n3\nsee --id x\n5\n6\n")
    with pytest.raises(emmsp.Error, match="'see --id x'"):
        emmsp.read(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.csv", "1")
    assert "read it into a frame" in refusal(emmsp.read, path)
    assert refusal(emmsp.forecast, [1, 2], freq="D").endswith("or use period instead")
    assert "absent.csv" in refusal(emmsp.read, tmp_path / "absent.csv")


def test_users_text_is_never_reworded(tmp_path):
    path = tmp_path / "X_df: a --sep b.csv"
    path.write_text("y\n1\n2\n3\nit's --id x line 7\n5\n6\n")
    with pytest.raises(emmsp.Error) as raised:
        emmsp.read(path)
    assert str(raised.value).startswith(f"{path}: line 5: 'it's --id x line 7' ")


def test_inspect_advises_with_arguments(sales):
    facts = emmsp.inspect(sales[:150].drop([20, 21]).assign(y=-999), quiet=True)
    assert any("add na=-999" in value for value in facts["value"])


def test_a_note_for_each_kind(sales):
    sales.loc[[10, 170, 171, 300], "y"] = np.nan
    sales.loc[140, "y"] = 5000
    with pytest.warns(emmsp.Note) as notes:
        emmsp.forecast(sales)
    gaps, outlier = (str(note.message) for note in notes)
    assert "3 series ('west', 'east', 'north')" in gaps and "missing point" in gaps
    assert "'west'" in outlier and 'outliers="keep"' in outlier
    assert {note.filename for note in notes} == {__file__}
    with pytest.warns(emmsp.Note) as notes:
        emmsp.forecast(sales, verbose=True)
    assert len(notes) == 4
    assert len(emmsp.forecast(sales, quiet=True)) == 21  # Any note would be an error here.


def test_a_series_that_fails(convert, sales):
    sales.loc[sales["unique_id"] == "east", "y"] = np.nan
    with pytest.warns(emmsp.Note, match="(?s)1 of 3 series failed.*'east'"):
        result = emmsp.forecast(convert(sales), h=1, quiet=True)
    assert as_pandas(result)["unique_id"].tolist() == ["west", "north"]
    assert "'east'" in refusal(emmsp.forecast, convert(sales), on_error="raise")


def test_errors_cross_between_processes():
    assert pickle.loads(pickle.dumps(emmsp.Error("why"))).args == ("why",)
