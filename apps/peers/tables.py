"""The peers that read or forecast a table of many series, each at its best."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from timing import Timed, best_time, optional

MONTHS_AHEAD = 18


def time_pyarrow(file: Path, threads: int, repeats: int) -> list[Timed]:
    if not (arrow := optional("pyarrow")):
        return []
    csv = optional("pyarrow.csv")
    arrow.set_cpu_count(threads)
    types = {"unique_id": arrow.string(), "ds": arrow.date32(), "y": arrow.float64()}
    options = {
        "read_options": csv.ReadOptions(use_threads=threads > 1),
        "convert_options": csv.ConvertOptions(column_types=types),
    }

    def read() -> None:
        csv.read_csv(file, **options)

    read()  # Starts its threads, and fills its memory pool.
    seconds, _ = best_time(read, repeats)
    remark = "the call alone, told the types; makes columns, not series"
    return [Timed(f"pyarrow.csv {arrow.__version__}", seconds, remark)]


def time_auto_ets(file: Path) -> list[Timed]:
    if not (library := optional("statsforecast")):
        return []
    table = optional("pandas").read_csv(file, parse_dates=["ds"])
    models = [optional("statsforecast.models").AutoETS(season_length=12)]
    peer = library.StatsForecast(models=models, freq="MS", n_jobs=1)
    request = {"h": MONTHS_AHEAD, "level": [80, 95]}
    peer.forecast(df=table[table.unique_id.isin(table.unique_id.unique()[:5])], **request)  # Warms.
    seconds, _ = best_time(partial(peer.forecast, df=table, **request), 1)
    remark = "the call alone, on a frame in memory"
    return [Timed(f"AutoETS, statsforecast {library.__version__}", seconds, remark)]
