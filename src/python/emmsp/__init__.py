"""Forecasts of any time series, with no training and no tuning.

A pandas or polars frame or a pyarrow table goes in, and the same kind comes out:

>>> import emmsp, pandas as pd
>>> days = pd.date_range("2024-01-01", periods=70)
>>> df = pd.DataFrame({"unique_id": "shop", "ds": days, "y": days.day_of_week})
>>> emmsp.forecast(df, h=2).round({"emmsp": 1})
  unique_id         ds  emmsp
0      shop 2024-03-11    0.0
1      shop 2024-03-12    1.0

`Options` lists what every call takes besides its own arguments.
"""

from . import _openmp  # noqa: F401
from ._api import backtest, cross_validation, explain, forecast, matches, report, tune
from ._core import VERSION as __version__
from ._inspection import info, inspect, read
from ._messages import Error, Note
from ._model import EMMSP
from ._options import Options
from ._report import Report

__all__ = [
    "EMMSP",
    "Error",
    "Note",
    "Options",
    "Report",
    "__version__",
    "backtest",
    "cross_validation",
    "explain",
    "forecast",
    "info",
    "inspect",
    "matches",
    "read",
    "report",
    "tune",
]
