#!/usr/bin/env python3
"""Times emmsp beside the peers that are installed, on the same data and threads.

It needs NumPy, and uses statsforecast, pyarrow, STUMPY, PyTorch and SCAMP where it finds them.
emmsp is timed as a whole process, from its start to the last byte of output in a file.

comparisons:
  ets       monthly series on one thread, beside statsforecast's AutoETS
  read      `inspect` of many series, beside pyarrow.csv
  many      a forecast of many series
  scaling   the same, beside itself on one thread
  bikes     one forecast of the shipped series
  fine      one forecast from two years of 15-minute data
  long      one forecast from a million hours
  backtest  365 day-ahead forecasts in five years of hours
  busy      the same on two threads and on one, while other work holds every core
  factors   365 day-ahead forecasts of the shipped series, with its seven factors
  shops     forecasts of orange juice's and Rossmann's sales, with their factors
  queries   a batch of searches, beside NumPy, STUMPY and PyTorch
  origins   a search from every origin, beside STUMPY and SCAMP
"""

from __future__ import annotations

import argparse
import csv
import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import inputs
import searches
import tables
from timing import Timed, best_time, busy_cores, show

COMPARISONS = ["ets", "read", "many", "scaling", "bikes", "fine", "long", "backtest", "busy"]
COMPARISONS += ["factors", "shops", "queries", "origins"]
BIKES = str(inputs.CHECKOUT / "data/bike_sharing.csv")
# Each table's factors and horizon.
SHOPS = {
    "orange_juice": ("price,deal,feat", 8),
    "rossmann_1D": ("open,promo,school_holiday", 48),
}
PEERS_MALLOC = {"MALLOC_MMAP_THRESHOLD_": "33554432", "MALLOC_TRIM_THRESHOLD_": "1000000000"}


class Comparisons:
    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.arguments = arguments
        self.folder = folder
        self.output = folder / "output.csv"
        self.agree = True  # Whether every peer that names a window has named emmsp's.

    def run(self, program: str, words: list[str], threads: int | None = None) -> None:
        call = [program, *words, "--threads", str(threads or self.arguments.threads)]
        with self.output.open("w") as output:
            done = subprocess.run(call, stdout=output, stderr=subprocess.PIPE, text=True)
        if done.returncode != 0:
            sys.exit(f"{' '.join(call)} failed:\n{done.stderr}")

    def time(self, program: str, words: list[str], threads: int | None = None) -> float:
        return best_time(lambda: self.run(program, words, threads), self.arguments.repeats)[0]

    def programs(self, words: list[str], threads: int | None = None) -> list[Timed]:
        """emmsp's time, then those of the other builds. They take turns, since a shared machine's
        speed drifts."""
        builds = [self.arguments.emmsp, *self.arguments.other]
        rounds = [
            [best_time(partial(self.run, build, words, threads), 1)[0] for build in builds]
            for _ in range(self.arguments.repeats)
        ]
        own, *others = (min(times) for times in zip(*rounds, strict=True))
        named = zip(others, self.arguments.other, strict=True)
        return [Timed("emmsp", own), *(Timed("other", seconds, path) for seconds, path in named)]

    def ets(self) -> None:
        if not self.arguments.monthly.exists():
            print(f"\nThere is no {self.arguments.monthly}, so ets is left out. Add --monthly.")
            return
        file = inputs.monthly_table(self.folder, self.arguments.monthly, self.arguments.ets_series)
        own = self.programs(["forecast", str(file), "-H", str(tables.MONTHS_AHEAD)], 1)
        show(f"{self.arguments.monthly.name}, one thread", own + tables.time_auto_ets(file))

    def many_series(self) -> str:
        return str(inputs.many_series(self.folder, self.arguments.series))

    def read(self) -> None:
        file = self.many_series()
        own = self.programs(["inspect", file])
        peers = tables.time_pyarrow(Path(file), self.arguments.threads, self.arguments.repeats)
        show(f"Reading {self.arguments.series} series", own + peers)

    def many(self) -> None:
        own = self.programs(["forecast", self.many_series()])
        show(f"Forecasting {self.arguments.series} series", own)

    def scaling(self) -> None:
        words = ["forecast", self.many_series()]
        rows = [
            Timed(f"emmsp --threads {threads}", self.time(self.arguments.emmsp, words, threads))
            for threads in (self.arguments.threads, 1)
        ]
        show(f"Forecasting {self.arguments.series} series", rows)

    def bikes(self) -> None:
        show("One forecast of the shipped series", self.programs(["forecast", BIKES]))

    def fine(self) -> None:
        file = inputs.load_curve(self.folder, 2 * 365 * 96, 15)
        show("One forecast from two years of 15 minutes", self.programs(["forecast", str(file)]))

    def long(self) -> None:
        file = inputs.load_curve(self.folder, 1_000_000, 60)
        show("One forecast from a million hours", self.programs(["forecast", str(file)]))

    def backtest_words(self) -> list[str]:
        file = inputs.load_curve(self.folder, 5 * 365 * 24, 60)
        return ["backtest", str(file), "-H", "24", "--origins", "365"]

    def backtest(self) -> None:
        show("A backtest of 365 days in five years of hours", self.programs(self.backtest_words()))

    def busy(self) -> None:
        words = self.backtest_words()
        with busy_cores():
            for threads in (1, 2):
                show(f"That backtest on {threads} of busy cores", self.programs(words, threads))

    def factors(self) -> None:
        own = self.programs(["backtest", BIKES, "--origins", "365", "--exog", "3,4,5,6,7,8,9"])
        show("A backtest of 365 days of the shipped series, with its factors", own)

    def shops(self) -> None:
        for name, (factors, horizon) in SHOPS.items():
            source = self.arguments.shops / f"{name}.csv.gz"
            if not source.exists():
                print(f"\nThere is no {source}, so it is left out. Add --shops.")
                continue
            file = inputs.with_coming_rows(self.folder, source, horizon)
            words = ["forecast", str(file), "--id", "unique_id", "--value", "y", "--exog", factors]
            show(f"{name} with its factors", self.programs([*words, "-H", str(horizon)]))

    def search_words(self, command: str, *options: str) -> list[str]:
        model = ["--model", "classic", "--step", "1", "--period", "none"]
        shape = ["--window", str(searches.WINDOW), "--horizon", str(searches.HORIZON)]
        return [command, str(self.folder / "series.csv"), *model, *shape, *options]

    def show_search(self, title: str, origins: list[str], last: int, peers: list[Timed]) -> None:
        options = ["--level", "none", "--baselines", "none", *origins]
        own = self.programs(self.search_words("backtest", *options))
        words = self.search_words("matches", "--top", "1", "--cutoff", str(last))
        self.run(self.arguments.emmsp, words)
        with self.output.open() as listing:
            ours = int(next(csv.DictReader(listing))["start"]) - 1
        for peer in peers:
            if peer.start not in (None, ours):
                peer.remark += f"; window {peer.start}, not {ours}"
                self.agree = False
        show(title, own + peers)

    def queries(self) -> None:
        points, count = self.arguments.points, self.arguments.queries
        values = searches.write_series(self.folder / "series.csv", points)
        origins = [points - searches.HORIZON * back for back in range(count, 0, -1)]
        peers = searches.time_queries(values, origins, self.arguments.repeats)
        title = f"{count} queries in {points} points"
        self.show_search(title, ["--origins", str(count)], origins[-1], peers)

    def origins(self) -> None:
        file, points = self.folder / "series.csv", self.arguments.origin_points
        peers = searches.time_stump(searches.write_series(file, points))
        if self.arguments.scamp:
            peers.append(searches.time_scamp(self.arguments.scamp, file, self.arguments.threads))
        title = f"Every origin of {points} points"
        self.show_search(title, ["--origins", "all", "--stride", "1"], points, peers)


