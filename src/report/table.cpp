// The table for terminals: text to the left, numbers lined up on their decimal points.
#include <fmt/core.h>

#include <algorithm>

#include "report/encoder.hpp"
#include "report/text.hpp"

namespace emmsp::report {
namespace {

// Widths come from the first rows, so that a long table still streams.
constexpr std::size_t rows_to_measure = 2000;

struct Entry {
  std::string text;
  int whole = 0;  ///< Characters before the decimal point; 0 for a text.
};

Entry to_entry(const Cell& cell) {
  if (cell.type == Cell::Type::empty) return {};
  if (cell.type == Cell::Type::text) return {printable(cell.text)};
  std::string digits = cell.type == Cell::Type::integer ? std::to_string(cell.integer)
                                                        : fmt::format("{:.10g}", cell.real + 0.0);
  const auto whole = static_cast<int>(std::min(digits.find_first_of(".e"), digits.size()));
  return {std::move(digits), whole};
}

struct TableColumn {
  int text = 0;
  int whole = 0;
  int fraction = 0;

  void fit(const Entry& entry) {
    text = std::max(text, display_width(entry.text));
    if (entry.whole == 0) return;
    whole = std::max(whole, entry.whole);
    fraction = std::max(fraction, static_cast<int>(entry.text.size()) - entry.whole);
  }

  [[nodiscard]] int width() const { return std::max(text, whole + fraction); }

  [[nodiscard]] int indent(const Entry& entry) const {
    if (entry.whole > 0) return width() - fraction - entry.whole;
    return whole > 0 ? width() - display_width(entry.text) : 0;
  }
};

class TableEncoder final : public Encoder {
 public:
  explicit TableEncoder(const std::vector<std::string>& names) : columns_(names.size()) {
    hold(std::vector<Cell>(names.begin(), names.end()));
  }

  void add(std::span<const Cell> row, std::string& out) override {
    hold(row);
    if (held_.size() >= rows_to_measure) finish(out);
  }

  void finish(std::string& out) override {
    for (const auto& row : held_) print(row, out);
    held_.clear();
  }

 private:
  void hold(std::span<const Cell> row) {
    auto& entries = held_.emplace_back();
    for (std::size_t i = 0; i < row.size(); ++i) {
      columns_[i].fit(entries.emplace_back(to_entry(row[i])));
    }
  }

  void print(const std::vector<Entry>& row, std::string& out) const {
    int owed = 0;  // Spaces are written only before a text, so that no line ends in them.
    for (std::size_t i = 0; i < row.size(); ++i) {
      const int indent = columns_[i].indent(row[i]);
      owed += indent;
      if (!row[i].text.empty()) {
        out.append(owed, ' ').append(row[i].text);
        owed = 0;
      }
      owed += columns_[i].width() - indent - display_width(row[i].text) + 2;
    }
    out += '\n';
  }

  std::vector<TableColumn> columns_;
  std::vector<std::vector<Entry>> held_;
};

}  // namespace

std::unique_ptr<Encoder> make_table_encoder(const std::vector<std::string>& columns) {
  return std::make_unique<TableEncoder>(columns);
}

}  // namespace emmsp::report
