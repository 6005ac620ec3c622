"""A frame's own zone, and the option tz. pandas is the oracle for the clocks."""

import zoneinfo

import emmsp
import numpy as np
import pandas as pd
import pytest
from helpers import as_pandas

BERLIN = "Europe/Berlin"
EVENINGS = ["2024-03-30 20:00", "2024-10-26 20:00"]


def peaked(times):
    return pd.DataFrame({"ds": times, "y": np.where(times.hour == 8, 100.0, 20.0)})


def hours_around(evening, zone=BERLIN):
    """A month up to that evening, and the 48 hours after it."""
    past = pd.date_range(end=evening, periods=24 * 30, freq="h", tz=zone)
    return past, pd.date_range(past[-1], periods=49, freq="h")[1:]


def assert_peaks(result, coming):
    result = as_pandas(result)
    assert result["ds"].tolist() == coming.tolist()
    np.testing.assert_allclose(result["emmsp"], peaked(coming)["y"], atol=3)


@pytest.mark.parametrize("evening", EVENINGS)
def test_a_peak_keeps_its_local_hour(convert, evening):
    past, coming = hours_around(evening)
    assert_peaks(emmsp.forecast(convert(peaked(past)), h=48), coming)
    in_utc = peaked(past).assign(ds=past.tz_convert("UTC"))
    assert_peaks(emmsp.forecast(convert(in_utc), h=48, tz=BERLIN), coming)
    whole = convert(peaked(past.append(coming)))
    tested = as_pandas(emmsp.cross_validation(whole, h=48, quiet=True))
    assert_peaks(tested, pd.date_range(tested["cutoff"][0], periods=49, freq="h")[1:])


def test_a_zone_of_the_standard_library():
    past, coming = hours_around(EVENINGS[0], zoneinfo.ZoneInfo(BERLIN))
    assert_peaks(emmsp.forecast(peaked(past), h=48), coming)


@pytest.mark.parametrize("evening", EVENINGS)
def test_tz_for_times_without_a_zone(evening, tmp_path):
    past, coming = hours_around(evening)
    rows = peaked(past)
    naive = emmsp.forecast(rows.assign(ds=past.tz_localize(None)), h=48, tz=BERLIN)
    assert_peaks(naive, coming.tz_localize(None))
    epochs = emmsp.forecast(rows.assign(ds=past.as_unit("s").asi8), h=48, tz=BERLIN)
    assert_peaks(epochs.assign(ds=pd.to_datetime(epochs["ds"], unit="s", utc=True)), coming)
    rows.to_csv(tmp_path / "rows.csv", index=False)
    assert_peaks(emmsp.forecast(tmp_path / "rows.csv", h=48, tz=BERLIN), coming)
    assert_peaks(emmsp.forecast(emmsp.read(tmp_path / "rows.csv", tz=BERLIN), h=48), coming)


def test_a_bad_zone(convert):
    for times in (hours_around(EVENINGS[0])[0], pd.date_range("2024-01-01", periods=50)):
        with pytest.raises(emmsp.Error, match="tz takes a zone"):
            emmsp.forecast(convert(peaked(times)), tz="Europe/Bern")


def priced(times):
    """Both passes of a repeated hour have one price."""
    wall_clock = times.tz_localize(None).as_unit("s").asi8 // 3600
    price = (wall_clock**2 * 7919 % 97) / 10
    return pd.DataFrame({"ds": times, "price": price, "y": 100 - 5 * price})


@pytest.mark.parametrize("evening", EVENINGS)
def test_hourly_factors_in_any_zone(evening):
    past, coming = hours_around(evening)
    future = priced(coming).drop(columns="y")
    expected = emmsp.forecast(priced(past), h=48, X_df=future, quiet=True)
    assert np.corrcoef(expected["emmsp"], priced(coming)["y"])[0, 1] > 0.98
    for times in (coming.tz_convert("Asia/Tokyo"), coming.tz_localize(None)):
        for rows in (future.assign(ds=times), future.assign(ds=times).drop_duplicates("ds")):
            result = emmsp.forecast(priced(past), h=48, X_df=rows, quiet=True)
            pd.testing.assert_frame_equal(result, expected)


@pytest.mark.parametrize("zone", [BERLIN, "America/New_York", "Pacific/Auckland"])
def test_daily_factors_in_any_zone(convert, zone):
    rows = priced(pd.date_range("2024-01-01", periods=104, tz=zone))
    past, future = convert(rows[:66]), rows[66:].drop(columns="y")
    dates = future["ds"].dt.tz_localize(None)
    expected = as_pandas(
        emmsp.forecast(past, h=36, X_df=convert(future.assign(ds=dates)), quiet=True)
    )
    np.testing.assert_allclose(expected["emmsp"], rows["y"][66:102], rtol=0.1)
    in_others = [future["ds"].dt.tz_convert(other) for other in ("UTC", "America/Los_Angeles")]
    for times in (*in_others, dates.dt.tz_localize("UTC")):
        result = emmsp.forecast(past, h=36, X_df=convert(future.assign(ds=times)), quiet=True)
        pd.testing.assert_frame_equal(as_pandas(result), expected)
