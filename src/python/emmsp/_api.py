"""The calls that forecast."""

from collections.abc import Sequence
from typing import Any, Literal, Unpack

from ._calls import ask, frame_from
from ._messages import Error
from ._options import Horizon, Options, by_flag
from ._report import Report
from ._sources import source_of


def forecast(
    df: Any, h: Horizon | None = None, *, pivot: bool = False, **options: Unpack[Options]
) -> Any:
    """Forecasts every series from its last value.

    Args:
        df: A pandas or polars frame, a pyarrow table, a pandas Series, an array, or a file's path.
        h: The number of steps, or a length of time such as "36h". By default one period, else 12.
        pivot: Give a column for each time, and a row for each series and `measure`.
        **options: See `Options`. The usual ones are `level`, `quantiles`, `freq`, `X_df`,
            `holidays`, `id_col`, `time_col` and `target_col`.

    Returns:
        A frame of `df`'s kind with the ids, the times, `emmsp`, and columns such as `emmsp-lo-80`,
        `emmsp-hi-80` and `emmsp-q-10`. For an array it is a dict of arrays.

    >>> import emmsp
    >>> result = emmsp.forecast([1, 2, 3, 4] * 12, h=4, season_length=4, level=[80])
    >>> list(result)
    ['unique_id', 'ds', 'emmsp', 'emmsp-lo-80', 'emmsp-hi-80']
    >>> result["emmsp"].round()
    array([1., 2., 3., 4.])
    """
    own = {"h": h, "pivot": pivot or None}
    return frame_from("forecast", df, {"level": [], **by_flag(own, options)})


def cross_validation(
    df: Any,
    h: Horizon | None = None,
    *,
    n_windows: int | Literal["all"] | None = None,
    step_size: int | None = None,
    gap: Horizon | None = None,
    **options: Unpack[Options],
) -> Any:
    """Forecasts from past origins, each from the values before it alone.

    Args:
        df, h, **options: As for `forecast`. Columns are factors only if `exog` names them.
        n_windows: The number of origins, by default 1. The last is `h` before a series' end.
        step_size: The steps from one origin to the next, by default 1.
        gap: So many first steps, or a length of time, are left out. `h` includes them.

    Returns:
        `forecast`'s columns, with `cutoff` and the actual value after the time.

    >>> import emmsp
    >>> past = emmsp.cross_validation([1, 2, 3, 4] * 12, h=2, n_windows=2, season_length=4)
    >>> past["cutoff"], past["ds"], past["y"]
    (array([45, 45, 46, 46]), array([46, 47, 47, 48]), array([2., 3., 3., 4.]))
    """
    given = by_flag({"h": h, "n_windows": n_windows, "step_size": step_size, "gap": gap}, options)
    defaults = {"level": [], "origins": 1, "stride": 1, "baselines": "none"}
    return frame_from("backtest", df, defaults | given, "predictions")


def backtest(
    df: Any,
    h: Horizon | None = None,
    *,
    n_windows: int | Literal["all"] | None = None,
    step_size: int | None = None,
    scores: Sequence[Literal["wape", "bias", "crps"]] | None = None,
    baselines: Literal["all", "none"] | None = None,
    gap: Horizon | None = None,
    **options: Unpack[Options],
) -> Any:
    """Scores forecasts from past origins, beside those of three simple models.

    Args:
        df, h, **options: As for `forecast`, but `level` is [80, 95] unless given.
        n_windows: The number of origins: by default 100, or what a series' later half holds.
        step_size: The steps from one origin to the next, by default `h`.
        scores: More columns.
        baselines: With "none", only the chosen model is scored.
        gap: So many first steps, or a length of time, are not scored. `h` includes them.

    Returns:
        A row for each series and model: `origins`, `mae`, `rmse`, `smape`, `mase` and each
        interval's coverage. Several series are followed by each model's means, which have no id.

    >>> import emmsp
    >>> scores = emmsp.backtest([1, 2, 3, 4] * 12, h=4, season_length=4, quiet=True)
    >>> scores["model"][-2:], scores["mae"][-2:]
    (array(['seasonal-naive', 'naive'], dtype=object), array([0. , 1.5]))
    """
    own = {"h": h, "n_windows": n_windows, "step_size": step_size}
    own_scoring = {"scores": scores, "baselines": baselines, "gap": gap}
    return frame_from("backtest", df, by_flag({**own, **own_scoring}, options))


