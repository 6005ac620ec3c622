#!/usr/bin/env python3
"""Scores emmsp on a folder of series as GIFT-Eval scores, beside statsforecast if it is installed.

It needs NumPy and pandas. Each file NAME.csv or NAME.csv.gz has the columns unique_id, ds and y,
or has no header and a row for each series: its first time, then its values. accuracy.tsv gives the
public sets' tasks, and the pretrained models' published scores. Any other file is scored with the
options below. docs/accuracy.md says where the public sets come from.

A forecaster sees each series up to an origin, and is told only the horizon. The origins are one
horizon apart, and the last is one horizon before the end. MASE is of the median, and CRPS is the
mean weighted quantile loss over the deciles.
"""

from __future__ import annotations

import argparse
import csv
import gzip
import io
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from timing import optional

Array = Any
PERCENTS = list(range(10, 100, 10))
PEERS = ["AutoETS", "AutoTheta"]
PUBLISHED = ["FLAIR", "TiRex", "Chronos-2"]


class Task(NamedTuple):
    name: str
    group: str
    file: Path
    frequency: str  # As pandas names it. Empty if the file's own times say.
    horizon: int
    origins: int
    season: int  # The lag of the naive errors that scale the MASE, and the peers' period.
    published: dict[str, tuple[float, float]]


# Takes the series' pasts and gives their deciles, by series, step and decile.
Forecaster = Callable[[list[Any], Task], Array]


def list_tasks(arguments: argparse.Namespace) -> Iterator[Task]:
    files = {file.name.split(".csv")[0]: file for file in sorted(arguments.folder.glob("*.csv*"))}
    with Path(__file__).with_suffix(".tsv").open() as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["set"] in files]
    for row in rows:
        published = {
            peer: (float(row[f"{peer} MASE"]), float(row[f"{peer} CRPS"]))
            for peer in PUBLISHED
            if row[f"{peer} MASE"]
        }
        horizon, origins, season = (int(row[key]) for key in ("horizon", "origins", "season"))
        source = (row["task"], row["group"], files[row["set"]], row["frequency"])
        yield Task(*source, horizon, origins, season, published)
    for name in sorted(files.keys() - {row["set"] for row in rows}):
        own = (arguments.frequency, arguments.horizon, arguments.origins, arguments.season)
        yield Task(name, "own", files[name], *own, {})


def read_series(task: Task) -> list[Any]:
    data = task.file.read_bytes()
    text = (gzip.decompress(data) if task.file.suffix == ".gz" else data).decode()
    if "unique_id" in text.partition("\n")[0]:
        table = pd.read_csv(io.StringIO(text), parse_dates=["ds"]).sort_values("ds")
        return [rows.set_index("ds").y.astype(float) for _, rows in table.groupby("unique_id")]
    if not task.frequency:
        sys.exit(f"{task.file} has no column unique_id: add one, or give --frequency")
    series = []
    for first, *cells in csv.reader(io.StringIO(text)):
        times = pd.date_range(first, periods=len(cells), freq=task.frequency, unit="s")
        series.append(pd.Series([float(cell or "nan") for cell in cells], times))
    return series


