#include "io/formats/sheet.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/setting.hpp"
#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/cell.hpp"
#include "io/text/text_writer.hpp"

namespace emmsp::io {
namespace {

constexpr int most_columns = 16'384;

/// Rows count from 1, and columns from 0.
struct CellAddress {
  int row = 0;
  int column = -1;

  bool operator==(const CellAddress&) const = default;
  bool operator<(CellAddress other) const {
    return std::pair(row, column) < std::pair(other.row, other.column);
  }

  /// Reads the start of "AB12" or "AB12:AC14". The column is -1 if there are no letters.
  static CellAddress of(std::string_view text) {
    CellAddress address;
    for (; !text.empty() && is_letter(text[0]) && address.column < most_columns;
         text.remove_prefix(1))
      address.column = 26 * (address.column + 1) + (text[0] | 0x20) - 'a';
    address.row = number_from<int>(text.substr(0, text.find(':'))).value_or(0);
    return address;
  }
};

/// Reads a sheet's cells as text, for a class that derives from it.
class CellReader : public XmlHandler {
 public:
  CellReader(const Package& package, const SheetContext& context)
      : package_(package), context_(context) {}

  void open(std::string_view name, XmlAttributes attributes) override {
    if (name == "c") {
      open_cell(attributes);
    } else if (name == "v") {
      text = &cell_;
      has_value_ = true;
    } else if (name == "row") {
      const int row = number_from<int>(attributes["r"]).value_or(at_.row + 1);
      if (row <= at_.row || row > most_rows) package_.refuse_damaged();
      at_ = {.row = row};
    } else if (name == "f") {
      has_formula_ = true;
    } else if (type_ == StoredAs::inline_text) {
      rich_text_.open(name, cell_, *this);
    }
  }

  void close(std::string_view name) override {
    rich_text_.close(name, *this);
    if (name == "c" && is_in_cell_) close_cell();
  }

 protected:
  enum class Formula { none, saved, zero, unsaved };

  /// Gets each cell that has text or a formula. It may take the text.
  virtual void take(std::string& cell, Formula formula) = 0;

  const Package& package_;
  const SheetContext& context_;
  CellAddress at_;

 private:
  /// Sixteen times what Excel allows, since other programs write more.
  static constexpr int most_rows = 1 << 24;

  enum class StoredAs { number, shared_text, inline_text, formula_text, truth, other };

  void open_cell(XmlAttributes attributes) {
    const std::string_view address = attributes["r"], type = attributes["t"];
    const int column = address.empty() ? at_.column + 1 : CellAddress::of(address).column;
    if (column <= at_.column || column >= most_columns || at_.row == 0) package_.refuse_damaged();
    at_.column = column;
    type_ = type.empty() || type == "n" ? StoredAs::number
            : type == "s"               ? StoredAs::shared_text
            : type == "inlineStr"       ? StoredAs::inline_text
            : type == "str"             ? StoredAs::formula_text
            : type == "b"               ? StoredAs::truth
                                        : StoredAs::other;
    const std::size_t style = number_from<std::size_t>(attributes["s"]).value_or(0);
    format_ = style < context_.formats.size() ? context_.formats[style] : CellFormat{};
    cell_.clear();
    has_value_ = has_formula_ = false;
    is_in_cell_ = true;
  }

  void close_cell() {
    const bool is_saved = !cell_.empty() || (has_value_ && type_ == StoredAs::formula_text);
    const Formula formula = !has_formula_  ? Formula::none
                            : !is_saved    ? Formula::unsaved
                            : cell_ == "0" ? Formula::zero
                                           : Formula::saved;
    if (!cell_.empty()) spell_cell();
    if (!cell_.empty() || has_formula_) take(cell_, formula);
    type_ = StoredAs::other;
    is_in_cell_ = false;
  }

  void spell_cell() {
    if (type_ == StoredAs::number) {
      spell_stored_number(cell_, format_, context_.spelling);
    } else if (type_ == StoredAs::shared_text) {
      const std::vector<std::size_t>& ends = context_.string_ends;
      const std::size_t index = number_from<std::size_t>(trim(cell_)).value_or(ends.size());
      if (index >= ends.size() - 1) package_.refuse_damaged();
      cell_.assign(context_.strings, ends[index], ends[index + 1] - ends[index]);
    } else if (type_ == StoredAs::truth) {
      cell_ = cell_ == "0" || cell_ == "false" ? "FALSE" : "TRUE";
    } else {
      unescape_stored_text(cell_);
    }
  }

  std::string cell_;
  StoredAs type_ = StoredAs::other;
  CellFormat format_;
  RichText rich_text_;
  bool is_in_cell_ = false;
  bool has_value_ = false;
  bool has_formula_ = false;
};

class DataFinder final : public CellReader {
 public:
  DataFinder(const Package& package, const SheetContext& context, const ReadSettings& settings)
      : CellReader(package, context), settings_(settings) {}

 private:
  void take(std::string& cell, Formula formula) override {
    if (is_done) return;
    package_.check_growth(bytes_ += cell.size());
    const CellKind kind = kind_of(trim(cell), settings_);
    is_done = formula == Formula::unsaved || kind == CellKind::number || kind == CellKind::time;
  }

  const ReadSettings& settings_;
  std::uint64_t bytes_ = 0;
};

/// What must be known before the first row is written, but is certain only after the last.
struct SheetShape {
  int first_column = -1;              ///< That holds anything; -1 for what the sheet declares.
  std::map<CellAddress, int> merges;  ///< The last row of each cell that is merged downwards.

