// What an output's name means, and which files it may not replace.
#include "cli/fixtures.hpp"

namespace emmsp::test {

TEST_CASE("an output's name sets its format") {
  const Workplace place;
  const std::string forecast = "emmsp forecast ramp.csv --model naive ";
  CHECK(place.lines(forecast + "-o out.JSON; cat out.JSON") ==
        place.lines(forecast + "--format json"));
  CHECK(place.lines(forecast + "-o out.json --format csv; cat out.json") == place.lines(forecast));
  CHECK(place.lines(forecast + "-o out.txt; cat out.txt") == place.lines(forecast));
  const std::vector<std::string> before = place.files();
  for (const char* flag :
       {"-o out.xls", "-o out.feather", "-o out.csv.gz", "--predictions out.ods"})
    place.expect_refusal(std::string("emmsp backtest ramp.csv ") + flag, 2, "does not write");
  CHECK(place.files() == before);
}

TEST_CASE("no output replaces the config file") {
  const Workplace place;
  const std::string text = "horizon = 3\n";
  place.write("job.toml", text);
  for (const std::string flag : {"-o", "--report", "--predictions"}) {
    place.expect_refusal("emmsp backtest ramp.csv --config job.toml " + flag + " ./job.toml", 2,
                         "--config and " + flag + " are both");
  }
  CHECK(place.read("job.toml") == text);
}

TEST_CASE("an id that CSV changes gets a note") {
  const Workplace place;
  place.write("ids.csv", "id,y\n-A1,1\n-A1,2\n-5,1\n-5,2\n");
  const Finished csv = place.run("emmsp forecast ids.csv --model naive");
  CHECK(has(csv.out, "'-A1,"));
  CHECK(has(csv.err, "series '-A1': CSV puts an apostrophe"));
  CHECK(!has(csv.err, "series '-5': CSV"));
  CHECK(has(place.run("emmsp batch ids.csv --model naive --out all").err, "apostrophe"));
  CHECK(!has(place.run("emmsp forecast ids.csv --model naive --format json").err, "apostrophe"));
}

}  // namespace emmsp::test