def by_emmsp(program: str, pasts: list[Any], task: Task) -> Array:
    # A forecast starts after the last real value, so a past that ends in a gap needs more steps.
    gaps = np.array([np.isfinite(past.to_numpy()[::-1]).argmax() for past in pasts])
    deciles = np.empty((len(pasts), task.horizon, len(PERCENTS)))
    for gap in np.unique(gaps):
        chosen = np.flatnonzero(gaps == gap)
        table = pd.concat({i: pasts[i] for i in chosen}, names=["unique_id", "ds"]).rename("y")
        call = [program, "forecast", "-", "--id", "unique_id", "-H", str(task.horizon + gap)]
        call += ["--quantiles", ",".join(map(str, PERCENTS)), "--format", "csv"]
        done = subprocess.run(call, input=table.to_csv(), capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(f"{task.file}: {done.stderr}")
        rows = pd.read_csv(io.StringIO(done.stdout)).filter(like="-q-").to_numpy()
        deciles[chosen] = rows.reshape(len(chosen), -1, len(PERCENTS))[:, gap:]
    return deciles


def by_statsforecast(name: str, pasts: list[Any], task: Task) -> Array:
    model = getattr(optional("statsforecast.models"), name)(season_length=task.season)
    levels = [20, 40, 60, 80]
    keys = [*(f"lo-{level}" for level in levels[::-1]), "mean", *(f"hi-{n}" for n in levels)]
    deciles = []
    for past in pasts:
        values = past.ffill().dropna().to_numpy()
        forecast = model.forecast(y=values, h=task.horizon, level=levels)
        floor = 0 if values.min() >= 0 else -np.inf  # The peers get emmsp's floor.
        deciles.append(np.column_stack([forecast[key] for key in keys]).clip(floor))
    return np.array(deciles)


def score(task: Task, series: list[Any], forecaster: Forecaster) -> tuple[float, float, float]:
    """MASE, CRPS, and the share of the values inside the 80% interval."""
    scaled, losses, sizes, inside = [], 0.0, 0.0, []
    for origin in range(-task.origins * task.horizon, 0, task.horizon):
        pasts = [one.iloc[:origin] for one in series]
        actual = np.array([one.to_numpy()[origin:][: task.horizon] for one in series])
        errors = actual[:, :, None] - forecaster(pasts, task)
        for past, own in zip(pasts, errors, strict=True):
            naive = past.diff(task.season if len(past) > task.season else 1).abs().mean()
            if naive > 0:
                scaled.extend(np.abs(own[:, PERCENTS.index(50)]) / naive)
        known = errors[np.isfinite(actual)]
        shares = np.array(PERCENTS) / 100
        losses += 2 * np.maximum(shares * known, (shares - 1) * known).mean(axis=1).sum()
        sizes += np.nansum(np.abs(actual))
        inside.extend((known[:, 0] >= 0) & (known[:, -1] <= 0))
    return float(np.nanmean(scaled)), losses / sizes, float(np.mean(inside))


def parse_arguments() -> argparse.Namespace:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=layout)
    parser.add_argument("emmsp", help="the program")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="a regular expression for the tasks' names")
    parser.add_argument("--no-peers", action="store_true", help="leave statsforecast out")
    parser.add_argument("--horizon", type=int, default=12, help="for your own files")
    parser.add_argument("--origins", type=int, default=1, help="likewise")
    parser.add_argument("--season", type=int, default=1, help="likewise: the peers' period")
    parser.add_argument("--frequency", default="", help="likewise, where a row is a series")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    tasks = [task for task in list_tasks(arguments) if re.search(arguments.only, task.name)]
    if not tasks:
        sys.exit(f"{arguments.folder} has no task: it needs files named NAME.csv or NAME.csv.gz")
    has_peers = not arguments.no_peers and optional("statsforecast")
    ratios: dict[tuple[str, str], list[Array]] = {}
    print("Scores are MASE / CRPS.")
    for task in tasks:
        series = read_series(task)
        mase, crps, inside = score(task, series, partial(by_emmsp, arguments.emmsp))
        ours = (mase, crps)
        others = dict(task.published)
        for peer in PEERS if has_peers and not others else []:
            others[peer] = score(task, series, partial(by_statsforecast, peer))[:2]
        cells = [f"{name} {a:.3f} / {b:#.3g}" for name, (a, b) in {"emmsp": ours, **others}.items()]
        print(f"{task.name:28} in 80%: {inside:.0%}", *cells, sep="   ", flush=True)
        for peer, theirs in others.items():
            ratios.setdefault((task.group, peer), []).append(np.divide(ours, theirs))
    for (group, peer), of_tasks in ratios.items():
        mase, crps = np.exp(np.log(of_tasks).mean(axis=0))
        print(f"{len(of_tasks)} {group} tasks, emmsp over {peer}: {mase:.3f} / {crps:.3f}")


if __name__ == "__main__":
    main()
