#!/usr/bin/env python3
"""Times emmsp beside the peers that are installed, on the same data and threads.

It needs NumPy, and uses STUMPY, PyTorch and SCAMP where it finds them. It builds none.
emmsp is timed as a whole process: start-up, reading the file, the search, forecasts and scores.
"""

from __future__ import annotations

import argparse
import csv
import io
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--emmsp", default="build/openmp/bin/emmsp", help="the program to time")
    parser.add_argument("--scamp", default=shutil.which("SCAMP"), help="SCAMP's program")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--points", type=int, default=1_000_000, help="for a batch of queries")
    parser.add_argument("--queries", type=int, default=200)
    parser.add_argument("--origin-points", type=int, default=100_000, help="for every origin")
    parser.add_argument("--repeats", type=int, default=3, help="the best run counts")
    return parser.parse_args()


ARGUMENTS = parse_arguments()
# These libraries read their thread counts as they load.
for variable in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
    os.environ[f"{variable}_NUM_THREADS"] = str(ARGUMENTS.threads)

import searches  # noqa: E402


def emmsp(command: str, file: Path, *options: str) -> str:
    model = ["--model", "classic", "--step", "1", "--period", "none"]
    shape = ["--window", str(searches.WINDOW), "--horizon", str(searches.HORIZON)]
    resources = ["--threads", str(ARGUMENTS.threads)]
    call = [ARGUMENTS.emmsp, command, str(file), *model, *shape, *resources, *options]
    return subprocess.run(call, check=True, stdout=subprocess.PIPE, text=True).stdout


def time_backtest(file: Path, *origins: str) -> float:
    options = ["--level", "none", "--baselines", "none", *origins]
    return searches.best_time(lambda: emmsp("backtest", file, *options), ARGUMENTS.repeats)[0]


def start_of_best_window(file: Path, origin: int) -> int:
    listing = emmsp("matches", file, "--top", "1", "--cutoff", str(origin))
    return int(next(csv.DictReader(io.StringIO(listing)))["start"]) - 1


def compare(title: str, file: Path, origin: int, own: float, peers: list[searches.Timed]) -> bool:
    """Prints a table, and returns whether each peer that names a window for `origin` names ours."""
    ours = start_of_best_window(file, origin)
    print(f"\n{title}\n{'emmsp':<22}{1e3 * own:>12.3f} ms")
    for peer in peers:
        agreement = "" if peer.start in (None, ours) else f"; window {peer.start}, not {ours}"
        ratio = f"{peer.seconds / own:>9.2f}x"
        print(f"{peer.name:<22}{1e3 * peer.seconds:>12.3f} ms{ratio}   {peer.remark}{agreement}")
    return all(peer.start in (None, ours) for peer in peers)


def compare_queries(file: Path) -> bool:
    values = searches.write_series(file, ARGUMENTS.points)
    origins = [len(values) - searches.HORIZON * back for back in range(ARGUMENTS.queries, 0, -1)]
    own = time_backtest(file, "--origins", str(len(origins))) / len(origins)
    peers = searches.time_queries(values, origins, ARGUMENTS.repeats)
    title = f"A query, one of {len(origins)}, in {len(values)} points"
    return compare(title, file, origins[-1], own, peers)


def compare_origins(file: Path) -> bool:
    values = searches.write_series(file, ARGUMENTS.origin_points)
    own = time_backtest(file, "--origins", "all", "--stride", "1")
    peers = searches.time_stump(values)
    if ARGUMENTS.scamp:
        peers.append(searches.time_scamp(ARGUMENTS.scamp, file, ARGUMENTS.threads))
    return compare(f"Every origin of {len(values)} points", file, len(values), own, peers)


def main() -> int:
    subprocess.run([ARGUMENTS.emmsp, "info", "--threads", str(ARGUMENTS.threads)], check=True)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "series.csv"
        return 0 if all([compare_queries(file), compare_origins(file)]) else 1


if __name__ == "__main__":
    sys.exit(main())
