// Each command's columns and rows, on inputs whose answers can be worked out by hand.
#include "cli/fixtures.hpp"

using namespace emmsp::test;

TEST_CASE_METHOD(Workplace, "forecast continues the calendar in each format") {
  const std::string naive = " --model naive -H 2 --level none";
  const Lines csv = {"unique_id,ds,emmsp", "y,2023-03-01,28", "y,2023-03-02,28"};
  CHECK(lines("emmsp forecast ramp.csv" + naive) == csv);
  CHECK(lines("emmsp forecast" + naive + " --value y - < ramp.csv") == csv);
  CHECK(lines("emmsp forecast ramp.csv -o out.csv" + naive).empty());
  CHECK(split(read("out.csv"), '\n') == csv);
  CHECK(lines("emmsp forecast ramp.csv --format json" + naive).at(1) ==
        R"({"unique_id":"y","ds":"2023-03-01","emmsp":28},)");
  CHECK(lines("emmsp forecast ramp.csv --format table" + naive).at(1) ==
        "y          2023-03-01     28");
  CHECK(lines("emmsp forecast ramp.csv --cutoff 2023-02-20" + naive).at(1) == "y,2023-02-21,20");
  CHECK(lines("emmsp forecast ramp.csv --floor 30" + naive).at(1) == "y,2023-03-01,30");
  CHECK(has(lines("emmsp forecast wave.csv --format json").at(1), R"("ds":601,)"));
}

TEST_CASE_METHOD(Workplace, "forecast gives ordered bounds for each level") {
  const Lines rows = lines("emmsp forecast wave.csv");
  REQUIRE(rows.size() == 13);
  CHECK(rows[0] == "unique_id,ds,emmsp,emmsp-lo-80,emmsp-hi-80,emmsp-lo-95,emmsp-hi-95");
  const std::vector ascending = {number(rows[1], 5), number(rows[1], 3), number(rows[1], 2),
                                 number(rows[1], 4), number(rows[1], 6)};
  CHECK(std::is_sorted(ascending.begin(), ascending.end()));
  CHECK(ascending.front() < ascending.back());
  CHECK(lines("emmsp forecast --level 99.5 wave.csv").at(0) ==
        "unique_id,ds,emmsp,emmsp-lo-99.5,emmsp-hi-99.5");
}

TEST_CASE_METHOD(Workplace, "a clean file gives no noise, and a repaired one a note") {
  for (const std::string command : {"forecast", "matches", "backtest", "tune", "inspect"}) {
    const Finished finished = run("emmsp " + command + " wave.csv");
    CHECK(finished.status == 0);
    CHECK_THAT(finished.err, Catch::Matchers::Equals(""));
  }
  const Finished gap = run("sed 300s/.*/NA/ wave.csv > gap.csv && emmsp forecast gap.csv");
  CHECK(gap.status == 0);
  CHECK(gap.err.starts_with("emmsp: note: gap.csv: "));
  CHECK(split(gap.err, '\n').size() == 1);
}

TEST_CASE_METHOD(Workplace, "matches names a window's first and last point") {
  write("echo.csv", "y\n9\n1\n5\n2\n7\n7\n8\n3\n12\n20\n14\n");  // The end is 2 * (1, 5, 2) + 10.
  const Lines rows =
      lines("emmsp matches echo.csv --model classic --window 3 --step 1 -H 1 --top 2");
  REQUIRE(rows.size() == 3);
  CHECK(rows[0] == "unique_id,member,rank,start,end,r,weight,slope,intercept");
  CHECK(rows[1].starts_with("y,classic,1,2,4,"));
  CHECK(number(rows[1], 5) == Approx(1));
  CHECK(number(rows[1], 7) == Approx(2));
  CHECK(number(rows[1], 8) == Approx(10));
  CHECK(lines("emmsp matches wave.csv").at(1).ends_with(",,"));
}

