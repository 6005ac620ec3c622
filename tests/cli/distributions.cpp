// The flags that shape a forecast's distribution, and those that score it.
#include <span>

#include "cli/fixtures.hpp"

using namespace emmsp::test;

TEST_CASE_METHOD(Workplace, "quantiles follow the intervals, and repeat their bounds") {
  for (const std::string model :
       {"auto", "analog", "structural", "classic", "seasonal-naive", "naive"}) {
    const Lines rows =
        lines("emmsp forecast wave.csv --level 80 --quantiles 90,10,50,10 --model " + model);
    CAPTURE(model);
    REQUIRE(rows.size() > 1);
    CHECK(rows[0] == "unique_id,ds,emmsp,emmsp-lo-80,emmsp-hi-80,emmsp-q-90,emmsp-q-10,emmsp-q-50");
    for (const std::string& row : std::span(rows).subspan(1)) {
      CHECK(Lines{field(row, 5), field(row, 6), field(row, 7)} ==
            Lines{field(row, 4), field(row, 3), field(row, 2)});
    }
  }
  CHECK(lines("emmsp forecast wave.csv --quantiles none --ceiling none") ==
        lines("emmsp forecast wave.csv"));
  CHECK(lines("emmsp backtest wave.csv --origins 1 --level none --quantiles 0.5,99.5 --scores crps "
              "--predictions p.csv >s.csv; head -n 1 p.csv") ==
        Lines{"unique_id,ds,cutoff,y,emmsp,emmsp-q-0.5,emmsp-q-99.5"});
}

TEST_CASE_METHOD(Workplace, "the ceiling holds in forecasts, and for a backtest's baselines") {
  CHECK(lines("emmsp forecast ramp.csv --ceiling 28.5 -H 3 --level none --point mean").back() ==
        "y,2023-03-03,28.5");
  const Lines scores = lines("emmsp backtest ramp.csv --ceiling 8 -H 1 --origins 1");
  REQUIRE(scores.size() == 5);
  for (const std::string& row : std::span(scores).subspan(1)) CHECK(number(row, 3) == 20);
}

TEST_CASE_METHOD(Workplace, "the point flag chooses between the median and the mean") {
  std::string sales = "y\n";
  std::mt19937 random(2);
  for (int i = 0; i < 120; ++i) sales += random() % 8 == 0 ? "6\n" : "0\n";
  write("sales.csv", sales);
  const auto point = [&](const std::string& flag) {
    return number(lines("emmsp forecast sales.csv --period none -H 1 " + flag).at(1), 2);
  };
  CHECK(point("--point median") == 0);
  CHECK(point("--point mean") == Approx(0.75).margin(0.5));
  CHECK(point("--point auto") == point("--point mean"));
  CHECK(point("") == point("--point mean"));
}

TEST_CASE_METHOD(Workplace, "extra scores are the last columns, in the order given") {
  const Lines rows = lines(
      "emmsp backtest ramp.csv --model naive -H 2 --origins 2 --level 80 --baselines none --scores "
      "bias,crps,wape,bias");
  REQUIRE(rows.size() == 2);
  CHECK(rows[0] == "unique_id,model,origins,mae,rmse,smape,mase,cover-80,bias,crps,wape");
  // The errors are 1, 2, 1 and 2, on the values 25 to 28.
  CHECK(number(rows[1], 8) == Approx(-600.0 / 106));
  CHECK(number(rows[1], 9) == Approx(0.04).margin(0.02));
  CHECK(number(rows[1], 10) == Approx(600.0 / 106));
}

TEST_CASE_METHOD(Workplace, "bad quantiles, points, ceilings and scores are refused") {
  for (const std::string bad : {"0", "100", "-5", "nan", "ten", "0.1,0.5,0.9", "none,50"}) {
    expect_refusal("emmsp forecast wave.csv --quantiles=" + bad, 2, "10,50,90");
  }
  for (const std::string bad : {"high", "nan", "inf", "1e999"}) {
    expect_refusal("emmsp forecast wave.csv --ceiling " + bad, 2, "ceiling");
  }
  expect_refusal("emmsp forecast wave.csv --ceiling 5 --floor 5", 2, "above the floor");
  expect_refusal("emmsp batch wave.csv --out out --ceiling 4 --floor 5", 2, "above the floor");
  expect_refusal("emmsp forecast wave.csv --point mode", 2, "median");
  expect_refusal("emmsp backtest wave.csv --scores mape", 2, "wape,bias,crps");
  expect_refusal("emmsp matches wave.csv --model structural", 2, "matches no windows");
}
