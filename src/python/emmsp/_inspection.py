"""The calls that forecast nothing: they show how data is read, and where the kernels run."""

from typing import Any, Unpack

import numpy as np

from . import _core
from ._calls import ask, frame_from
from ._messages import as_errors, warn
from ._options import Options, by_flag
from ._sources import is_path, source_of
from ._waiting import in_extension


def read(path: Any, **options: Unpack[Options]) -> Any:
    """Reads a file as the command does, whatever its encoding, separator, dates and layout.

    Args:
        path: A CSV or similar file. A frame works too, for instance to add up records with `agg`.
        **options: See `Options`. For a file, the columns are detected unless they are named.

    Returns:
        A frame of `unique_id`, `ds`, `y` and any factors, with a row for every step and NaN in the
        gaps. Its library is `backend`, or else the first of pandas, polars and pyarrow that is
        installed.

    >>> import emmsp, pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "export.csv")
    ...     _ = path.write_text("Tag;Last\\n30.01.2024;1,5\\n31.01.2024;2,5\\n")
    ...     emmsp.read(path)
      unique_id         ds    y
    0      Last 2024-01-30  1.5
    1      Last 2024-01-31  2.5
    """
    given = by_flag({}, options)
    answer = ask("read", source_of(path, given, needs_frames=True), given)
    offsets = answer.columns["ds"].offsets
    has_changes = offsets is not None and np.ptp(offsets) != 0
    if is_path(path) and has_changes and "tz" not in given and not given.get("quiet"):
        warn(
            "the offsets from UTC change, so the times are given in UTC; name their zone in "
            "tz, so that a forecast's daily cycle follows local time"
        )
    return answer.frame()


def inspect(path: Any, **options: Unpack[Options]) -> Any:
    """Says how a file or a frame is read, as rows of `key` and `value`.

    >>> import emmsp
    >>> facts = emmsp.inspect([1, 5, 2, 8] * 12)
    >>> dict(zip(facts["key"], facts["value"]))["periods"]
    '4'
    """
    return frame_from("inspect", path, by_flag({}, options))


def info() -> dict[str, str | int]:
    """The version, backend, device, threads and instruction set. It starts the threads.

    >>> import emmsp
    >>> emmsp.info()["version"] == emmsp.__version__
    True
    """
    with as_errors(), in_extension():
        return _core.info()