TEST_CASE_METHOD(Workplace, "backtest scores and writes its predictions") {
  const std::string command =
      "emmsp backtest - --model naive -H 2 --origins 2 --level none --baselines none";
  const Lines scores = lines(command + " --predictions p.csv < ramp.csv");
  REQUIRE(scores.size() == 2);
  CHECK(scores[0] == "unique_id,model,origins,mae,rmse,smape,mase");
  CHECK(scores[1].starts_with("y,naive,2,1.5,"));
  CHECK(number(scores[1], 6) == Approx(1.5 / 7));
  CHECK(read("p.csv") ==
        "unique_id,ds,cutoff,y,emmsp\n"
        "y,2023-02-25,2023-02-24,25,24\ny,2023-02-26,2023-02-24,26,24\n"
        "y,2023-02-27,2023-02-26,27,26\ny,2023-02-28,2023-02-26,28,26\n");
  CHECK(lines("sed s/,27/,/ ramp.csv | " + command + " --predictions p.json").size() == 2);
  CHECK(has(read("p.json"), R"("ds":"2023-02-27","cutoff":"2023-02-26","y":null,"emmsp":26})"));
}

TEST_CASE_METHOD(Workplace, "a backtest lists no row for the hour that the clocks skipped") {
  write("in.csv",
        "ds,y\n2024-03-28T00:00+01:00,1\n2024-03-30T23:00+01:00,2\n2024-03-31T00:00+01:00,3\n"
        "2024-03-31T01:00+01:00,4\n2024-03-31T03:00+02:00,5\n2024-03-31T04:00+02:00,6\n");
  const Lines scores = lines(
      "emmsp backtest in.csv --tz Europe/Berlin --model naive -H 3 --origins 1 --level none "
      "--baselines none "
      "--predictions p.csv");
  CHECK(scores.at(1).starts_with("y,naive,1,1.5,"));
  CHECK(read("p.csv") ==
        "unique_id,ds,cutoff,y,emmsp\n"
        "y,2024-03-31 03:00:00+02:00,2024-03-31 01:00:00+01:00,5,4\n"
        "y,2024-03-31 04:00:00+02:00,2024-03-31 01:00:00+01:00,6,4\n"
        "y,2024-03-31 05:00:00+02:00,2024-03-31 01:00:00+01:00,,4\n");
}

TEST_CASE_METHOD(Workplace, "records are added up before they are forecast") {
  CHECK(lines("emmsp forecast ramp.csv --freq W --agg sum --model naive -H 1 --level none") ==
        Lines{"unique_id,ds,emmsp", "y,2023-02-27,161"});
}

TEST_CASE_METHOD(Workplace, "a backtest's prediction is the forecast from its cutoff") {
  const Lines scores = lines("emmsp backtest wave.csv --origins 1 --predictions p.csv");
  REQUIRE(scores.size() == 5);
  CHECK(scores[0] == "unique_id,model,origins,mae,rmse,smape,mase,cover-80,cover-95");
  const Lines predicted = split(read("p.csv"), '\n');
  const Lines forecast = lines("emmsp forecast wave.csv --cutoff 588");
  REQUIRE(predicted.size() == forecast.size());
  for (std::size_t row = 1; row < forecast.size(); ++row) {
    for (std::size_t column = 2; column < 7; ++column) {
      CHECK(number(predicted[row], column + 2) == Approx(number(forecast[row], column)));
    }
  }
}

TEST_CASE_METHOD(Workplace, "one bad series does not stop the others") {
  const Finished forecast = run("emmsp forecast shops.csv --model naive -H 1 --level none");
  CHECK(forecast.status == 3);
  CHECK(forecast.out == "unique_id,ds,emmsp\na,2023-03-01,28\n'=c,2023-03-01,84\n");
  CHECK(has(forecast.err, "series 'b'"));
  CHECK(has(forecast.err, "closed"));
  CHECK(has(forecast.err, "1 of 3 series failed"));

  const Finished backtest =
      run("emmsp backtest shops.csv --model naive -H 1 --origins 3 --baselines none");
  CHECK(backtest.status == 3);
  CHECK(split(backtest.out, '\n').back().starts_with(",naive,3,2,2,"));  // The mean of 1 and 3.

  expect_refusal("emmsp backtest shops.csv -H 100 -o out.csv", 1, "all 3 series failed");
  CHECK(files().size() == 3);
}

