"""The package gives what the command does for the same rows, to the last bit."""

import datetime
import inspect
import re
from pathlib import Path

import emmsp
import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
import pytest
from helpers import as_pandas, assert_same, read_output, wave

BIKES = Path(__file__).parents[2] / "data" / "bike_sharing.csv"
pytestmark = pytest.mark.filterwarnings("ignore::emmsp.Note")


def test_each_kind_of_frame(command, convert, sales):
    frame = convert(sales)
    ours = emmsp.forecast(frame, h=9, level=[80, 95], quantiles=[0.07, 0.5])
    assert type(ours) is type(frame)
    assert_same(ours, command("forecast", sales, "-H", 9, "--quantiles", "7,50"))


def test_more_series_than_one_slice_holds(command):
    months = pd.date_range("2024-01-01", periods=6, freq="MS")
    y = np.random.default_rng(6).integers(1, 99, 17_000 * 6)
    rows = pd.DataFrame(
        {"unique_id": np.arange(17_000).repeat(6), "ds": np.tile(months, 17_000), "y": y}
    )
    ours = emmsp.forecast(rows, h=2, level=80, model="naive")
    assert_same(ours, command("forecast", rows, "-H", 2, "--level", 80, "--model", "naive"))


def test_a_parquet_file(command, sales, tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    sales.to_parquet(tmp_path / "sales.parquet", row_group_size=50)
    ours = emmsp.forecast(parquet.read_table(tmp_path / "sales.parquet"), level=[80, 95])
    assert_same(ours, command("forecast", sales))


def test_rows_in_any_order_with_gaps(command, convert, sales):
    rows = sales.drop(index=[20, 21, 200]).sample(frac=1, random_state=3)
    rows.loc[[40, 41], "y"] = np.nan
    assert_same(emmsp.forecast(convert(rows), level=[80, 95]), command("forecast", rows))


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"h": "2w"}, "-H 2w"),
        ({"h": datetime.timedelta(days=3)}, "-H 3d"),
        ({"horizon": np.int64(4), "period": 7}, "-H 4 --period 7"),
        ({"season_length": "none"}, "--period none"),
        ({"season_length": (7, 14)}, "--period 7,14"),
        ({"model": "classic", "window": 10, "step": 1}, "--model classic --window 10 --step 1"),
        ({"model": "analog", "neighbors": 5}, "--model analog --neighbors 5"),
        ({"model": "structural", "point": "mean"}, "--model structural --point mean"),
        ({"model": "seasonal-naive", "point": "median"}, "--model seasonal-naive --point median"),
        ({"model": "naive"}, "--model naive"),
        ({"floor": 45.5, "ceiling": 55}, "--floor 45.5 --ceiling 55"),
        ({"h": 14, "summarize": "sum:1w"}, "-H 14 --summarize sum:1w"),
        ({"outliers": "keep", "calendar": "none"}, "--outliers keep --calendar none"),
        ({"cutoff": "2024-05"}, "--cutoff 2024-05"),
        ({"cutoff": pd.Timestamp("2024-06-02")}, "--cutoff 2024-06-02"),
        ({"freq": "W", "agg": "max"}, "--freq W --agg max"),
        ({"floor": -np.inf, "ceiling": np.inf}, "--floor none"),
        ({"na": 999}, "--na 999"),
    ],
)
def test_options(command, sales, options, flags):
    sales.loc[145, "y"] = 999
    ours = emmsp.forecast(sales, level=[80, 95], **options)
    assert_same(ours, command("forecast", sales, *flags.split()))


def test_every_flag_is_an_option(command):
    # A call's result stands in for these, and a caller's own code for a config file.
    needless = {"help", "format", "output", "report", "predictions", "config", "kokkos"}
    for verb in ("forecast", "backtest", "matches", "explain", "tune", "inspect"):
        flags = set(re.findall(r"^ +(?:-\w,)? ?--([a-z-]+\w)", command(verb, None, "--help"), re.M))
        assert "freq" in flags
        for flag in flags - needless:
            call = emmsp.report if flag in ("title", "unit") else getattr(emmsp, verb)
            name = flag.replace("-", "_")
            if name not in inspect.signature(call).parameters:
                # An option that the call knows gets it as far as the lack of rows.
                with pytest.raises(emmsp.Error, match="no rows"):
                    call(pd.DataFrame({"unique_id": [], "ds": [], "y": []}), **{name: None})