  bool operator==(const SheetShape&) const = default;
};

class SheetWriter final : public CellReader {
 public:
  SheetWriter(const Package& package, const SheetContext& context, const Origin& sheet,
              SheetShape shape)
      : CellReader(package, context),
        assumed(std::move(shape)),
        sheet_(sheet),
        lines_(sheet, ',') {}

  void open(std::string_view name, XmlAttributes attributes) override {
    CellReader::open(name, attributes);
    if (name == "dimension" && assumed.first_column < 0) {
      assumed.first_column = CellAddress::of(attributes["ref"]).column;
    } else if (name == "row") {
      assumed.first_column = std::clamp(assumed.first_column, 0, most_columns - 1);
    } else if (name == "mergeCell") {
      const std::string_view range = attributes["ref"];
      const CellAddress first = CellAddress::of(range);
      const int last_row = CellAddress::of(range.substr(range.find(':') + 1)).row;
      if (last_row > first.row) found.merges[first] = last_row;
    }
  }

  void close(std::string_view name) override {
    CellReader::close(name);
    if (name == "row") write_row();
  }

  std::unique_ptr<ByteSource> finish() {
    // XlsxWriter, and pandas through it, save 0 for every formula.
    if (context_.asks_to_calculate && !has_saved_formula_ && first_zero_.row > 0)
      refuse_formula(first_zero_);
    std::unique_ptr<ByteSource> table = lines_.finish();
    table->origin.trace = [first = assumed.first_column](CellPlace place) {
      return CellPlace(place.line, place.column < 0 ? -1 : first + place.column);
    };
    return table;
  }

  SheetShape assumed, found;

 private:
  struct MergedText {
    std::string text;
    int last_row;
  };

  void take(std::string& cell, Formula formula) override {
    has_saved_formula_ |= formula == Formula::saved;
    if ((formula == Formula::unsaved || formula == Formula::zero) && is_row_of_totals()) {
      if (formula == Formula::unsaved) return;
    } else if (formula == Formula::unsaved) {
      refuse_formula(at_);
    } else if (formula == Formula::zero && first_zero_.row == 0) {
      first_zero_ = at_;
    }
    if (cell.empty()) return;
    package_.check_growth(bytes_ += cell.size());
    if (found.first_column < 0 || at_.column < found.first_column) found.first_column = at_.column;
    if (const auto merge = assumed.merges.find(at_); merge != assumed.merges.end())
      merged_[at_.column] = {cell, merge->second};
    place_of(at_.column).swap(cell);
  }

  std::string& place_of(int column) {
    const auto place = static_cast<std::size_t>(std::max(column - assumed.first_column, 0));
    width_ = std::max(width_, place + 1);
    if (row_.size() < width_) row_.resize(width_);
    return row_[place];
  }

  /// The reader skips such a row, so its formulas need no values.
  [[nodiscard]] bool is_row_of_totals() const {
    return width_ > 0 &&
           is_one_of(plain_name(row_[0].substr(0, 20)), "total totals grand_total sum");
  }

  void write_row() {
    std::erase_if(merged_, [&](const auto& entry) { return entry.second.last_row < at_.row; });
    for (const auto& [column, merged] : merged_) {
      package_.check_growth(bytes_ += merged.text.size());
      place_of(column) = merged.text;
    }
    if (width_ == 0) return;
    widest_ = std::max(widest_, width_);
    package_.check_growth(bytes_ += width_);
    // As in CSV, an empty row of a wider table differs from a blank line.
    lines_.go_to_line(at_.row, widest_ > 1);
    for (std::size_t place = 0; place < width_; ++place) {
      lines_.add(row_[place]);
      row_[place].clear();
    }
    width_ = 0;
  }

  [[noreturn]] void refuse_formula(CellAddress address) const {
    refuse(sheet_, CellPlace(address.row, address.column),
           "the formula has no saved value; open the workbook in a spreadsheet, recalculate it and "
           "save it, or write values in place of formulas");
  }

  const Origin& sheet_;
  TextWriter lines_;
  std::vector<std::string> row_;
  std::size_t width_ = 0;  ///< Of the present row.
  std::size_t widest_ = 0;
  std::uint64_t bytes_ = 0;
  std::map<int, MergedText> merged_;  ///< By column.
  bool has_saved_formula_ = false;
  CellAddress first_zero_;
};

}  // namespace

bool has_data(Package& package, const std::string& part, const SheetContext& context,
              const ReadSettings& settings) {
  DataFinder finder(package, context, settings);
  package.parse(part, finder);
  return finder.is_done;
}

std::unique_ptr<ByteSource> read_sheet(Package& package, const std::string& name,
                                       const std::string& part, const SheetContext& context,
                                       const ReadSettings& settings) {
  Origin sheet(package.file());
  sheet.sheet = name;
  sheet.has_lines = false;
  // Merged cells are listed after the rows, so a sheet that has some is read twice.
  SheetShape shape;
  for (bool is_known = false;; is_known = true) {
    SheetWriter writer(package, context, sheet, std::move(shape));
    package.parse(part, writer, settings.resources.progress);
    if (is_known || writer.found.first_column < 0 || writer.found == writer.assumed)
      return writer.finish();
    shape = std::move(writer.found);
  }
}

}  // namespace emmsp::io
