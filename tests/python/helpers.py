"""Made-up series, and comparisons with the command's output."""

import contextlib
import subprocess
from typing import Any

import numpy as np
import pandas as pd


def as_pandas(frame: Any) -> Any:
    return frame if isinstance(frame, pd.DataFrame) else frame.to_pandas()


def output_of(*words: Any) -> bytes:
    done = subprocess.run(list(map(str, words)), capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def read_output(source: Any) -> Any:
    """With every digit, which pandas' own reader of numbers does not promise."""
    frame = pd.read_csv(source, dtype=object)
    for name in frame.columns:
        with contextlib.suppress(ValueError):
            frame[name] = [float(cell) for cell in frame[name]]
    return frame


def wave(times: Any, period: int = 24) -> Any:
    """One series at the given times."""
    noise = np.random.default_rng(2).normal(size=len(times))
    y = 100 + 20 * np.sin(2 * np.pi * np.arange(len(times)) / period) + noise
    return pd.DataFrame({"unique_id": "a", "ds": times, "y": y.round(3)})


def assert_same(ours: Any, theirs: Any) -> None:
    """Numbers must agree bit for bit. The command's times are text."""
    ours = as_pandas(ours)
    assert list(ours.columns) == list(theirs.columns)
    assert len(ours) == len(theirs) > 0
    for name in ours.columns:
        got, wanted = ours[name], theirs[name]
        if got.dtype.kind == "M":
            wanted = pd.to_datetime(wanted, utc=got.dt.tz is not None)
        if got.dtype.kind == "f":
            np.testing.assert_array_equal(got, wanted, err_msg=name)
        else:
            assert got.tolist() == wanted.tolist(), name