def matches(df: Any, h: Horizon | None = None, *, top: int = 10, **options: Unpack[Options]) -> Any:
    """Lists the past windows behind each forecast: the `top` most similar for each member.

    Returns:
        `member`, `rank`, the window's `start` and `end`, its correlation `r` with the latest one,
        its `weight`, and for `model="classic"` its `slope` and `intercept`.

    >>> import emmsp
    >>> found = emmsp.matches([1, 5, 2, 8] * 12, h=4, top=1, season_length=4, window=8)
    >>> found["start"], found["end"], found["r"].round(6)
    (array([37]), array([44]), array([1.]))
    """
    return frame_from("matches", df, by_flag({"h": h, "top": top}, options))


def explain(df: Any, h: Horizon | None = None, **options: Unpack[Options]) -> Any:
    """Says what each forecast is made of.

    Returns:
        `kind`, `name` and `value`: each member's weight; the effect of each recurring date, holiday
        and factor; any level shift; and the siblings that lent most.

    >>> import emmsp
    >>> parts = emmsp.explain([1, 5, 2, 8] * 12, season_length=4)
    >>> print(parts["value"][parts["kind"] == "member"].sum().round(3))
    1.0
    """
    return frame_from("explain", df, by_flag({"h": h}, options))


def tune(
    df: Any,
    h: Horizon | None = None,
    *,
    windows: Sequence[int] | str | None = None,
    n_windows: int | Literal["all"] | None = None,
    step_size: int | None = None,
    **options: Unpack[Options],
) -> Any:
    """Chooses the window length of `model="classic"` by backtest.

    Args:
        df, h, n_windows, step_size, **options: As for `backtest`.
        windows: The lengths to compare, by default 1 to 30 periods.

    Returns:
        For each `window`, its error on the origins that choose (`mae-choose`) and on the rest
        (`mae-check`), and 1 under `chosen` for the best.

    >>> import emmsp
    >>> emmsp.tune([1, 5, 2, 8] * 30, h=4, windows=range(4, 13, 4), season_length=4)["window"]
    array([ 4,  8, 12])
    """
    own = {"h": h, "windows": windows, "n_windows": n_windows, "step_size": step_size}
    return frame_from("tune", df, by_flag(own, options))


def report(
    df: Any,
    h: Horizon | None = None,
    *,
    kind: Literal["forecast", "backtest", "tune"] = "forecast",
    title: str | None = None,
    unit: str | None = None,
    n_windows: int | Literal["all"] | None = None,
    step_size: int | None = None,
    scores: Sequence[Literal["wape", "bias", "crps"]] | None = None,
    baselines: Literal["all", "none"] | None = None,
    gap: Horizon | None = None,
    windows: Sequence[int] | str | None = None,
    **options: Unpack[Options],
) -> Report:
    """Makes a page of charts, which a notebook shows and `save(path)` keeps.

    Args:
        df, h, **options: As for `forecast`, but `level` is [80, 95] unless given.
        kind: The call to chart. The arguments after `unit` are those of `backtest` and `tune`.
        title, unit: The page's title, and what the values count, such as "MW".

    >>> import emmsp
    >>> page = emmsp.report([1, 5, 2, 8] * 12, season_length=4, title="Weekly sales")
    >>> "Weekly sales" in page.html
    True
    """
    origins = {"n_windows": n_windows, "step_size": step_size}
    of_kind: dict[str, dict[str, Any]] = {
        "forecast": {},
        "backtest": {**origins, "scores": scores, "baselines": baselines, "gap": gap},
        "tune": {**origins, "windows": windows},
    }
    if kind not in of_kind:
        raise Error(f"kind takes one of {', '.join(of_kind)}, not {kind!r}.")
    for name, value in (of_kind["backtest"] | of_kind["tune"]).items():
        if value is not None and name not in of_kind[kind]:
            raise Error(f'a report of kind="{kind}" takes no {name}')
    given = by_flag({"h": h, "title": title, "unit": unit, **of_kind[kind]}, options)
    return Report(ask(kind, source_of(df, given, needs_frames=False), given, "page").page)
