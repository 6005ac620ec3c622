#pragma once

#include <random>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/sandbox.hpp"
#include "support/skip.hpp"

namespace emmsp::test {

using Lines = std::vector<std::string>;

/// A sandbox with three inputs:
/// - ramp.csv, 28 days of February 2023 with y = 1 to 28;
/// - wave.csv, 600 noisy points of period 12 without timestamps;
/// - shops.csv, a long file whose series "b" has a word among its numbers.
class Workplace : public Sandbox {
 public:
  Workplace() {
    std::string ramp = "ds,y\n";
    std::string shops = "unique_id,ds,y\n";
    for (int day = 1; day <= 28; ++day) {
      const std::string date = (day < 10 ? "2023-02-0" : "2023-02-") + std::to_string(day) + ",";
      ramp += date + std::to_string(day) + "\n";
      shops += "a," + date + std::to_string(day) + "\n";
      shops += "b," + date + (day == 20 ? "closed" : "5") + "\n";
      shops += "=c," + date + std::to_string(3 * day) + "\n";
    }
    write("ramp.csv", ramp);
    write("shops.csv", shops);
    std::mt19937 noise(1);
    std::string wave = "y\n";
    for (int i = 0; i < 600; ++i) {
      wave +=
          std::to_string(100 + 10 * std::abs(i % 12 - 6) + static_cast<int>(noise() % 11)) + "\n";
    }
    write("wave.csv", wave);
  }

  /// The output of a script that must succeed.
  [[nodiscard]] Lines lines(const std::string& script) const {
    const Finished finished = run(script);
    INFO(script << "\n" << finished.err);
    REQUIRE(finished.status == 0);
    return split(finished.out, '\n');
  }

  /// Checks that a script ends with `status` and prints nothing but a message with `words` in it.
  void expect_refusal(const std::string& script, int status, const std::string& words) const {
    const Finished finished = run(script);
    INFO(script << "\n" << finished.err);
    CHECK(finished.status == status);
    CHECK(finished.out.empty());
    CHECK(has(finished.err, words));
  }
};

inline std::string field(const std::string& line, std::size_t index) {
  return split(line + ",", ',').at(index);
}

inline double number(const std::string& line, std::size_t index) {
  return std::stod(field(line, index));
}

}  // namespace emmsp::test
