// Tells a factor of words from one of numbers with a few mistyped cells, and lists its words.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/message.hpp"
#include "io/detect/settings.hpp"

namespace emmsp::io {

/// A cell of a column of words, or nothing if it is missing. `none` is a word here, as in a column
/// of holidays, and the code 3.0 is 3.
std::optional<std::string_view> word_in(std::string_view cell, const ReadSettings& settings);

/// The index of a cell's word among the sorted `words`: NaN if the cell is missing, and nothing if
/// its word is not there.
std::optional<double> read_word(std::string_view cell, std::span<const std::string> words,
                                const ReadSettings& settings);

/// Looks at the cells of one column.
class WordSurvey {
 public:
  explicit WordSurvey(const ReadSettings& settings) : settings_(settings) {}

  void add(std::string_view cell, std::size_t rows = 1);

  /// Whether add() would list this cell's word for the first time.
  [[nodiscard]] bool is_new(std::string_view cell) const;

  /// Words must outnumber the numbers, both in cells and in kinds, or there must be at most one
  /// number, such as 0 for no holiday. TRUE and FALSE count as numbers.
  [[nodiscard]] bool holds_words() const;

  [[nodiscard]] bool has_several_numbers() const { return numbers_.kinds > 1; }

  /// Whether reading the cells as numbers would lose any of their text.
  [[nodiscard]] bool has_text() const { return has_text_; }

  /// Whether there are more words than the limit. The list then stops growing.
  [[nodiscard]] bool is_full() const;

  /// Sorted, so that they do not depend on the rows' order.
  [[nodiscard]] std::vector<std::string> words() const;

  /// For a column that is_full().
  [[nodiscard]] static Message too_many(const std::string& column);

  /// For one that holds_words(): a note if most of its cells are a number, and else nothing.
  [[nodiscard]] Message note(const std::string& column) const;

 private:
  struct Count {
    std::size_t kinds = 0;
    std::size_t cells = 0;
  };

  const ReadSettings& settings_;
  /// Which of the counts below each word goes to.
  std::map<std::string, Count WordSurvey::*, std::less<>> words_;
  Count numbers_;
  Count texts_;
  Count nones_;  ///< Among numbers these are missing values.
  bool has_text_ = false;
};

}  // namespace emmsp::io