def test_cross_validation(command, convert, sales, tmp_path):
    past = tmp_path / "past.csv"
    command(
        "backtest", sales, *["-H", "5", "--origins", "3", "--stride", "2", "--predictions"], past
    )
    ours = emmsp.cross_validation(convert(sales), h=5, n_windows=3, step_size=2, level=[80, 95])
    assert_same(ours, read_output(past))


def test_backtest(command, convert, sales):
    theirs = command("backtest", sales, "--origins", 4, "--scores", "crps,bias")
    ours = emmsp.backtest(convert(sales), origins=4, scores=["crps", "bias"])
    assert theirs["unique_id"].isna().sum() == 4  # The means of the four models.
    assert_same(as_pandas(ours).fillna({"unique_id": ""}), theirs.fillna({"unique_id": ""}))


@pytest.mark.parametrize("kind", [int, "category"])
def test_the_means_leave_the_other_ids_as_they_are(convert, sales, kind):
    ids = [2**60 + 1, 7, 5]
    numbers = sales["unique_id"].map(dict(zip(["west", "east", "north"], ids, strict=True)))
    frame = convert(
        sales.assign(unique_id=numbers.astype(int if kind is int else str).astype(kind))
    )
    scores = emmsp.backtest(frame, model="naive", baselines="none", origins=2)
    column = nw.from_native(scores)["unique_id"]
    assert [int(id) for id in column[:3].to_list()] == ids
    assert column.is_null().to_list() == [False, False, False, True]


def test_matches_explain_and_tune(command, convert, sales):
    frame = convert(sales)
    assert_same(emmsp.matches(frame, top=3), command("matches", sales, "--top", 3))
    assert_same(emmsp.explain(frame), command("explain", sales))
    theirs = command("tune", sales, "--windows", "7:21:7", "--origins", 6)
    assert_same(emmsp.tune(frame, windows=range(7, 22, 7), n_windows=6), theirs)


def test_factors_and_their_future(command, convert, sales, tmp_path):
    random = np.random.default_rng(4)
    sales["price"] = random.uniform(1, 2, len(sales)).round(2)
    sales["offer"] = random.random(len(sales)) < 0.2
    sales["y"] += (8 * sales["offer"] - 5 * sales["price"]).round(2)
    is_past = sales["ds"] <= "2024-06-25"
    past, future = sales[is_past], sales[~is_past].drop(columns="y").iloc[::-1]
    future.to_csv(tmp_path / "future.csv", index=False)
    flags = ("-H", 5, "--exog", "price,offer", "--future", tmp_path / "future.csv")
    theirs = command("forecast", past, *flags)
    options = {"h": 5, "level": [80, 95]}
    assert_same(emmsp.forecast(convert(past), X_df=convert(future), **options), theirs)
    options["exog"] = ["price", "offer"]
    assert_same(emmsp.forecast(convert(past), X_df=tmp_path / "future.csv", **options), theirs)
    assert_same(emmsp.forecast(convert(sales), cutoff="2024-06-25", **options), theirs)


def test_holidays_in_every_form(command, convert, tmp_path):
    rows = wave(pd.date_range("2021-01-01", "2024-07-01"), 7)
    days = pd.to_datetime(["2021-03-09", "2022-05-04", "2023-02-15", "2023-10-10", "2024-07-03"])
    rows.loc[rows["ds"].isin(days), "y"] += 90
    rows.loc[rows["ds"].dt.strftime("%m%d") == "0704", "y"] -= 60
    events = pd.DataFrame({"holiday": "fair", "ds": days})
    path = tmp_path / "events.csv"
    events.to_csv(path, index=False)
    theirs = command("forecast", rows, "--level", "none", "--holidays", "US", "--holidays", path)
    assert theirs["emmsp"][1] > 130
    for own in (path, convert(events), dict.fromkeys(days, "fair"), days, list(days.astype(str))):
        assert_same(emmsp.forecast(convert(rows), holidays=["US", own]), theirs)


@pytest.mark.parametrize("agg", ["sum", "count"])
def test_records(command, convert, agg):
    random = np.random.default_rng(5)
    seconds = random.integers(0, 200 * 86400, 900)
    orders = pd.DataFrame(
        {
            "at": pd.Timestamp("2024-01-01") + pd.to_timedelta(seconds, "s"),
            "store": random.choice(["b", "a"], 900),
            "sku": random.choice([7, 3], 900),
            "units": random.integers(1, 9, 900),
        }
    )
    options = {"id_col": ["store", "sku"], "time_col": "at", "target_col": "units"}
    ours = as_pandas(emmsp.forecast(convert(orders), freq="D", agg=agg, **options))
    ours.insert(0, "unique_id", ours.pop("store") + "/" + ours.pop("sku").astype(str))
    flags = f"--id store,sku --value units --freq D --agg {agg} --level none"
    assert_same(ours.rename(columns={"at": "ds"}), command("forecast", orders, *flags.split()))


