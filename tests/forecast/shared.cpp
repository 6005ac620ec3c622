// Real series and their reference forecasts, from $EMMSP_SHARED or ../shared. They are other
// people's data and no part of the project, so these tests are skipped where it is absent.
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "samples.hpp"
#include "support/catch.hpp"
#include "support/skip.hpp"

using namespace samples;
using emmsp::Model;

namespace {

std::vector<Values> read_columns(const std::string& file, bool has_header) {
  std::ifstream in(emmsp::test::shared_folder() / file);
  std::vector<Values> table;
  std::string line;
  if (has_header) std::getline(in, line);
  while (std::getline(in, line)) {
    std::istringstream cells(line);
    std::size_t column = 0;
    for (std::string cell; std::getline(cells, cell, ','); ++column) {
      table.resize(std::max(table.size(), column + 1));
      table[column].push_back(std::strtod(cell.c_str(), nullptr));
    }
  }
  return table;
}

void check_expected(const emmsp::Forecast& forecast, const std::string& file) {
  const std::vector<Values> expected = read_columns("expected/" + file, false);
  std::vector<Values> actual{forecast.values};
  for (const auto& band : forecast.intervals) actual.insert(actual.end(), {band.lower, band.upper});
  const double largest = *std::max_element(expected.at(0).begin(), expected.at(0).end());
  for (std::size_t column = 0; column < expected.size(); ++column) {
    CAPTURE(file, column);
    CHECK(distance(actual.at(column), expected[column]) <= 1e-6 * largest);
  }
}

}  // namespace

TEST_CASE("a real series gives classic's reference forecast") {
  if (emmsp::test::lacks_shared("expected")) return;
  const Values load = read_columns("data/pjme.csv", true).at(1);
  check_expected(emmsp::forecast(view(load, {24, 168}), {.model = Model::classic}),
                 "pjme.classic.csv");
  CHECK(emmsp::find_periods({.values = load}) == Periods{24});
}
