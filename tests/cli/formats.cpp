// Workbooks, Parquet and --pivot. tests/python/test_formats.py reads them with other programs.
#include "cli/fixtures.hpp"

namespace emmsp::test {

TEST_CASE("a pivot has a column for each time and a row for each measure") {
  const Workplace place;
  place.write("two.csv", "id,ds,y\na,2024-02,1\na,2024-03,2\nb,2024-01,5\nb,2024-02,7\n");
  CHECK(
      place.lines("emmsp forecast two.csv --model naive -H 2 --level none --pivot") ==
      Lines{"unique_id,measure,2024-03-01,2024-04-01,2024-05-01", "a,emmsp,,2,2", "b,emmsp,7,7,"});
  const std::string forecast = "emmsp forecast wave.csv -H 3 --quantiles 10 --model naive";
  const Lines plain = place.lines(forecast), pivoted = place.lines(forecast + " --pivot");
  REQUIRE(pivoted.size() == 7);
  for (std::size_t measure = 0; measure < 6; ++measure) {
    for (std::size_t step = 0; step <= 3; ++step)
      CHECK(field(pivoted[1 + measure], 1 + step) == field(plain[step], 2 + measure));
  }
}

TEST_CASE("a batch's pivot is the command's") {
  const Workplace place;
  const std::string flags =
      " shops.csv --model naive -H 9 --pivot --totals --split-id --since 2023-02-26";
  place.run("emmsp batch --out all" + flags);
  const Lines rows = split(place.read("all/forecasts.csv"), '\n');
  CHECK(rows.size() > 10);
  CHECK(rows == split(place.run("emmsp forecast" + flags).out, '\n'));
  place.expect_refusal("emmsp batch ramp.csv --out scores --backtest --pivot", 2, "no meaning");
}

TEST_CASE("a workbook that was written reads back as the same rows") {
  const Workplace place;
  const std::string forecast = "emmsp forecast shops.csv --model seasonal-naive -H 9 --level none";
  const std::string again = " --model seasonal-naive --format json --level none";
  const Finished written = place.run(forecast + " -o out.xlsx");
  CHECK(written.status == 3);
  CHECK(!has(written.err, "apostrophe"));
  place.run(forecast + " | tr -d \\' > out.csv");
  const Lines expected = place.lines("emmsp forecast out.csv" + again);
  CHECK(place.lines("emmsp forecast out.xlsx" + again) == expected);
  CHECK(place.lines("cat out.xlsx | emmsp forecast -" + again) == expected);
  CHECK(has(place.run("emmsp inspect out.xlsx").out, "format,workbook\nsheet,Forecast\n"));
  CHECK(place.lines("emmsp batch out.xlsx --out all -q --model naive && cat all/forecasts.csv") ==
        place.lines("emmsp forecast out.csv --model naive"));
}

TEST_CASE("more than a sheet holds is refused before any series is forecast") {
  const Workplace place;
  place.run("for n in {1..18}; do printf '%s,2023-02-0%s,1\\n' $n 1 $n 2 >> shops.csv; done");
  const std::vector<std::string> before = place.files();
  // Had any series been tried, the bad one would have given its own error.
  const Finished rows = place.run("emmsp forecast shops.csv -H 60000 -o out.xlsx");
  CHECK(rows.status == 2);
  CHECK(has(rows.err, "1200001 rows"));
  CHECK(!has(rows.err, "closed"));
  place.expect_refusal("emmsp forecast ramp.csv -H 17000 --pivot -o out.xlsx", 2, "17002 columns");
  place.expect_refusal("emmsp info -o out.xlsx", 2, "only CSV");
  place.expect_refusal(
      "emmsp backtest $EMMSP_CHECKOUT/data/bike_sharing.csv -H 200 --origins all --stride 1 "
      "--predictions out.xlsx",
      2, "a sheet holds 1048576");
  CHECK(place.files() == before);
}

TEST_CASE("Parquet reads back as it was written, or the build says how to get it") {
  const Workplace place;
  const std::string forecast = "emmsp forecast ramp.csv --model seasonal-naive -H 9 --level none";
  const Finished written = place.run(forecast + " -o out.parquet");
  if (written.status == 0) {
    CHECK(place.lines("emmsp forecast out.parquet --model naive") ==
          place.lines(forecast + " | emmsp forecast - --model naive"));
    return;
  }
  CHECK(has(written.err, "libparquet"));
  place.write("in.parquet", "PAR1\x15\x04");
  place.expect_refusal("emmsp forecast in.parquet", 1, "libparquet");
}

}  // namespace emmsp::test
