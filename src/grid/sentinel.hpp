// Notices values such as -999, which may stand for "missing".
#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>

#include "grid/vocabulary.hpp"

namespace emmsp::grid {

class SentinelWatch {
 public:
  void add(double value) {
    lowest_.add(value);
    negated_highest_.add(-value);
  }

  /// A warning if such a value lies far from the rest, or is the only one.
  [[nodiscard]] std::optional<std::string> warning(const Vocabulary& words) const;

 private:
  /// The two lowest distinct values. NaN fails every comparison, so gaps are ignored.
  struct Lowest {
    double value = std::numeric_limits<double>::infinity();
    double next = std::numeric_limits<double>::infinity();
    std::size_t count = 0;  ///< Of `value`.

    void add(double other) {
      if (other < value) *this = {other, value, 0};
      if (other == value) ++count;
      if (other > value && other < next) next = other;
    }
  };

  Lowest lowest_;
  Lowest negated_highest_;
};

std::optional<std::string> sentinel_warning(std::span<const double> values,
                                            const Vocabulary& words);

}  // namespace emmsp::grid
