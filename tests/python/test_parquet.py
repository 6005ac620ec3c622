"""Parquet reads as the clean CSV, and is written as other programs expect.

The wheel's command does this through pyarrow. .ci/parquet runs the same tests on a build with
Arrow's own library.
"""

import decimal
import io
import subprocess

import emmsp
import numpy as np
import pandas as pd
import pytest
from helpers import assert_same, output_of, read_output, wave

pq = pytest.importorskip("pyarrow.parquet")
pl = pytest.importorskip("polars")


@pytest.fixture
def same_as_csv(program, tmp_path):
    """Checks the output for in.parquet against that for a frame's CSV file."""

    def check(frame, *flags):
        frame.to_csv(tmp_path / "clean.csv", index=False)
        wanted = output_of(program, "forecast", tmp_path / "clean.csv", *flags)
        assert output_of(program, "forecast", tmp_path / "in.parquet", *flags) == wanted

    return check


def as_decimals(frame):
    return [decimal.Decimal(f"{y:.2f}") for y in frame["y"]]


WRITERS = {
    "pandas": lambda frame, path: frame.to_parquet(path, row_group_size=50),
    "polars": lambda frame, path: pl.from_pandas(frame).write_parquet(path),
    "an index": lambda frame, path: frame.set_index(["unique_id", "ds"]).to_parquet(path),
    "old row numbers": lambda frame, path: frame.set_axis(frame.index**2).to_parquet(path),
    "dates": lambda frame, path: frame.assign(ds=frame["ds"].dt.date).to_parquet(path),
    "text": lambda frame, path: frame.astype(str).to_parquet(path),
    "dates as text": lambda frame, path: frame.astype({"ds": str}).to_parquet(path),
    "narrow": lambda frame, path: frame.astype({"unique_id": "category", "y": "f4"}).to_parquet(
        path
    ),
    "decimals": lambda frame, path: frame.assign(y=as_decimals(frame)).to_parquet(path),
    "old stamps": lambda frame, path: frame.to_parquet(path, use_deprecated_int96_timestamps=True),
    "other types": lambda frame, path: frame.assign(
        tags=[["a"]] * len(frame), key=b"\xff"
    ).to_parquet(path),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_each_way_to_store_a_table(same_as_csv, sales, tmp_path, writer):
    sales = sales.assign(y=(sales["y"] - 50).round(2))
    WRITERS[writer](sales, tmp_path / "in.parquet")
    same_as_csv(sales)


@pytest.mark.parametrize(
    "flags",
    [
        "--id shop,item --value sold",
        "--id shop,item --value sold --exog price,promo --cutoff 2024-03-01",
        "--id shop,item --value sold --exog weather --cutoff 2024-03-01",
        "--id shop,item --value all --cutoff 2024-02 --na 3",
        "--id shop --value sold --freq W --agg sum",
        "--id item --freq M --agg count",
    ],
)
def test_options_mean_what_they_do_for_csv(same_as_csv, tmp_path, flags):
    """The table is longer than the sample that detection takes."""
    random = np.random.default_rng(4)
    keys = {"day": pd.date_range("2022-01-01", "2024-03-31"), "shop": [7, 12], "item": ["a", "b,c"]}
    frame = pd.MultiIndex.from_product(keys.values(), names=list(keys)).to_frame(index=False)
    frame["sold"] = random.poisson(9, len(frame)) * np.where(frame.index % 97 == 50, np.nan, 1)
    frame["price"] = random.uniform(1, 2, len(frame))
    frame["promo"] = random.random(len(frame)) < 0.1
    frame["weather"] = random.choice(["sun", "rain"], len(frame))
    frame.to_parquet(tmp_path / "in.parquet")
    same_as_csv(frame, "-H", 3, *flags.split())


def test_a_folder_of_parts_is_one_table(program, same_as_csv, sales, tmp_path):
    sales = sales.replace({"north": "north/east"}).sort_values(["unique_id", "ds"])
    folder = tmp_path / "in.parquet"
    for rows in (sales[::2], sales[1::2]):
        rows.to_parquet(folder, partition_cols=["unique_id"], index=False)
    (folder / "_SUCCESS").touch()
    same_as_csv(sales)
    output_of(program, "batch", folder, "--out", tmp_path / "out")
    wanted = output_of(program, "forecast", folder)
    assert (tmp_path / "out" / "forecasts.csv").read_bytes() == wanted
    (part := next(folder.glob("*west/*"))).write_bytes(b"PAR1")
    with pytest.raises(AssertionError, match=f"{part.name}: this Parquet file cannot be read"):
        output_of(program, "forecast", folder)


STORED = {
    "typed": lambda frame: frame,
    "text": lambda frame: frame.astype(str),
    "decimals": lambda frame: frame.assign(y=as_decimals(frame)),
    "words": lambda frame: frame.assign(weather=np.where(frame.index % 7 < 2, "rain", "sun")),
    "no times": lambda frame: frame[["y"]],
    "day first": lambda frame: frame.assign(ds=frame["ds"].dt.strftime("%d/%m/%Y %H:%M")),
}


@pytest.mark.parametrize("stored", STORED)
def test_only_the_columns_in_use_are_read(same_as_csv, tmp_path, stored):
    frame = STORED[stored](wave(pd.date_range("2020-01-01", periods=20_000, freq="h")))
    path = tmp_path / "in.parquet"
    frame.assign(spare=np.sqrt(frame.index)).to_parquet(path, row_group_size=15_000)
    spare = pq.read_metadata(path).row_group(1).column(frame.shape[1])
    with path.open("r+b") as file:
        file.seek(spare.dictionary_page_offset)
        file.write(b"\xff" * spare.total_compressed_size)
    with pytest.raises(OSError):
        pq.read_table(path)
    factors = ["--past-exog", "weather"] if stored == "words" else []
    same_as_csv(frame, "--model", "naive", *factors)


def test_a_bad_row_fails_its_series_alone(program, sales, tmp_path):
    sales.loc[5, "ds"] = pd.NaT
    sales.to_parquet(tmp_path / "in.parquet")
    words = [program, "forecast", tmp_path / "in.parquet"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == 3
    assert "row 6:" in done.stderr
    assert set(read_output(io.StringIO(done.stdout))["unique_id"]) == {"east", "north"}


def test_a_columns_zone_is_followed(program, tmp_path):
    frame = wave(pd.date_range("2024-03-20", "2024-03-30 20:00", freq="h", tz="Europe/Berlin"))
    frame.to_parquet(tmp_path / "in.parquet")
    frame.to_csv(tmp_path / "clean.csv", index=False)
    wanted = output_of(program, "forecast", tmp_path / "clean.csv", "--tz", "Europe/Berlin")
    assert output_of(program, "forecast", tmp_path / "in.parquet") == wanted
    output_of(program, "forecast", tmp_path / "in.parquet", "-o", tmp_path / "out.parquet")
    assert_same(pd.read_parquet(tmp_path / "out.parquet"), read_output(io.BytesIO(wanted)))


def test_what_is_written_has_every_digit_and_nulls(program, command, sales, tmp_path):
    scores, rows = tmp_path / "scores.parquet", tmp_path / "rows.parquet"
    wanted = command("backtest", sales, "--origins", 3, "--predictions", tmp_path / "rows.csv")
    flags = ["--origins", 3, "-o", scores, "--predictions", rows]
    output_of(program, "backtest", tmp_path / "input.csv", *flags)
    assert_same(pl.read_parquet(rows), read_output(tmp_path / "rows.csv"))
    assert pq.read_table(scores)["unique_id"].null_count == wanted["unique_id"].isna().sum() > 0
    np.testing.assert_array_equal(pd.read_parquet(scores)["mae"], wanted["mae"])


def test_python_reads_it_too(sales, tmp_path):
    sales.to_parquet(tmp_path / "in.parquet")
    assert emmsp.read(tmp_path / "in.parquet")["y"].tolist() == sales["y"].tolist()