def parse_arguments() -> argparse.Namespace:
    style = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=style)
    add = parser.add_argument
    add("--only", nargs="+", choices=COMPARISONS, default=COMPARISONS, metavar="COMPARISON")
    add("--emmsp", default="build/openmp/bin/emmsp", help="the program to time")
    add("--other", action="append", default=[], help="another emmsp, such as a release; repeats")
    add("--scamp", default=shutil.which("SCAMP"), help="SCAMP's program")
    add("--threads", type=int, default=1)
    add("--repeats", type=int, default=3, help="the best run counts")
    add("--folder", type=Path, help="keeps the made-up inputs for the next run")
    add("--series", type=int, default=100_000, help="for read, many and scaling")
    add(
        "--monthly",
        type=Path,
        default=inputs.CHECKOUT.parent / "shared/benchmark/data/m3_monthly.csv.gz",
        help="for ets: a line for each series, with its first date and then its values",
    )
    add(
        "--shops",
        type=Path,
        default=inputs.CHECKOUT.parent / "shared/panels/data",
        help="for shops: a folder of NAME.csv.gz, with unique_id, ds, y and then the factors",
    )
    add("--ets-series", type=int, help="takes only the first so many of those")
    add("--points", type=int, default=1_000_000, help="for queries")
    add("--queries", type=int, default=200)
    add("--origin-points", type=int, default=100_000, help="for origins")
    return parser.parse_args()


def restart_in_best_environment(threads: int) -> None:
    """The libraries read these as they load, and malloc as the process starts."""
    wanted = dict(os.environ)
    for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
        wanted[f"{library}_NUM_THREADS"] = str(threads)
    # OpenBLAS then picks its kernels itself, and NumPy's temporary arrays reuse their pages.
    for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        wanted.pop(variable, None)
    wanted.update(PEERS_MALLOC)
    if wanted != dict(os.environ):
        os.execve(sys.executable, [sys.executable, *sys.argv], wanted)


def main() -> int:
    arguments = parse_arguments()
    restart_in_best_environment(arguments.threads)
    for variable in PEERS_MALLOC:  # emmsp runs as it does for its users.
        del os.environ[variable]
    subprocess.run([arguments.emmsp, "info", "--threads", str(arguments.threads)], check=True)
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.folder or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        comparisons = Comparisons(arguments, folder)
        for name in arguments.only:
            getattr(comparisons, name)()
    return 0 if comparisons.agree else 1


if __name__ == "__main__":
    sys.exit(main())
