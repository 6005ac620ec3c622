#!/usr/bin/env python3
"""Times the reading of a workbook beside calamine, and of Parquet beside the same CSV file.

Usage: formats.py PROGRAM FOLDER. It needs pandas, pyarrow, XlsxWriter and python-calamine, and a
PROGRAM that was built with Arrow. Times are the least CPU seconds of five runs on one thread: of
the whole command, and of pandas' call alone.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

ROWS = 1_000_000


def write_tables(folder: Path) -> None:
    months = pd.date_range("2000-01-01", periods=100, freq="MS")
    ids = [f"item{n}" for n in range(ROWS // len(months))]
    frame = pd.MultiIndex.from_product([ids, months], names=["id", "ds"]).to_frame(index=False)
    frame["y"] = np.random.default_rng(1).gamma(9, 20, ROWS).round(2)
    frame.to_csv(folder / "sales.csv", index=False)
    frame.to_parquet(folder / "sales.parquet")
    frame.to_excel(folder / "sales.xlsx", index=False, engine="xlsxwriter")


def command(program: str, path: Path) -> float:
    words = [program, "forecast", str(path), "--model", "naive", "-H", "1", "--level", "none"]
    child = subprocess.Popen([*words, "--threads", "1"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{program} failed on {path}")
    return float(usage.ru_utime + usage.ru_stime)


def calamine(path: Path) -> float:
    start = time.process_time()
    pd.read_excel(path, engine="calamine")
    return time.process_time() - start


def main(program: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "sales.xlsx").exists():
        write_tables(folder)
    readers: dict[str, Callable[[], float]] = {
        "emmsp, CSV": lambda: command(program, folder / "sales.csv"),
        "emmsp, Parquet": lambda: command(program, folder / "sales.parquet"),
        "emmsp, workbook": lambda: command(program, folder / "sales.xlsx"),
        "pandas with calamine": lambda: calamine(folder / "sales.xlsx"),
    }
    runs = [[read() for read in readers.values()] for _ in range(5)]
    for name, seconds in zip(readers, np.min(runs, axis=0), strict=True):
        print(f"{name}: {seconds:.3f} s")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
