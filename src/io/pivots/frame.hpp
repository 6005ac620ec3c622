// Where a pivot's header, labels and values lie, and what all kinds of pivot do with them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/pivots/axis.hpp"
#include "io/pivots/pivot.hpp"
#include "io/text/text_writer.hpp"

namespace emmsp::io {

inline constexpr std::size_t most_label_columns = 6;

/// The columns that a flag names. A bad name is left for the parser to refuse.
std::vector<int> named_by(const Table& table, const std::vector<std::string>& words);

/// Whether a label from `first` on is repeated, or left empty, above the next of `width` columns.
bool spans_columns(const Row& row, int first, int width);

/// For a pivot whose empty cells were taken as 0. `cells` says which.
Message zeros_note(const std::string& cells);

struct PivotFrame {
  Table table;  ///< Its names are the header's lowest other than units, and its rows a sample.
  std::vector<Row> header;
  std::vector<int> labels;  ///< The columns, from the outermost level on.
  std::vector<int> values;
  PivotAxis columns;  ///< An entry for each of the values, once the header has been resolved.
  std::vector<Message> notes{};

  PivotFrame(const Dialect& dialect, std::span<const Row> header_rows, std::span<const Row> data);

  /// One pass over the data, which gives `visit` the cells of each row that has an entry in
  /// read_rows(), and that entry's index.
  void for_rows(const std::function<void(std::size_t entry, Cells cells, std::size_t line)>& visit);

  /// Neither axis is classified or resolved yet. The rows end before a footer.
  [[nodiscard]] PivotAxis read_rows(const ReadSettings& settings, bool is_timed_down);
  [[nodiscard]] PivotAxis read_columns(const ReadSettings& settings) const;

  /// The labels of the sample's rows, without their numbers.
  [[nodiscard]] PivotAxis sampled_rows() const;

  /// Gives the rows' levels their kinds. A lone column of labels may turn out to hold several.
  void classify(PivotAxis& rows, const std::vector<int>& ids) const;

  /// The part of the time that a row gives. Nothing for a total, or a heading without one.
  [[nodiscard]] std::optional<TimeParts> time_of(const PivotAxis& rows, std::size_t index) const;

  /// The columns of --id. A side file need not have them all.
  [[nodiscard]] std::vector<int> named_ids(const ReadSettings& settings) const;

  /// The levels of those columns, or else all that hold names.
  [[nodiscard]] std::vector<std::size_t> id_levels(const PivotAxis& rows,
                                                   const std::vector<int>& ids) const;

  /// Whether the header is as a spreadsheet writes that of a pivot table.
  [[nodiscard]] bool is_marked() const;

  /// "Sales" if the header's corner says "Sum of Sales", and else empty.
  [[nodiscard]] std::string captioned_measure() const;

  void note_untimed_columns();

  /// The values of the sample's rows.
  [[nodiscard]] NumberLines sampled_numbers(const ReadSettings& settings) const;

  /// Whether an empty cell stands for 0: if the user says so, or in a spreadsheet's pivot of sums.
  [[nodiscard]] bool blanks_are_zeros(const PivotAxis& rows, const ReadSettings& settings) const;

  /// Notes how years such as FY2024 are read, and refuses plain years that do not start in January.
  void check_year(const TimeParts& time, int first_month, std::size_t line);

  [[nodiscard]] char separator() const;

  /// For a text whose rows keep their lines. `sources` has each of its columns' place here, or -1.
  [[nodiscard]] TextWriter writer(std::vector<int> sources) const;

  /// Adds the notes about the totals and the zeros.
  PlainTable finish(TextWriter& text, const PivotAxis& rows, std::size_t total_columns,
                    std::size_t zeros, const ReadSettings& settings);

 private:
  std::size_t footer_line_ = SIZE_MAX;
  bool has_placeholders_ = false;
  std::string encoding_;
  bool is_encoding_guessed_ = false;
  bool has_noted_year_ = false;
};

}  // namespace emmsp::io
