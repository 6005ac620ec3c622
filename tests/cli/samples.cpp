// Real exports, where a folder of them with the right answers is at hand.
#include "cli/fixtures.hpp"

using namespace emmsp::test;

TEST_CASE_METHOD(Workplace, "each sample export gives its next time and last value") {
  if (lacks_shared("inputs")) return;
  const std::string enter = "cd '" + absolute(shared_folder() / "inputs").string() + "' && ";
  for (const std::string& line : lines(enter + "tail -n +2 expected.tsv")) {
    INFO(line);
    const Lines sample = split(line, '\t');  // file, options, next time, last value
    const std::string command = "emmsp forecast --model naive -H 1 --level none ";
    Lines cells = split(lines(enter + command + sample.at(0) + " " + sample.at(1)).back(), ',');
    std::reverse(cells.begin(), cells.end());  // The id may hold commas.
    CHECK(cells.at(1) == sample.at(2));
    CHECK(std::stod(cells.at(0)) == Approx(std::stod(sample.at(3))));
  }
}
