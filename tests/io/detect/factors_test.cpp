// Factors of words, and the roles that options give to factors.
#include <cmath>

#include "io/read.hpp"
#include "support/catch.hpp"

namespace emmsp::io {
namespace {

using Words = std::vector<std::string>;

/// A daily file whose column `x` has these cells.
Data with_cells(const Words& cells, ReadOptions options = {}) {
  std::string text = "ds,y,x\n";
  for (std::size_t i = 0; i < cells.size(); ++i)
    text += "2024-01-" + std::to_string(10 + i) + ',' + std::to_string(i) + ',' + cells[i] + '\n';
  options.values = {"y"};
  if (options.past_exog.empty()) options.exog = {"x"};
  return read_bytes("in.csv", text, options);
}

Words spelled(const Data& data) {
  Words words;
  for (const double index : data.factor(0, 0))
    words.push_back(std::isnan(index) ? "" : data.factor_words[0].at(static_cast<int>(index)));
  return words;
}

}  // namespace

TEST_CASE("a factor of words keeps each cell's word") {
  for (const Words& cells : {Words{"sun", "rain", "", "sun", "fog"}, Words{"", "", "x", "", "x"},
                             Words{"0", "0", "a", "0", "b"}, Words{"none", "Easter", "none"}})
    CHECK(spelled(with_cells(cells)) == cells);
}

TEST_CASE("a slip among numbers is an error, unless they are codes") {
  const Words cells{"1", "2", "3", "4o", "007"};
  CHECK_THROWS_WITH(with_cells(cells), Catch::Matchers::Matches(".*line 5.*--categorical.*"));
  ReadOptions codes;
  codes.categorical = {"x"};
  CHECK(spelled(with_cells(cells, codes)) == cells);
  CHECK(with_cells({"TRUE", "FALSE", "TRUE"}).factor_words[0].empty());
}

TEST_CASE("rows of one step give their commonest word, and a holiday outranks none") {
  ReadOptions weekly;
  weekly.freq = "W";
  weekly.agg = "mean";
  // The 10th is a Wednesday, so the weeks have five and seven rows.
  CHECK(spelled(with_cells(
            {"b", "a", "b", "c", "b", "none", "none", "none", "feast", "none", "none", "none"},
            weekly)) == Words{"b", "feast"});
}

TEST_CASE("options give factors their roles") {
  ReadOptions options;
  options.past_exog = {"x"};
  options.exog_fill = {"x:linear"};
  const FactorRole role = with_cells({"1", "2", "3"}, options).factor_roles.at(0);
  CHECK(role.is_past);
  CHECK(role.fill == Factor::Fill::linear);
  for (const char* bad : {"x:mean", "y:zero"}) {
    options.exog_fill = {bad};
    CHECK_THROWS_AS(with_cells({"1", "2", "3"}, options), Error);
  }
}

}  // namespace emmsp::io
