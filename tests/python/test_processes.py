"""Threads, processes, other libraries' OpenMP, progress and Ctrl-C."""

import multiprocessing
import os
import signal
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor

import emmsp
import numpy as np
import pytest

PATIENCE = 120  # Seconds. It only keeps a hang from stopping the other tests.
# A call that would take many minutes, and that reports progress all the while.
ENDLESS = """
y = np.sin(np.arange(300_000) / 4) + np.random.default_rng(0).random(300_000)
endless = lambda **options: emmsp.backtest(y, h=24, period=24, n_windows="all", stride=1, **options)
"""


def forecast_of(seed):
    y = np.sin(np.arange(300)) + np.random.default_rng(seed).random(300)
    return emmsp.forecast(y, h=6, period=6)["emmsp"].tolist()


def python(*parts):
    code = "import emmsp, numpy as np\n" + "\n".join(map(textwrap.dedent, parts))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-u", "-c", code], **pipes)


def output_of(process):
    try:
        output, errors = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    assert process.returncode == 0, errors.decode()
    return output.decode(), errors.decode()


def test_threads():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(forecast_of, range(12))) == list(map(forecast_of, range(12)))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_while_the_parent_is_at_work(method):
    expected = list(map(forecast_of, range(4)))
    if method == "fork" and emmsp.info()["backend"] in ("CUDA", "HIP"):
        pytest.skip("a forked process cannot use its parent's GPU")
    has_forked = threading.Event()

    def keep_busy():
        while not has_forked.is_set():
            forecast_of(0)

    busy = threading.Thread(target=keep_busy)
    busy.start()
    try:
        pool = multiprocessing.get_context(method).Pool(2)
    finally:
        has_forked.set()
        busy.join()
    with pool:
        assert pool.map_async(forecast_of, range(4)).get(PATIENCE) == expected


def threads_after_a_models_call():
    emmsp.EMMSP(2).forecast([1, 2] * 20, h=2)
    return emmsp.info()["threads"], forecast_of(0)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_worker_keeps_to_one_thread():
    if (emmsp.info()["backend"], emmsp.info()["kokkos version"][0]) != ("OpenMP", "3"):
        pytest.skip("only Kokkos 3 can change its threads after a fork")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(threads_after_a_models_call).get(PATIENCE) == (1, forecast_of(0))


@pytest.mark.parametrize("library", ["numpy", "torch"])
@pytest.mark.parametrize("is_first", [True, False])
def test_beside_another_librarys_threads(library, is_first):
    pytest.importorskip(library)
    theirs = f"""
        import {library} as other
        ones = other.ones((300, 300))
        assert float((ones @ ones).sum()) == 300**3
    """
    ours = """
        y = np.sin(np.arange(300)) + np.random.default_rng(0).random(300)
        print(emmsp.forecast(y, h=6, period=6)["emmsp"].tolist())
    """
    steps = [theirs, ours] * 2 if is_first else [ours, theirs] * 2
    assert output_of(python(*steps))[0] == f"{forecast_of(0)}\n" * 2


def test_ctrl_c_ends_a_call_and_the_next_one_works():
    process = python(
        ENDLESS,
        """
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            endless(progress=lambda share: share > 0 and print("under way"))
        except KeyboardInterrupt:
            print(emmsp.forecast([1, 2] * 20, h=2, period=2)["emmsp"].round())
        """,
    )
    assert process.stdout.readline() == b"under way\n"
    os.kill(process.pid, signal.SIGINT)
    assert output_of(process)[0].endswith("[1. 2.]\n")


@pytest.mark.parametrize(
    "work",
    [
        "endless()",
        "endless(progress=lambda share: None)",
        "while True: emmsp.forecast(y[:200], h=2, period=6, quiet=True), emmsp.info()",
    ],
)
def test_the_interpreter_exits_during_a_daemon_threads_call(work):
    script = f"""
        import threading, time
        def work():
            {work}
        threading.Thread(target=work, daemon=True).start()
        time.sleep(0.5)
    """
    assert output_of(python(ENDLESS, script)) == ("", "")


def test_a_notebook_gets_a_bar_that_is_erased():
    script = """
        import os, signal, sys, types
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.modules["ipykernel"] = types.ModuleType("ipykernel")
        try:
            endless()
        except KeyboardInterrupt:
            pass
    """
    process = python(ENDLESS, script)
    assert os.read(process.stderr.fileno(), 11) == b"\rbacktest ["
    os.kill(process.pid, signal.SIGINT)
    assert output_of(process)[1].endswith(" \r")


def test_progress_rises_to_one(sales):
    shares = []
    emmsp.backtest(sales, progress=shares.append)
    assert shares == sorted(shares) and shares[0] >= 0 and shares[-1] == 1


def test_threads_count_in_the_first_call():
    script = """
        emmsp.forecast([1, 2] * 20, period=2, threads=1)
        print(emmsp.info()["threads"])
        emmsp.forecast([1, 2] * 20, period=2, threads=3)
    """
    output, errors = output_of(python(script))
    assert output == "1\n" and "threads takes effect only in a process's first call" in errors


def test_long_horizons_are_forecast_a_few_series_at_a_time():
    # The first series fails, which ends the call after one slice. All the results would be 800 MB.
    code = """
    import pandas as pd, resource
    rows = pd.DataFrame({"unique_id": np.arange(4000).repeat(4), "y": np.arange(16000.0)})
    rows.loc[:3, "y"] = np.nan
    peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    before = peak()
    try:
        emmsp.forecast(rows, 5000, time_col=None, model="naive", level=[80, 95], on_error="raise")
    except emmsp.Error as error:
        print("'0'" in str(error), peak() - before)
    """
    names_the_first, megabytes = output_of(python(code))[0].split()
    assert names_the_first == "True"
    assert int(megabytes) < 200
