#include <cmath>

#include "commands/options/table.hpp"
#include "emmsp/emmsp.hpp"
#include "support/catch.hpp"

namespace emmsp::commands {
namespace {

Settings with(std::string_view name, const OptionWords& words) {
  Settings settings;
  set_option(*find_option(name), words, settings);
  return settings;
}

/// What a manifest holds for the option, if that alone is given.
RecordedValue recorded(std::string_view name, const OptionWords& words) {
  for (const auto& [key, value] : recorded_options(with(name, words))) {
    if (key == name) return value;
  }
  return {};
}

}  // namespace

TEST_CASE("A count is decimal, whole and positive") {
  CHECK(with("window", {"024"}).options.window == 24);
  CHECK(with("window", {"1e3"}).options.window == 1000);
  for (const char* bad : {"", "0", "-1", "1.5", "24h", "0x10", "nan", "inf", "3e9"}) {
    INFO(bad);
    CHECK_THROWS_AS(with("window", {bad}), Error);
  }
}

TEST_CASE("Periods, levels, quantiles and the floor take their words") {
  CHECK(with("period", {"24", " 168"}).periods.value() == std::vector{24, 168});
  CHECK(with("period", {"none"}).periods.value().empty());
  CHECK_FALSE(with("period", {"auto"}).periods.has_value());
  CHECK_THROWS_AS(with("period", {"24", "none"}), Error);
  CHECK(with("level", {"99.5", "50", "50"}).options.levels == std::vector{99.5, 50.0});
  CHECK(with("level", {"none"}).options.levels.empty());
  for (const char* bad : {"0.95", "100", "x"}) CHECK_THROWS_AS(with("level", {bad}), Error);
  CHECK(with("quantiles", {"0.5%"}).options.quantiles == std::vector{0.5});
  CHECK_THROWS_AS(with("quantiles", {"0.5"}), Error);
  CHECK_FALSE(with("floor", {"auto"}).options.floor.has_value());
  CHECK(with("floor", {"none"}).options.floor.value() == -INFINITY);
  CHECK(with("floor", {"-2.5"}).options.floor.value() == -2.5);
  CHECK_THROWS_AS(with("floor", {"nan"}), Error);
}

TEST_CASE("Windows are ranges or lists") {
  CHECK(with("windows", {"24:100:24"}).windows == std::vector{24, 48, 72, 96});
  CHECK(with("windows", {"9", "3:5", "4"}).windows == std::vector{3, 4, 5, 9});
  CHECK(with("windows", {"2147483647:2147483647:2147483647"}).windows.size() == 1);
  for (const char* bad : {"5:3", "1:9:0", "1:2:3:4", "1:", ":", "1:2000000000"}) {
    INFO(bad);
    CHECK_THROWS_AS(with("windows", {bad}), Error);
  }
}

TEST_CASE("Each model's word sets the model of that name") {
  for (const std::string_view word : find_option("model")->choices)
    CHECK(model_name(with("model", {std::string(word)}).options.model) == word);
}

TEST_CASE("Options are recorded as stored batches have them") {
  const auto check = [](std::string_view name, const OptionWords& words, const RecordedValue& as) {
    INFO(name);
    CHECK((recorded(name, words) == as));
  };
  check("horizon", {"007"}, 7);
  check("horizon", {"48h"}, "2D");
  check("period", {"4", "12"}, "4,12");
  check("level", {"none"}, std::vector<double>());
  check("quantiles", {"2.5", "50"}, std::vector{2.5, 50.0});
  check("floor", {"none"}, "none");
  check("ceiling", {"20"}, 20.0);
  check("summarize", {"sum"}, "sum:0");
  check("origins", {"all"}, "all");
  check("na", {"x"}, OptionWords{"x"});
  check("closed", {"auto"}, "auto");
  check("prefix-ids", {}, true);
  for (const char* name : {"period", "point", "floor", "calendar"}) check(name, {"auto"}, {});
  for (const char* name : {"quantiles", "ceiling", "summarize", "holidays", "scores"})
    check(name, {"none"}, {});
}

}  // namespace emmsp::commands
