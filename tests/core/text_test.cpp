#include <cstdlib>

#include "core/setting.hpp"
#include "core/spelling.hpp"
#include "core/wording.hpp"
#include "support/catch.hpp"

using namespace emmsp;

TEST_CASE("A setting is a number only if all of it is one") {
  CHECK(number_from<int>("24") == 24);
  CHECK(number_from<int>("-3") == -3);
  CHECK(number_from<double>("1e9") == 1e9);
  for (const char* bad : {"", " 1", "1 ", "1.5", "24h", "2147483648"}) {
    INFO(bad);
    CHECK_FALSE(number_from<int>(bad).has_value());
  }
  CHECK_FALSE(number_from<double>("1e999").has_value());
}

TEST_CASE("A variable that is not set reads as empty") {
  ::setenv("EMMSP_TEST_VARIABLE", "8", 1);
  CHECK(std::string(environment("EMMSP_TEST_VARIABLE")) == "8");
  ::unsetenv("EMMSP_TEST_VARIABLE");
  CHECK(environment("EMMSP_TEST_VARIABLE").empty());
}

TEST_CASE("Only a count of one is singular") {
  CHECK(count_of(0, "row") == "0 rows");
  CHECK(count_of(1, "row") == "1 row");
  CHECK(count_of(21, "row") == "21 rows");
}

TEST_CASE("A suggestion is close to what was typed") {
  const std::vector<std::string> words = {"horizon", "model", "neighbors", "id", "na"};
  CHECK(nearest_word("horizn", words) == "horizon");
  CHECK(nearest_word("mdoel", words) == "model");
  CHECK(nearest_word("Neighbours", words) == "neighbors");
  CHECK(nearest_word("hor", words) == "horizon");
  CHECK(nearest_word("verbose", words).empty());
  CHECK(nearest_word("x", words).empty());
}
