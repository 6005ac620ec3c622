"""The files that whole commands are timed on. Each is written once to a folder, and then kept."""

from __future__ import annotations

import gzip
import subprocess
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import numpy as np

CHECKOUT = Path(__file__).resolve().parents[2]


def keep(file: Path, lines: Iterable[str]) -> Path:
    part = file.with_suffix(".part")
    with part.open("w") as out:
        out.writelines(lines)
    return part.rename(file)


def many_series(folder: Path, count: int) -> Path:
    """Monthly series of five to nine years."""
    file = folder / f"many-{count}.csv"
    if file.exists():
        return file
    part = file.with_suffix(".part")
    with part.open("w") as out:
        call = ["awk", "-v", f"count={count}", "-f", str(CHECKOUT / "tests/batch/series.awk")]
        subprocess.run(call, check=True, stdout=out)
    return part.rename(file)


def load_curve(folder: Path, points: int, minutes: int) -> Path:
    """Daily, weekly and yearly cycles under correlated noise."""
    file = folder / f"load-{points}-{minutes}.csv"
    if file.exists():
        return file
    elapsed = np.arange(points) * minutes
    turns = 2 * np.pi * elapsed / 1440
    shocks = np.random.default_rng(1).normal(size=points)
    noise = np.convolve(shocks, 0.9 ** np.arange(100))[:points]
    cycles = 20 * np.sin(turns) + 8 * np.sin(turns / 7) + 10 * np.sin(turns / 365.25)
    times = np.datetime64("1910-01-01T00:00:00") + elapsed.astype("timedelta64[m]")
    pairs = zip(times.astype(str).tolist(), (100 + cycles + noise).tolist(), strict=True)
    return keep(file, ["ds,y\n", *(f"{time},{value:.3f}\n" for time, value in pairs)])


def with_coming_rows(folder: Path, source: Path, horizon: int) -> Path:
    """A sorted table of ids, times, values and factors, without each series' last values. Series
    with gaps among or just before those are left out."""
    header, *lines = gzip.decompress(source.read_bytes()).decode().splitlines(keepends=True)
    kept = [header]
    for _, of_series in groupby(lines, lambda line: line.partition(",")[0]):
        rows = list(of_series)
        if any(",," in row for row in rows[-horizon - 1 :]):
            continue
        kept += rows[:-horizon]
        for name, time, _, factors in (row.split(",", 3) for row in rows[-horizon:]):
            kept.append(f"{name},{time},,{factors}")
    return keep(folder / source.stem, kept)


def monthly_table(folder: Path, source: Path, count: int | None) -> Path:
    """A long table from a file with a line for each series: its first date, then its values."""
    stored = source.read_bytes()
    text = (gzip.decompress(stored) if source.suffix == ".gz" else stored).decode()
    series = [line.split(",") for line in text.splitlines()][:count]
    rows = (
        f"s{number},{np.datetime64(first[:7]) + month}-01,{value}\n"
        for number, (first, *values) in enumerate(series)
        for month, value in enumerate(values)
    )
    return keep(folder / "monthly.csv", ["unique_id,ds,y\n", *rows])
