// Where a pivot's header, labels and values lie, and what both kinds of pivot do with them.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/pivots/axis.hpp"
#include "io/pivots/pivot.hpp"
#include "io/text/text_writer.hpp"

namespace emmsp::io {

/// Joins the parts of an id in one cell. No label holds it, since it is a control character.
inline constexpr char id_joint = '\x1f';

/// The sample in which a pivot is sought, without its empty rows.
std::vector<Row> first_rows(const Dialect& dialect, const ReadSettings& settings);

/// Whether a row has a number after its first cell.
bool has_values(const Row& row);

/// Whether a row of a header names years, quarters, months or whole times, at least `fewest`.
bool names_periods(const Row& row, int fewest);

struct PivotFrame {
  Table
      table;  ///< Its names are those of the header's last row, and its rows a sample of the data.
  std::vector<Row> header;
  std::vector<int> labels;  ///< The columns, from the outermost level on.
  std::vector<int> values;
  std::vector<Message> notes{};

  /// Takes the rows from `first` on as the data, and the header's names.
  PivotFrame(const Dialect& dialect, std::span<const Row> header_rows, std::span<const Row> data);

  /// One pass over the data, which gives `visit` the cells of each row that has an entry in
  /// read_rows(), and that entry's index.
  void for_rows(const std::function<void(std::size_t entry, Cells cells, std::size_t line)>& visit);

  /// Neither axis is classified or resolved yet.
  [[nodiscard]] PivotAxis read_rows(const ReadSettings& settings);
  [[nodiscard]] PivotAxis read_columns(const ReadSettings& settings) const;

  /// The values of the sample's rows.
  [[nodiscard]] NumberLines sampled_numbers(const ReadSettings& settings) const;

  /// Whether an empty cell stands for 0: if the user says so, or in a spreadsheet's pivot of sums.
  [[nodiscard]] bool blanks_are_zeros(const PivotAxis& rows, const ReadSettings& settings) const;

  /// Notes how years such as FY2024 are read, and refuses plain years that do not start in January.
  void check_year(const TimeParts& time, int first_month, std::size_t line);

  [[nodiscard]] TextWriter writer() const { return {table.file(), separator()}; }

  /// Adds the notes about the totals and the zeros.
  PlainTable finish(TextWriter& text, const PivotAxis& rows, std::size_t total_columns,
                    std::size_t zeros, const ReadSettings& settings);

 private:
  [[nodiscard]] char separator() const;

  std::string encoding_;
  bool is_encoding_guessed_ = false;
  bool has_noted_year_ = false;
};

}  // namespace emmsp::io
