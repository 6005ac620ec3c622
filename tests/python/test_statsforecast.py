"""emmsp among Nixtla's libraries."""

import emmsp
import numpy as np
import pandas as pd
import pytest
from helpers import as_pandas

statsforecast = pytest.importorskip("statsforecast")
models = pytest.importorskip("statsforecast.models")
COLUMNS = ["", "-lo-95", "-lo-80", "-hi-80", "-hi-95"]


@pytest.fixture
def numbered(sales):
    """statsforecast gives a model no times, so emmsp.forecast must have none to agree with it."""
    return sales.assign(ds=sales["ds"].dt.day_of_year)


def driver(*others, n_jobs=1, **options):
    models = [emmsp.EMMSP(season_length=7, **options), *others]
    return statsforecast.StatsForecast(models=models, freq=1, n_jobs=n_jobs)


def assert_same_rows(theirs, ours, keys=("unique_id", "ds")):
    both = theirs.merge(ours, on=list(keys), validate="1:1")
    assert len(both) == len(theirs) == len(ours)
    for column in COLUMNS:
        np.testing.assert_array_equal(both["EMMSP" + column], both["emmsp" + column])


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_forecast_and_predict(numbered, n_jobs):
    if n_jobs > 1 and emmsp.info()["backend"] in ("CUDA", "HIP"):
        pytest.skip("a forked process cannot use its parent's GPU")
    ours = emmsp.forecast(numbered, h=9, level=[80, 95], period=7)
    theirs = driver(n_jobs=n_jobs).forecast(df=numbered, h=9, level=[95, 80])
    assert list(theirs)[2:] == ["EMMSP" + column for column in COLUMNS]
    assert_same_rows(theirs, ours)
    assert_same_rows(driver(n_jobs=n_jobs).fit(numbered).predict(h=9, level=[80, 95]), ours)


@pytest.mark.parametrize("refit", [True, False])
def test_cross_validation(numbered, refit):
    options = {"h": 5, "n_windows": 3, "level": [80, 95]}
    theirs = driver().cross_validation(df=numbered, refit=refit, **options)
    ours = emmsp.cross_validation(numbered, period=7, **options)
    assert_same_rows(theirs, ours, ("unique_id", "ds", "cutoff", "y"))


def test_factors(numbered):
    numbered["price"] = np.random.default_rng(1).uniform(1, 2, len(numbered))
    numbered["y"] -= 9 * numbered["price"]
    is_past = numbered["ds"] <= 177
    options = {"h": 5, "level": [80, 95], "X_df": numbered[~is_past].drop(columns="y")}
    # statsforecast hands over one series at a time, so there they have no pool.
    ours = emmsp.forecast(numbered[is_past], period=7, pool="none", **options)
    assert_same_rows(driver().forecast(df=numbered[is_past], **options), ours)


def test_fitted_values_are_forecasts_one_step_ahead(numbered):
    model = driver(models.SeasonalNaive(7), model="seasonal-naive", quiet=True)
    model.forecast(df=numbered, h=2, level=[80], fitted=True)
    fitted = model.forecast_fitted_values().dropna()
    assert len(fitted) > 300 and (fitted["EMMSP-lo-80"] < fitted["EMMSP-hi-80"]).all()
    np.testing.assert_allclose(fitted["EMMSP"], fitted["SeasonalNaive"])


def test_missing_values_at_the_end_keep_the_phase():
    y = np.array([1, 2, 3, 4] * 10 + [np.nan] * 2)
    mean = emmsp.EMMSP(4, quiet=True).forecast(y, h=3)["mean"]
    np.testing.assert_allclose(mean, [3, 4, 1], atol=0.05)


def test_misuse():
    with pytest.raises(emmsp.Error, match="takes no holidays"):
        emmsp.EMMSP(holidays="US")
    with pytest.raises(emmsp.Error, match="call fit"):
        emmsp.EMMSP().predict(h=1)
    with pytest.raises(emmsp.Error, match="X_future"):
        emmsp.EMMSP().forecast(np.arange(9), h=2, X=np.ones((9, 1)))


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_utilsforecast_takes_our_frames(sales, library):
    from utilsforecast import losses
    from utilsforecast.evaluation import evaluate

    pytest.importorskip("matplotlib").use("Agg")
    from utilsforecast.plotting import plot_series

    frame = sales if library == "pandas" else pytest.importorskip("polars").from_pandas(sales)
    past = emmsp.cross_validation(frame, h=7, level=[80])
    scores = as_pandas(evaluate(past, metrics=[losses.mae, losses.coverage], level=[80]))
    errors = scores[scores["metric"] == "mae"].set_index("unique_id")["emmsp"]
    ours = emmsp.backtest(sales, h=7, n_windows=1, baselines="none").set_index("unique_id")["mae"]
    pd.testing.assert_series_equal(errors.sort_index(), ours[:3].sort_index(), check_names=False)
    assert ours.iloc[3] == pytest.approx(errors.mean())

    coming = emmsp.forecast(frame, h=7, level=[80])
    figure = plot_series(frame, coming, level=[80], ids=["west"])
    drawn = {line.get_label(): line.get_ydata() for line in figure.axes[0].lines}
    np.testing.assert_array_equal(drawn["emmsp"][-7:], as_pandas(coming)["emmsp"][:7])


def test_utilsforecast_takes_quantiles_beside_levels(sales):
    from utilsforecast import losses
    from utilsforecast.evaluation import evaluate

    pytest.importorskip("matplotlib").use("Agg")
    from utilsforecast.plotting import plot_series

    options = {"h": 7, "level": [80], "quantiles": [0.25, 0.5]}
    past = emmsp.cross_validation(sales, **options)
    scores = evaluate(past, metrics=[losses.mae, losses.coverage], models=["emmsp"], level=[80])
    assert len(scores) == 6 and scores["emmsp"].notna().all()
    figure = plot_series(sales, emmsp.forecast(sales, **options), models=["emmsp"], level=[80])
    assert "emmsp" in [line.get_label() for line in figure.axes[0].lines]


@pytest.mark.parametrize("level", [[80.0], [80, 97.5], np.array([80.0, 95.0])])
def test_bounds_are_named_as_statsforecast_names_them(numbered, level):
    theirs = driver(alias="emmsp").forecast(df=numbered, h=2, level=list(level))
    assert set(emmsp.forecast(numbered, h=2, level=level, period=7)) == set(theirs)
    assert set(emmsp.cross_validation(numbered, h=2, level=level, period=7)) > set(theirs)