TEST_CASE_METHOD(Workplace, "more series than one call takes keep their order and their errors") {
  const Finished finished =
      run(R"(seq 17000 | awk '{ print "s" $1 ",1," ($1 == 16999 ? "x" : $1) }' |)"
          "emmsp forecast - --layout rows --model naive -H 1 --level none");
  CHECK(finished.status == 3);
  CHECK(has(finished.err, "series 's16999'"));
  std::string expected = "unique_id,ds,emmsp\n";
  for (int i = 1; i <= 17'000; ++i) {
    if (i != 16'999) expected += "s" + std::to_string(i) + ",3," + std::to_string(i) + "\n";
  }
  CHECK((finished.out == expected));
}

TEST_CASE_METHOD(Workplace, "tune marks the window with the least error") {
  const Lines rows = lines("emmsp tune wave.csv --windows 12:36:12");
  REQUIRE(rows.size() == 4);
  CHECK(rows[0] == "unique_id,window,mae-choose,mae-check,chosen");
  const auto best =
      std::min_element(rows.begin() + 1, rows.end(),
                       [](const auto& a, const auto& b) { return number(a, 2) < number(b, 2); });
  for (auto row = rows.begin() + 1; row != rows.end(); ++row) {
    CHECK(number(*row, 1) == 12 * (row - rows.begin()));
    CHECK(field(*row, 4) == (row == best ? "1" : "0"));
  }
}

TEST_CASE_METHOD(Workplace, "inspect gives the periods without starting Kokkos") {
  const Lines rows = lines(R"(emmsp inspect "$EMMSP_CHECKOUT/data/bike_sharing.csv" --device 999)");
  CHECK(rows.front() == "key,value");
  CHECK(rows.back() == "periods,\"24,168\"");
  CHECK(lines("emmsp inspect wave.csv").back() == "periods,12");
  CHECK(lines("emmsp inspect wave.csv --period none").back() == "periods,none");
  CHECK(run("emmsp info --device 999").status != 0);
}

TEST_CASE_METHOD(Workplace, "points a tenth of a second apart get their period from the values") {
  const std::string stamp =
      R"(awk 'NR > 1 { printf "2024-01-01 00:00:%06.3f,%s\n", (NR - 2) / 10, $1 }')";
  CHECK(lines(stamp + " wave.csv | emmsp inspect -").back() == "periods,12");
  CHECK(lines(stamp + " wave.csv | emmsp forecast -").size() == 13);
}

TEST_CASE_METHOD(Workplace, "info describes the build") {
  const Finished info = run("emmsp info --threads 1");
  CHECK_THAT(info.err, Catch::Matchers::Equals(""));
  for (const char* row : {"key,value\nversion,", "\nkokkos version,", "\nbackend,", "\ndevice,",
                          "\nthreads,1\n", "\nscratch bytes,", "\ninstruction set,"}) {
    CHECK(has(info.out, row));
  }
}

TEST_CASE("series beyond the first slice keep their names, and count in the means") {
  const Workplace place;
  const Lines lines = place.lines(
      "awk 'BEGIN { for (i = 1; i <= 17000; i++) print \"s\" i \",0,\" i }' > many.csv\n"
      "emmsp backtest many.csv --layout rows -H 1 --model naive --baselines none --level none "
      "--predictions past.csv | tail -n 2\n"
      "tail -n 1 past.csv");
  REQUIRE(lines.size() == 3);
  CHECK(lines[0] == "s17000,naive,1,17000,17000,200,");
  CHECK(lines[1] == ",naive,1,8500.5,8500.5,200,");
  CHECK(lines[2] == "s17000,2,1,17000,0");
}

TEST_CASE("dates that would pass the year 9999 are refused before any row") {
  Workplace().expect_refusal("emmsp forecast ramp.csv --freq M -H 99000", 1, "9999");
}

TEST_CASE_METHOD(Workplace, "without timestamps, ds goes on from the file's own numbers") {
  const std::string forecast = "' | emmsp forecast - --model naive -H 1 --level none";
  CHECK(lines("printf 'ds,y\\n0,4\\n10,5\\n20,6\\n" + forecast).at(1) == "y,30,6");
  CHECK(lines("printf 'y\\nNA\\nNA\\n5\\n6\\n" + forecast).at(1) == "y,5,6");
}
