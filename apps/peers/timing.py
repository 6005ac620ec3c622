"""What the comparisons share."""

from __future__ import annotations

import importlib
import importlib.util
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

Result = TypeVar("Result")


@dataclass
class Timed:
    name: str
    seconds: float
    remark: str = ""  # Where the peer does more or less work than emmsp.
    start: int | None = None  # Of the last query's best window, if the peer ranks as emmsp does.


def optional(module: str) -> Any:
    if importlib.util.find_spec(module):
        return importlib.import_module(module)
    print(f"{module} is not installed, so it is left out.")
    return None


def best_time(work: Callable[[], Result], repeats: int) -> tuple[float, Result]:
    seconds = []
    for _ in range(repeats):
        begin = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - begin)
    return min(seconds), result


@contextmanager
def busy_cores() -> Iterator[None]:
    """Keeps a process spinning for each core that this one may use."""
    spin = [sys.executable, "-c", "while True: pass"]
    spinners = [subprocess.Popen(spin) for _ in os.sched_getaffinity(0)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def show(title: str, rows: list[Timed]) -> None:
    """Prints each time, and how many times the first it is."""
    print(f"\n{title}")
    for row in rows:
        ratio = row.seconds / rows[0].seconds
        line = f"{row.name:<30}{1e3 * row.seconds:>12.2f} ms{ratio:>9.2f}x   {row.remark}"
        print(line.rstrip(), flush=True)
