// Reads cells as values, holding each column to one decimal mark.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/detect/settings.hpp"
#include "io/detect/table.hpp"

namespace emmsp::io {

class ValueReader {
 public:
  /// Each of `columns` has its own mark. With no columns, the whole table shares one.
  ValueReader(const Table& table, const ReadSettings& settings, std::vector<int> columns);

  /// Reads a cell of the `slot`-th column: NaN if missing, and nothing if it is other text.
  std::optional<double> read(std::size_t slot, std::string_view cell);

  /// Says what is wrong with a cell that read() refused, and what to do.
  [[nodiscard]] Message explain(std::size_t slot, std::string_view cell) const;

  /// The decimal mark, a point while no cell has shown one.
  [[nodiscard]] char mark(std::size_t slot) const { return marks_[slot] == ',' ? ',' : '.'; }

  /// Whether some column has a unit after each number, which only read() can check.
  [[nodiscard]] bool has_units() const { return has_units_; }

  /// For read_number(). Once a mark is known it never changes.
  [[nodiscard]] const std::vector<char>& known_marks() const { return marks_; }

  [[nodiscard]] const std::vector<Message>& notes() const { return notes_; }

 private:
  /// What a column's cells show about its mark.
  struct Evidence {
    int points = 0;
    int commas = 0;
    bool has_hundreds = false;  ///< Numbers such as 987, which suggest that 1.234 means 1234.
    std::string ambiguous;      ///< The first cell such as 1.234.
    std::size_t ambiguous_line = 0;

    void add(std::string_view cell, std::size_t line);
    [[nodiscard]] char mark() const;
  };

  [[nodiscard]] std::string_view unit(std::size_t slot) const;
  std::optional<double> read_plain(std::size_t slot, std::string_view cell);
  void gather(Cells cells, std::size_t line);
  void settle(std::size_t slot);
  [[nodiscard]] char mark_of_other_columns() const;
  char assume_mark(const Evidence& evidence);

  const Table& table_;
  const ReadSettings& settings_;
  std::vector<int> columns_;
  std::vector<char> marks_;  ///< 0 until a cell needs it.
  std::vector<Evidence> evidence_;
  bool has_units_ = false;
  bool has_assumed_mark_ = false;
  bool has_seen_all_ = false;
  char others_mark_ = '\0';  ///< The mark of all sampled numbers, if they agree.
  std::vector<Message> notes_;
};

}  // namespace emmsp::io
