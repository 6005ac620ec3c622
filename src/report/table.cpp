// The table for terminals: text to the left, and rounded numbers lined up on their decimal points.
// One that is too wide wraps its headings, then its long texts, and then comes in several parts.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "report/encoder.hpp"
#include "report/scale.hpp"
#include "report/text.hpp"

namespace emmsp::report {
namespace {

// Widths come from the first rows, so that a long table still streams.
constexpr std::size_t rows_to_measure = 2000;
constexpr int column_gap = 2;
constexpr std::size_t key_columns = 2;  // They say what a row is, so each part repeats them.
constexpr int longest_stamp = 25;

struct TableCell {
  std::string text;
  int whole = 0;  ///< Characters before the decimal point; 0 for a text.
};
using TableRow = std::vector<TableCell>;

// Four, or more where a row's numbers lie so close together that they would look alike.
int digits_for(std::span<const Cell> row) {
  AxisRange extent;
  for (const Cell& cell : row) {
    if (cell.type == Cell::Content::real) extent.include(cell.real);
  }
  if (!(extent.low < extent.high)) return 4;
  const double closeness = std::abs(extent.high) / (extent.high - extent.low);
  return std::clamp(static_cast<int>(std::log10(closeness + 1)) + 3, 4, 10);
}

// No digit before the point is rounded away, and no zero is added to a number that is exact.
std::string table_number(double value, int digits) {
  const double size = std::abs(value);
  if (size >= 1e15 || size < 1e-4) return fmt::format("{:.{}g}", value + 0.0, digits);
  const int decimals = std::max(0, digits - 1 - static_cast<int>(std::floor(std::log10(size))));
  std::string rounded = fmt::format("{:.{}f}", value, decimals);
  std::string exact = fmt::format("{}", value);
  return exact.size() < rounded.size() ? exact : rounded;
}

TableCell to_entry(const Cell& cell, int digits) {
  if (cell.type == Cell::Content::empty) return {};
  if (cell.type == Cell::Content::text) return {printable(cell.text)};
  std::string text = cell.type == Cell::Content::integer ? std::to_string(cell.integer)
                                                         : table_number(cell.real, digits);
  const auto whole = static_cast<int>(std::min(text.find_first_of(".e"), text.size()));
  return {std::move(text), whole};
}

struct TableColumn {
  std::size_t index = 0;
  int text = 0;
  int whole = 0;
  int fraction = 0;
  int width = 0;

  void fit(const TableCell& entry) {
    if (entry.whole == 0) {
      text = std::max(text, display_width(entry.text));
    } else {
      whole = std::max(whole, entry.whole);
      fraction = std::max(fraction, static_cast<int>(entry.text.size()) - entry.whole);
    }
  }

  [[nodiscard]] int indent(const TableCell& entry, std::string_view line) const {
    if (entry.whole > 0) return width - fraction - entry.whole;
    return whole > 0 ? std::max(width - display_width(line), 0) : 0;
  }
};
using ColumnBlock = std::vector<TableColumn>;

int width_of(const ColumnBlock& part) {
  return std::accumulate(
      part.begin(), part.end(), -column_gap,
      [](int sum, const TableColumn& column) { return sum + column.width + column_gap; });
}

// Takes from the widest columns of text until the part fits, but leaves them `least`.
void narrow(ColumnBlock& part, int room, int least) {
  const auto spare = [&](const TableColumn& column) {
    return column.width - std::max(least, column.whole + column.fraction);
  };
  for (int excess = width_of(part) - room; excess > 0; --excess) {
    TableColumn& widest =
        *std::max_element(part.begin(), part.end(),
                          [&](const auto& a, const auto& b) { return spare(a) < spare(b); });
    if (spare(widest) <= 0) return;
    --widest.width;
  }
}

std::vector<ColumnBlock> divide(const ColumnBlock& columns, int room) {
  const ColumnBlock keys(columns.begin(), columns.begin() + std::min(key_columns, columns.size()));
  std::vector<ColumnBlock> parts{keys};
  for (const TableColumn& column : std::span(columns).subspan(keys.size())) {
    const bool is_full = width_of(parts.back()) + column_gap + column.width > room;
    if (is_full && parts.back().size() > keys.size()) parts.push_back(keys);
    parts.back().push_back(column);
  }
  for (ColumnBlock& part : parts) narrow(part, room, 2);
  return parts;
}

// "emmsp-lo-80" can stand as "emmsp-" over "lo-80".
int wrapped_width(std::string_view heading) {
  const std::size_t cut = heading.find('-') + 1;
  return std::max(display_width(heading.substr(0, cut)), display_width(heading.substr(cut)));
}

void print(const ColumnBlock& part, const TableRow& row, std::string& out) {
  std::vector<std::string_view> rests;
  for (const TableColumn& column : part) rests.emplace_back(row[column.index].text);
  do {
    int owed = 0;  // Spaces are written only before a text, so that no line ends in them.
    for (std::size_t i = 0; i < part.size(); ++i) {
      const std::string_view line = take_line(rests[i], part[i].width);
      if (!line.empty()) {
        const int indent = part[i].indent(row[part[i].index], line);
        out.append(std::max(owed + indent, 0), ' ').append(line);
        owed = -indent - display_width(line);
      }
      owed += part[i].width + column_gap;
    }
    out += '\n';
  } while (std::any_of(rests.begin(), rests.end(), [](auto rest) { return !rest.empty(); }));
}

class TableEncoder final : public Encoder {
 public:
  TableEncoder(const std::vector<std::string>& names, int room) : room_(room) {
    for (const std::string& name : names) {
      columns_.push_back({columns_.size()});
      headings_.push_back({printable(name)});
    }
  }

  void add(std::span<const Cell> row, std::string& out) override {
    const int digits = digits_for(row);
    TableRow& entries = held_.emplace_back();
    for (std::size_t i = 0; i < row.size(); ++i) {
      columns_[i].fit(entries.emplace_back(to_entry(row[i], digits)));
    }
    if (held_.size() >= rows_to_measure) finish(out);
  }

  void finish(std::string& out) override {
    if (parts_printed_ > 0 && held_.empty()) return;
    const std::vector<ColumnBlock> parts = lay_out();
    for (const ColumnBlock& part : parts) {
      if (parts.size() > 1 && parts_printed_ > 0) out += '\n';
      if (parts.size() > 1 || parts_printed_ == 0) print(part, headings_, out);
      for (const TableRow& row : held_) print(part, row, out);
      ++parts_printed_;
    }
    held_.clear();
  }

 private:
  [[nodiscard]] ColumnBlock sized(int (*heading_width)(std::string_view)) const {
    ColumnBlock part = columns_;
    for (TableColumn& column : part) {
      column.width = std::max({heading_width(headings_[column.index].text), column.text,
                               column.whole + column.fraction});
    }
    return part;
  }

  [[nodiscard]] std::vector<ColumnBlock> lay_out() const {
    ColumnBlock part = sized(display_width);
    if (room_ == 0 || width_of(part) <= room_) return {part};
    part = sized(wrapped_width);
    narrow(part, room_, longest_stamp);
    return divide(part, room_);
  }

  int room_;
  ColumnBlock columns_;
  TableRow headings_;
  std::vector<TableRow> held_;
  std::size_t parts_printed_ = 0;
};

}  // namespace

std::unique_ptr<Encoder> make_table_encoder(const std::vector<std::string>& columns, int room) {
  return std::make_unique<TableEncoder>(columns, room);
}

}  // namespace emmsp::report
