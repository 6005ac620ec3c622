// How the rows of one step become one word.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "core/words.hpp"

namespace emmsp::grid {

/// Counts words by their indices into a column's list.
class WordTally {
 public:
  [[nodiscard]] bool empty() const { return counts_.empty(); }
  void clear() { counts_.clear(); }

  void add(double index, double rows) {
    const auto found = std::ranges::find(counts_, index, &Count::first);
    if (found == counts_.end()) {
      counts_.emplace_back(index, rows);
    } else {
      found->second += rows;
    }
  }

  /// The commonest word, or of several the first in the alphabet, so the rows' order plays no
  /// part. A word for "nothing" gives way to any other, so that a week keeps its one holiday.
  [[nodiscard]] double commonest(std::span<const std::string> words) const {
    const auto rank = [&](const Count& count) {
      const std::string& word = words[static_cast<std::size_t>(count.first)];
      return std::tuple<bool, double, const std::string&>(is_one_of(lowercase(word), "none no 0"),
                                                          -count.second, word);
    };
    return counts_.size() == 1 ? counts_[0].first : std::ranges::min(counts_, {}, rank).first;
  }

 private:
  using Count = std::pair<double, double>;

  std::vector<Count> counts_;
};

}  // namespace emmsp::grid
