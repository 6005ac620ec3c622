// Recognises a row or column of totals by adding up, with its name or its place as a sign.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/detect/table.hpp"

namespace emmsp::io {

/// Whether a label is what a spreadsheet's pivot table calls the total of everything.
bool is_grand_total(std::string_view label);

/// Whether it is what Excel writes above the labels of a pivot's rows.
bool is_pivot_corner(std::string_view cell);

/// "Sales" for a pivot's caption such as "Sum of Sales" or "Sum - Sales".
std::optional<std::string_view> measure_in(std::string_view caption);

/// Whether a label may be a total's. Products have such names too, so it settles nothing.
bool may_name_total(std::string_view label);

/// The mark that most of a sample's numbers show, for adding up before the full pass has settled
/// it.
char usual_decimal_mark(std::span<const Row> rows, char separator, const ReadSettings& settings);

/// A table's rows, or else its columns. An empty cell counts as 0.
class NumberLines {
 public:
  /// Adds up some of the lines, to compare them with another.
  class Sum {
   public:
    explicit Sum(const NumberLines& lines) : lines_(lines), sums_(lines.length_) {}

    void add(std::size_t line);

    /// Up to the rounding of the numbers as they were written.
    [[nodiscard]] bool equals(std::size_t total, int times = 1) const;
    [[nodiscard]] double distance(std::size_t total, int times = 1) const;

    /// Whether it is so much larger that no further lines are likely to bring it back.
    [[nodiscard]] bool dwarfs(std::size_t total, int times = 1) const;

    /// How many of the lines were not all 0.
    [[nodiscard]] int terms() const { return terms_; }

   private:
    const NumberLines& lines_;
    std::vector<double> sums_;
    int terms_ = 0;
  };

  explicit NumberLines(std::size_t length) : length_(length) {}

  /// Adds a line, whose i-th cell is `cell_at(i)`.
  template <class CellAt>
  void add(char decimal, const CellAt& cell_at) {
    magnitudes_.push_back(0);
    for (std::size_t i = 0; i < length_; ++i) add_cell(cell_at(i), decimal);
  }

  [[nodiscard]] std::size_t size() const { return magnitudes_.size(); }
  [[nodiscard]] bool is_zero(std::size_t line) const { return magnitudes_[line] == 0; }

  /// Whether a line is the sum of those next to it, before it if `step` is -1 and after it if 1.
  [[nodiscard]] bool sums_neighbours(std::size_t line, int step,
                                     const std::vector<bool>& is_skipped) const;

  /// The first or last line that is not skipped, if it is the sum of all the others and that can
  /// hardly be chance.
  [[nodiscard]] std::optional<std::size_t> outer_total(const std::vector<bool>& is_skipped) const;

 private:
  void add_cell(std::string_view cell, char decimal);
  [[nodiscard]] std::span<const double> numbers(std::size_t line) const {
    return std::span(numbers_).subspan(line * length_, length_);
  }

  std::size_t length_;
  std::vector<double> numbers_;
  std::vector<double> magnitudes_;  ///< Each line's sum, without signs.
  double last_digit_ = 1;           ///< What the numbers were rounded to.
};

/// Those of a wide table's `columns` that are totals of others, judged on its sample.
std::vector<int> find_total_columns(const Table& table, const std::vector<int>& columns,
                                    const ReadSettings& settings);

}  // namespace emmsp::io
