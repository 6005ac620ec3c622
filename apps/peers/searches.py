"""The peers' searches for the window with the largest |r|, each written as its users would."""

from __future__ import annotations

import subprocess
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from timing import Timed, best_time, optional

WINDOW = 144
HORIZON = 24

Array = Any


def write_series(file: Path, points: int) -> Array:
    """A daily cycle under correlated noise."""
    shocks = np.random.default_rng(1).normal(size=points)
    noise = np.convolve(shocks, 0.9 ** np.arange(100))[:points]
    values = np.round(np.sin(2 * np.pi * np.arange(points) / 24) + noise / 2, 6)
    np.savetxt(file, values, "%.6f")
    return values


def centred_queries(values: Array, origins: list[int]) -> Array:
    queries = np.array([values[origin - WINDOW : origin] for origin in origins])
    return queries - queries.mean(1, keepdims=True)


def time_numpy(values: Array, origins: list[int], repeats: int) -> Timed:
    windows = sliding_window_view(values[: origins[-1] - HORIZON], WINDOW)
    queries = centred_queries(values, origins)

    def search() -> int:
        # Blocks keep the copied windows in cache, and turn the search into matrix products.
        best = np.zeros(len(origins))
        start = np.zeros(len(origins), dtype=int)
        for first in range(0, len(windows), 2048):
            block = np.ascontiguousarray(windows[first : first + 2048])
            scores = np.abs(queries @ (block / block.std(1, keepdims=True)).T)
            at = scores.argmax(1)
            top = scores[np.arange(len(at)), at]
            start = np.where(top > best, first + at, start)
            best = np.maximum(best, top)
        return int(start[-1])

    seconds, start = best_time(search, repeats)
    return Timed("NumPy", seconds, "search only", start)


def time_mass(stumpy: Any, values: Array, origins: list[int], repeats: int) -> Timed:
    origin = origins[-1]
    search = partial(stumpy.mass, values[origin - WINDOW : origin], values[: origin - HORIZON])
    search()  # Compiles.
    seconds, distances = best_time(search, repeats)
    start = int(np.abs(1 - distances**2 / (2 * WINDOW)).argmax())
    remark = "one call, times the queries; returns every distance"
    return Timed("stumpy.mass", seconds * len(origins), remark, start)


def time_torch(torch: Any, values: Array, origins: list[int], dtype: str, repeats: int) -> Timed:
    windows = torch.tensor(values[: origins[-1] - HORIZON], device="cuda").unfold(0, WINDOW, 1)
    windows = (windows - windows.mean(1, keepdim=True)) / windows.std(1, keepdim=True)
    windows = windows.to(getattr(torch, dtype)).contiguous()
    queries = torch.tensor(centred_queries(values, origins), device="cuda", dtype=windows.dtype)

    def search() -> None:
        (queries @ windows.T).argmax(1).cpu()

    search()  # Loads the kernels.
    seconds, _ = best_time(search, max(repeats, 10))
    remark = "GPU search only, on stored and normalised windows; not exact; ranks by r, not |r|"
    return Timed(f"PyTorch {dtype}", seconds, remark)


def time_queries(values: Array, origins: list[int], repeats: int) -> list[Timed]:
    timed = [time_numpy(values, origins, repeats)]
    if stumpy := optional("stumpy"):
        timed.append(time_mass(stumpy, values, origins, repeats))
    if (torch := optional("torch")) and torch.cuda.is_available():
        timed += [time_torch(torch, values, origins, t, repeats) for t in ("float32", "float16")]
    return timed


BOTH_WAYS = "also finds each window's best later match; ranks by r, not |r|"


def time_stump(values: Array) -> list[Timed]:
    if not (stumpy := optional("stumpy")):
        return []
    stumpy.stump(values[: 10 * WINDOW], WINDOW)  # Compiles.
    seconds, _ = best_time(partial(stumpy.stump, values, WINDOW), 1)
    return [Timed("stumpy.stump", seconds, BOTH_WAYS)]


def time_scamp(program: str, file: Path, threads: int) -> Timed:
    call = [
        program,
        f"--window={WINDOW}",
        f"--num_cpu_workers={threads}",
        f"--input_a_file_name={file}",
        f"--output_a_file_name={file}.profile",
        f"--output_a_index_file_name={file}.index",
    ]
    seconds, _ = best_time(lambda: subprocess.run(call, check=True, capture_output=True), 1)
    return Timed("SCAMP", seconds, f"whole process; {BOTH_WAYS}")
