"""The extension, which src/python/module.cpp defines."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

VERSION: str
NO_OFFSET: int
OPTIONS: list[tuple[str, str, bool, str, str, list[str]]]  # As _options.Option.

# Local microseconds since 1970, minutes east of UTC, and whether the first are points' numbers.
_Times: TypeAlias = tuple[NDArray[np.int64], NDArray[np.int16], bool]
_Numbers: TypeAlias = Sequence[tuple[str, NDArray[np.float64]]]
_Columns: TypeAlias = list[tuple[str, NDArray[Any] | list[str] | _Times]]

class Failure(Exception): ...

class Frame:
    def __init__(self, name: str, /) -> None: ...
    def set_ids(
        self, columns: list[str], parts: list[list[str]], indices: NDArray[np.uint32], /
    ) -> None: ...
    def set_times(
        self, local: NDArray[np.int64], are_numbers: bool, minutes: NDArray[np.int16] | None, /
    ) -> None: ...
    def set_time_zone(self, offsets_from: list[tuple[int, int]], /) -> None: ...
    def set_numbers(self, values: _Numbers, factors: _Numbers, /) -> None: ...

class Watch:
    def __init__(self) -> None: ...
    def share(self) -> float: ...
    def cancel(self) -> None: ...

def run(
    verb: str,
    output: str,
    flags: dict[str, list[str]],
    series: str | Frame,
    future: Frame | None,
    events: Sequence[tuple[int, str]],
    watch: Watch,
    /,
) -> tuple[_Columns, str, list[str], list[str], str]: ...
def info() -> dict[str, str | int]: ...
def prefer_threads(threads: int, /) -> None: ...
def parse_times(cells: list[str], date_order: str, name: str, /) -> _Times: ...
def as_argument(flag: str, value: str, /) -> str: ...
def progress_line(label: str, share: float, seconds: float, width: int, /) -> str: ...