def test_a_wide_frame(command, convert, sales):
    wide = sales.pivot(index="ds", columns="unique_id", values="y").reset_index()
    ours = emmsp.forecast(convert(wide), target_col="all", level=[80, 95])
    assert_same(ours, command("forecast", wide, "--value", "all"))


@pytest.mark.parametrize("end", ["2024-03-30 20:00", "2024-04-01 12:00", "2024-10-28 12:00"])
def test_clock_changes(command, convert, end, tmp_path):
    rows = wave(pd.date_range(end=end, periods=24 * 30, freq="h", tz="Europe/Berlin"))
    zone = ("--tz", "Europe/Berlin")
    assert_same(emmsp.forecast(convert(rows), level=[80, 95]), command("forecast", rows, *zone))
    past = tmp_path / "past.csv"
    command("backtest", rows, "--origins", 3, "--level", "none", "--predictions", past, *zone)
    ours = emmsp.cross_validation(convert(rows), n_windows=3, step_size=24)
    assert_same(ours, read_output(past))


@pytest.mark.parametrize(
    "ds",
    [
        1900 + np.arange(99),
        5 + 2 * np.arange(99),
        1_700_000_000 + 3600 * np.arange(99),
        (1_700_000_000 + 86400 * np.arange(99)) * 10**9,
    ],
)
def test_times_that_are_whole_numbers(command, convert, ds):
    ours = as_pandas(emmsp.forecast(convert(wave(ds, 7)), h=2))
    assert ours["ds"].tolist() == [2 * ds[-1] - ds[-2], 3 * ds[-1] - 2 * ds[-2]]
    assert ours["emmsp"].tolist() == command("forecast", wave(ds, 7), "-H", 2)["emmsp"].tolist()


def test_a_file(command):
    theirs = command("forecast", BIKES, "--holidays", "US")
    assert_same(emmsp.forecast(BIKES, level=[80, 95], holidays="US"), theirs)
    assert_same(emmsp.inspect(BIKES), command("inspect", BIKES))
    assert_same(emmsp.forecast(emmsp.read(BIKES), level=[80, 95], holidays="US"), theirs)


@pytest.mark.parametrize("backend", ["pandas", "polars", "pyarrow"])
def test_reading_an_export(backend, tmp_path):
    pytest.importorskip(backend)
    path = tmp_path / "export.csv"
    text = "Zähler 7\nZeit;Last;Wärme\n31.01.2024 22:00;1,5;3\n31.01.2024 23:00;-99;4\n"
    path.write_text(text + "01.02.2024 00:00;1.002,5;5\n01.02.2024 01:00;;6\n", encoding="cp1252")
    frame = emmsp.read(path, value="Last", exog="Wärme", na=-99, backend=backend)
    assert type(frame).__module__.startswith(backend)
    expected = {
        "unique_id": "Last",
        "ds": pd.date_range("2024-01-31 22:00", periods=4, freq="h"),
        "y": [1.5, np.nan, 1002.5, np.nan],
        "Wärme": [3.0, 4, 5, 6],
    }
    pd.testing.assert_frame_equal(as_pandas(frame), pd.DataFrame(expected), check_dtype=False)


@pytest.mark.parametrize("kind", ["forecast", "backtest", "tune"])
def test_reports(command, sales, tmp_path, kind):
    command(kind, sales, "--report", tmp_path / "theirs.html", "--title", "A <b>", "--unit", "kg")
    page = emmsp.report(tmp_path / "input.csv", kind=kind, title="A <b>", unit="kg")
    page.save(tmp_path / "ours.html")
    assert (tmp_path / "ours.html").read_bytes() == (tmp_path / "theirs.html").read_bytes()
    charts = re.compile("<svg.*?</svg>", re.S)
    from_frame = emmsp.report(sales, kind=kind, title="A <b>", unit="kg")
    assert charts.findall(from_frame.html) == charts.findall(page.html) != []
    shown = page._repr_html_()
    assert shown.startswith("<iframe") and shown.count("<") == 2


def test_info(command):
    facts = command("info")
    assert {key: str(value) for key, value in emmsp.info().items()} == dict(facts.to_numpy())
