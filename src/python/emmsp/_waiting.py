"""Waits for the extension, while showing its progress and listening for Ctrl-C."""

import atexit
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeAlias, TypeVar

from . import _core

Listener: TypeAlias = Callable[[float], object]
Result = TypeVar("Result")

_POLL_SECONDS = 0.1
_SECONDS_BEFORE_BAR = 0.5
_BAR_WIDTH = 72


class _DaemonCalls:
    """The calls that are under way on daemon threads, which the interpreter does not wait for.

    It ends such a thread as soon as that asks for the GIL again, which aborts the process if the
    thread is inside the extension. So those calls are ended first, and no more may start.
    """

    def __init__(self) -> None:
        self.reset()
        atexit.register(self.close)
        os.register_at_fork(after_in_child=self.reset)

    def reset(self) -> None:
        self.changed = threading.Condition()
        self.watches: list[_core.Watch] = []
        self.is_closed = False

    def close(self) -> None:
        with self.changed:
            self.is_closed = True
            for watch in self.watches:
                watch.cancel()
            self.changed.wait_for(lambda: not self.watches)

    @contextmanager
    def admit(self, watch: _core.Watch) -> Iterator[None]:
        with self.changed:
            if self.is_closed:
                raise SystemExit  # A thread ends on this without a word.
            self.watches.append(watch)
        try:
            yield
        except _core.Failure:
            if self.is_closed:
                raise SystemExit from None
            raise
        finally:
            with self.changed:
                self.watches.remove(watch)
                self.changed.notify_all()


_daemon_calls = _DaemonCalls()


def in_extension(watch: _core.Watch | None = None) -> AbstractContextManager[None]:
    """Goes around each call of the extension that releases the GIL."""
    if not threading.current_thread().daemon:
        return nullcontext()
    return _daemon_calls.admit(watch or _core.Watch())


def _someone_is_watching() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


@contextmanager
def listener_for(progress: Any, label: str) -> Iterator[Listener | None]:
    """The user's function, or else a bar that a notebook or a terminal redraws in place."""
    if callable(progress):
        yield progress
        return
    if not (_someone_is_watching() if progress is None else progress):
        yield None
        return
    start, is_shown = time.monotonic(), False

    def draw(share: float) -> None:
        nonlocal is_shown
        if (seconds := time.monotonic() - start) >= _SECONDS_BEFORE_BAR:
            is_shown = True
            line = _core.progress_line(label, share, seconds, _BAR_WIDTH)
            print("\r" + line.ljust(_BAR_WIDTH), end="", file=sys.stderr, flush=True)

    try:
        yield draw
    finally:
        if is_shown:
            print("\r" + " " * _BAR_WIDTH + "\r", end="", file=sys.stderr, flush=True)


def wait_for(work: Callable[[_core.Watch], Result], listener: Listener | None) -> Result:
    """Runs `work` on a thread of its own, so that Ctrl-C need not wait for the step under way.

    That thread then ends after the step. It is a daemon only if the caller is one.
    """
    watch = _core.Watch()
    if listener is None and threading.current_thread() is not threading.main_thread():
        with in_extension(watch):
            return work(watch)  # Only the main thread gets signals.
    results: list[Result] = []
    failures: list[BaseException] = []
    is_done = threading.Event()

    def serve() -> None:
        try:
            with in_extension(watch):
                results.append(work(watch))
        except BaseException as failure:
            failures.append(failure)
        is_done.set()

    try:
        threading.Thread(target=serve, name="emmsp").start()
        while not is_done.wait(_POLL_SECONDS):
            if listener:
                listener(watch.share())
    finally:
        watch.cancel()
    if failures:
        raise failures.pop()
    if listener:
        listener(1.0)
    return results.pop()
