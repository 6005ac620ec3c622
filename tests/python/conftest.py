import io
import os
import shutil
import sys
from pathlib import Path

import emmsp
import numpy as np
import pandas as pd
import pytest
from helpers import output_of, read_output


@pytest.fixture
def program():
    """The command in $EMMSP_BIN, else that of the package's build folder or of its wheel."""
    places = [Path(emmsp.__file__).parents[2] / "bin", Path(sys.executable).parent]
    path = os.environ.get("EMMSP_BIN") or os.pathsep.join(map(str, places))
    return shutil.which("emmsp", path=path) or pytest.skip("the emmsp command was not built")


@pytest.fixture
def command(program, tmp_path):
    """Runs the emmsp command on a frame or a file, and gives its output with every digit."""

    def run(verb, source=None, *flags):
        if isinstance(source, pd.DataFrame):
            source.to_csv(tmp_path / "input.csv", index=False)
            source = tmp_path / "input.csv"
        text = output_of(program, verb, *([] if source is None else [source]), *flags).decode()
        return text if "--help" in flags else read_output(io.StringIO(text))

    return run


@pytest.fixture(params=["pandas", "polars", "pyarrow"])
def convert(request):
    """Turns a pandas frame into each library's."""
    library = pytest.importorskip(request.param)
    if request.param == "pandas":
        return lambda frame: frame
    pytest.importorskip("pyarrow")
    if request.param == "polars":
        return library.from_pandas
    return lambda frame: library.Table.from_pandas(frame, preserve_index=False)


@pytest.fixture
def sales():
    """Three shops' daily sales, of different lengths and not in order of name."""
    random = np.random.default_rng(1)
    frames = []
    for shop, days in (("west", 150), ("east", 120), ("north", 90)):
        ds = pd.date_range(end="2024-06-30", periods=days)
        y = 50 + 10 * np.sin(ds.day_of_week) + random.normal(size=days)
        frames.append(pd.DataFrame({"unique_id": shop, "ds": ds, "y": np.round(y, 2)}))
    return pd.concat(frames, ignore_index=True)
