"""emmsp as one of statsforecast's models. Nothing here imports statsforecast."""

import copy
import multiprocessing
from collections.abc import Sequence
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._calls import ask
from ._messages import Error, warn
from ._options import by_flag
from ._sources import array_source
from ._waiting import in_extension

Arrays: TypeAlias = dict[str, NDArray[np.float64]]
Levels: TypeAlias = Sequence[float] | None

# statsforecast deals with these itself, or they would change the number of rows that it expects.
_NOT_FOR_ARRAYS = (
    *("id", "time", "value", "exog", "future", "freq", "tz", "agg", "fill", "closed", "cutoff"),
    *("holidays", "level", "quantiles", "summarize", "past_exog", "scenario", "parts", "totals"),
    *("multiply", "split_id", "until", "since", "year_start", "above", "below"),
)


def _bounds(columns: dict[str, Any], level: Levels) -> Arrays:
    """Under statsforecast's keys and in its order: from the lowest bound to the highest."""
    levels = sorted(set(level or []))
    lower = [values for name, values in columns.items() if name.startswith("emmsp-lo-")]
    upper = [values for name, values in columns.items() if name.startswith("emmsp-hi-")]
    return {
        **{f"lo-{one}": values for one, values in zip(levels[::-1], lower[::-1], strict=True)},
        **{f"hi-{one}": values for one, values in zip(levels, upper, strict=True)},
    }


def _matrix(factors: ArrayLike) -> NDArray[np.float64]:
    matrix = np.asarray(factors, dtype=np.float64)
    return matrix.reshape(len(matrix), -1)


class EMMSP:
    """A model for `StatsForecast(models=[...])`.

    statsforecast hands a model one series at a time, without its times. So `emmsp.forecast` is
    much faster on many series, and only it knows of holidays and recurring dates.

    Args:
        season_length: One period or two, such as [24, 168]; 1 for none. By default it is detected.
        alias: The name of the model's column.
        **options: Those of `Options` that shape one series' forecast, such as `model` or `floor`.

    >>> import emmsp
    >>> model = emmsp.EMMSP(season_length=4).fit([1, 2, 3, 4] * 12)
    >>> model.predict(h=2)["mean"].round()
    array([1., 2.])
    """

    uses_exog = True

    def __init__(
        self,
        season_length: int | Sequence[int] | None = None,
        alias: str = "EMMSP",
        **options: Any,
    ) -> None:
        self.season_length = season_length
        self.alias = alias
        self.options = options
        self.prediction_intervals: object = None  # statsforecast sets it.
        self._history: tuple[NDArray[np.float64], ArrayLike | None] | None = None
        if unusable := [name for name in self._flags() if name in _NOT_FOR_ARRAYS]:
            raise Error(
                f"EMMSP takes no {_core.as_argument(unusable[0], '')}, since statsforecast gives "
                "it bare values; give that to statsforecast, or use emmsp.forecast"
            )

    def __repr__(self) -> str:
        return self.alias

    def new(self) -> Self:
        return copy.copy(self)

    def fit(self, y: ArrayLike, X: ArrayLike | None = None) -> Self:
        """Keeps the series. There is nothing to train."""
        self._history = (np.array(y, dtype=np.float64), None if X is None else np.array(X))
        return self

    def predict(self, h: int, X: ArrayLike | None = None, level: Levels = None) -> Arrays:
        """Forecasts the series that `fit` was given. `X` holds the factors' coming values."""
        y, past = self._fitted_history()
        return self.forecast(y, h, past, X, level)

    def predict_in_sample(self, level: Levels = None) -> Arrays:
        """Forecasts each value from those before it. NaN where they are too few."""
        return self._one_step_ahead(*self._fitted_history(), level)

    def forecast(
        self,
        y: ArrayLike,
        h: int,
        X: ArrayLike | None = None,
        X_future: ArrayLike | None = None,
        level: Levels = None,
        fitted: bool = False,
    ) -> Arrays:
        """Gives `mean`, and for each level such keys as `lo-80` and `hi-80`."""
        values = np.asarray(y, dtype=np.float64)
        factors = None
        if X is not None:
            if X_future is None or len(_matrix(X_future)) < h or len(_matrix(X)) != len(values):
                raise Error("X needs a row for each value, and X_future one for each of h steps")
            factors = np.vstack([_matrix(X), _matrix(X_future)])
        # A forecast starts after the last real value, but statsforecast's times after the last row.
        missing_at_end = int(np.isfinite(values)[::-1].argmax()) if len(values) else 0
        columns = self._ask("forecast", values, factors, level, horizon=h + missing_at_end)
        steps = {"mean": columns["emmsp"], **_bounds(columns, level)}
        result = {key: column[-h:] for key, column in steps.items()}
        return result | self._one_step_ahead(values, X, level) if fitted else result

    def forward(
        self,
        y: ArrayLike,
        h: int,
        X: ArrayLike | None = None,
        X_future: ArrayLike | None = None,
        level: Levels = None,
        fitted: bool = False,
    ) -> Arrays:
        """The same as `forecast`, since no parameters carry over from `fit`."""
        return self.forecast(y, h, X, X_future, level, fitted)

    def _flags(self) -> dict[str, Any]:
        period = "none" if np.array_equal(self.season_length or 0, 1) else self.season_length
        return by_flag({"season_length": period}, self.options)

    def _fitted_history(self) -> tuple[NDArray[np.float64], ArrayLike | None]:
        if self._history is None:
            raise Error("call fit before predicting")
        return self._history

    def _one_step_ahead(self, y: NDArray[np.float64], X: ArrayLike | None, level: Levels) -> Arrays:
        factors = None if X is None else _matrix(X)
        every_origin = {"horizon": 1, "origins": "all", "stride": 1, "baselines": "none"}
        columns = self._ask("backtest", y, factors, level, **every_origin)
        bounds = {f"fitted-{key}": one for key, one in _bounds(columns, level).items()}
        result = {}
        for key, values in {"fitted": columns["emmsp"], **bounds}.items():
            result[key] = np.full(len(y), np.nan)
            result[key][columns["ds"] - 1] = values
        return result

    def _ask(self, verb: str, y: Any, factors: Any, level: Levels, **own: Any) -> dict[str, Any]:
        options = {"progress": False, **self._flags(), "level": sorted(set(level or [])), **own}
        if self.prediction_intervals is not None and level and not options.get("quiet"):
            warn(f"{self.alias} gives its own intervals, and ignores prediction_intervals")
        if multiprocessing.parent_process() is not None and "threads" not in options:
            # statsforecast's n_jobs starts a process for each core, and keeps each to one thread.
            with in_extension():
                _core.prefer_threads(1)
        source = array_source(y, factors, options)
        output = "predictions" if verb == "backtest" else "rows"
        columns: dict[str, Any] = ask(verb, source, options, output).frame()
        return columns
