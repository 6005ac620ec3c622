#!/usr/bin/env python3
"""Backtests emmsp's totals against direct forecasts of them, and the intervals of its long sums.

It needs NumPy and pandas. FOLDER holds each table as NAME.csv.gz, with the columns unique_id, ds
and y, its factors, and for Walmart and orange juice the parts of the id. docs/plans.md has the
results.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

Frame = Any


class Hierarchy(NamedTuple):
    name: str
    ids: list[str]
    horizon: int
    origins: int
    stride: int
    factors: str = ""
    pattern: str = ""  # Splits unique_id, if the ids are no columns. Other rows are left out.


class Table(NamedTuple):
    name: str
    series: int  # A sample of so many.
    origins: int
    stride: int
    lengths: list[int]
    period: str
    factors: str = ""


HIERARCHIES = [
    Hierarchy("australian_tourism", ["state", "purpose", "area"], 4, 13, 1, "", "(.+)-(.+)-(.+)"),
    Hierarchy("hierarchical_sales_1W", ["brand", "item"], 13, 30, 5, "promo", "(?=(.+)_)(.+)"),
    Hierarchy("walmart", ["store", "dept"], 13, 9, 7),
    Hierarchy("orange_juice", ["store", "brand"], 8, 11, 5, "price,deal,feat"),
]
DAYS = [2, 7, 28, 90, 150]
TABLES = [
    Table("M_DENSE_1D", 30, 12, 23, DAYS, "month"),
    Table("favorita_transactions_1D", 16, 16, 51, DAYS, "month", "holiday"),
    Table("rohlik_orders_1D", 7, 30, 23, DAYS, "month", "holiday"),
    Table("rossmann_1D", 24, 10, 37, DAYS, "month", "open,promo,school_holiday,state_holiday"),
    Table("m5_sample_1D", 60, 8, 75, DAYS, "month", "sell_price,snap"),
    Table("hierarchical_sales_1W", 50, 12, 9, [2, 4, 13, 26, 52], "quarter", "promo"),
    Table("walmart", 100, 8, 5, [2, 4, 13, 26, 39], "quarter"),
    Table("orange_juice", 100, 10, 5, [2, 4, 13, 26], "quarter", "price,deal,feat"),
]
STEPS_FOR_PERIODS = {"month": 90, "quarter": 26}


def backtest(program: str, table: Frame, factors: str, *options: object) -> Frame:
    """The predictions whose actual values are known."""
    with tempfile.TemporaryDirectory() as folder:
        source, predictions = Path(folder, "in.csv"), Path(folder, "predictions.csv")
        table.to_csv(source, index=False)
        command = [program, "backtest", source, "--value", "y", "--time", "ds", "--closed", "none"]
        command += ["--baselines", "none", "--level", "80", "-q", "--predictions", predictions]
        command += ["--exog", factors] if factors else []
        done = subprocess.run(
            [str(word) for word in (*command, *options)], stdout=subprocess.DEVNULL, check=False
        )
        if done.returncode not in (0, 3):  # 3 means that some series failed.
            done.check_returncode()
        return pd.read_csv(predictions, dtype={"unique_id": str}).dropna(subset="y")


def percent_inside(rows: Frame) -> float:
    return float(100 * rows.y.between(rows["emmsp-lo-80"], rows["emmsp-hi-80"]).mean())


def histories_of_totals(table: Frame, ids: list[str], levels: set[tuple[bool, ...]]) -> Frame:
    """A series' gap counts as its last value, so that it makes no dip in a total."""
    values = table.groupby(ids).y.ffill()
    totals = []
    for level in sorted(levels):
        parts = table[ids].assign(
            **{name: "*" for name, summed in zip(ids, level, strict=True) if summed}
        )
        names = parts[ids[0]].str.cat(parts[ids[1:]], sep="/").rename("unique_id")
        totals.append(values.groupby([names, table.ds]).sum().reset_index())
    return pd.concat(totals)


def score_totals(program: str, task: Hierarchy, table: Frame) -> None:
    if task.pattern:
        table[task.ids] = table.unique_id.str.extract(task.pattern)
    columns = [*task.ids, "ds", "y", *filter(None, task.factors.split(","))]
    table = table.dropna(subset=task.ids)[columns].astype(dict.fromkeys(task.ids, str))
    origins = ["-H", task.horizon, "--origins", task.origins, "--stride", task.stride]
    rows = backtest(program, table, task.factors, "--id", ",".join(task.ids), "--totals", *origins)
    rows = rows[rows.unique_id.str.contains("*", regex=False)]
    rows["level"] = [tuple(part == "*" for part in name.split("/")) for name in rows.unique_id]
    totals = histories_of_totals(table, task.ids, set(rows.level))
    totals = totals[totals.unique_id.isin(rows.unique_id)]
    direct = backtest(program, totals, "", "--point", "mean", *origins)
    rows = rows.merge(direct, on=["unique_id", "ds", "cutoff"], suffixes=("", "_direct"))
    for level, own in rows.groupby("level"):
        name = "/".join(
            "*" if summed else part for part, summed in zip(task.ids, level, strict=True)
        )
        ratio = (own.y - own.emmsp).abs().sum() / (own.y_direct - own.emmsp_direct).abs().sum()
        print(
            f"{task.name:26} {name:20} origins {own.cutoff.nunique():2}"
            f"  MAE over direct {ratio:.3f}  inside 80% {percent_inside(own):.0f}",
            flush=True,
        )


def score_sums(program: str, task: Table, table: Frame) -> None:
    sample = np.random.default_rng(1).choice(table.unique_id.unique(), task.series, replace=False)
    table = table[table.unique_id.isin(sample)]
    table = table[["unique_id", "ds", "y", *filter(None, task.factors.split(","))]]
    runs = [(str(length), length, "sum") for length in task.lengths]
    runs.append((task.period, STEPS_FOR_PERIODS[task.period], f"sum:{task.period}"))
    figures = []
    for name, horizon, summary in runs:
        options = ["-H", horizon, "--summarize", summary, "--quantiles", 95]
        options += ["--origins", task.origins, "--stride", task.stride]
        rows = backtest(program, table, task.factors, *options)
        below = 100 * (rows.y <= rows["emmsp-q-95"]).mean()
        figures.append(f"{name}: {percent_inside(rows):.0f}/{below:.0f}")
    print(f"{task.name:26} inside 80% / below 95%  ", "  ".join(figures), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the emmsp program")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="a regular expression for 'totals|sums NAME'")
    arguments = parser.parse_args()

    def read(name: str) -> Frame:
        file = arguments.folder / f"{name}.csv.gz"
        return pd.read_csv(file, dtype={"unique_id": str}, low_memory=False)

    for hierarchy in HIERARCHIES:
        if re.search(arguments.only, f"totals {hierarchy.name}"):
            score_totals(arguments.program, hierarchy, read(hierarchy.name))
    for table in TABLES:
        if re.search(arguments.only, f"sums {table.name}"):
            score_sums(arguments.program, table, read(table.name))


if __name__ == "__main__":
    main()
