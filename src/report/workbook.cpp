#include "report/workbook.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <xlsxwriter.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <numeric>

#include "core/setting.hpp"
#include "emmsp/error.hpp"
#include "report/text.hpp"

namespace emmsp::report {
namespace {

using Type = TypedColumn::Type;

constexpr std::int64_t microseconds_a_day = 86'400'000'000;
constexpr int widest_column = 60;

/// libxlsxwriter loads OpenSSL, and the two would add a tenth to the time of a short forecast. So
/// it is loaded when it is first called.
void* xlsxwriter_function(const char* name) {
  void* const library = dlopen(EMMSP_XLSXWRITER, RTLD_LAZY);
  if (void* const found = library != nullptr ? dlsym(library, name) : nullptr) return found;
  throw Error(Error::Kind::system,
              fmt::format("writing a workbook needs libxlsxwriter ({}). Install it, or write CSV.",
                          dlerror()));
}

#define LXW(name)                                                                              \
  [] {                                                                                         \
    static const auto found = reinterpret_cast<decltype(&(name))>(xlsxwriter_function(#name)); \
    return found;                                                                              \
  }()

void require(lxw_error result) {
  if (result != LXW_NO_ERROR) ScratchFile::fail(LXW(lxw_strerror)(result));
}

/// libxlsxwriter escapes control characters as _x0001_, but not text that looks like that already,
/// nor the two other characters that XML forbids.
std::string as_stored(std::string_view text) {
  constexpr int most_characters = 32'767 / 2;  // Excel counts some characters twice.
  std::string stored;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("\ufffe") || rest.starts_with("\uffff")) {
      stored += rest.starts_with("\ufffe") ? "_xFFFE_" : "_xFFFF_";
      at += 2;
    } else if (rest[0] == '\0' || (rest.starts_with("_x") && rest.size() > 6 && rest[6] == '_')) {
      stored += rest[0] == '\0' ? "_x0000_" : "_x005F_";
    } else {
      stored += rest[0];
    }
  }
  // Without this, text between <r> and </r> would be taken as the XML of rich text.
  if (stored.starts_with("<r>")) stored.replace(0, 1, "_x003C_");
  return stored.size() > most_characters ? shorten(stored, most_characters) : stored;
}

/// The middle of the sizes of up to a few thousand of the numbers, without zeros; 0 if all are.
double usual_size(std::span<const double> numbers) {
  std::vector<double> sizes;
  for (std::size_t i = 0; i < numbers.size(); i += numbers.size() / 4096 + 1) {
    if (std::isfinite(numbers[i]) && numbers[i] != 0) sizes.push_back(std::abs(numbers[i]));
  }
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  std::ranges::nth_element(sizes, middle);
  return sizes.empty() ? 0 : *middle;
}

/// A number format, and the characters that it takes besides a number's whole part.
struct CellNotation {
  const char* code;
  int width;
};

/// About four digits of a number of this size.
CellNotation number_notation(double size) {
  if (size != 0 && (size < 1e-4 || size >= 1e15)) return {"0.00E+00", 8};
  if (size == 0 || size >= 1000) return {"#,##0", 0};
  if (size >= 100) return {"#,##0.0", 2};
  if (size >= 1) return {"#,##0.00", 3};
  return size >= 0.01 ? CellNotation{"#,##0.0000", 5} : CellNotation{"#,##0.000000", 7};
}

CellNotation time_notation(std::span<const std::int64_t> times, bool has_clock) {
  std::int64_t step = microseconds_a_day;
  for (const std::int64_t time : times) step = std::gcd(step, time);
  if (step % 1'000'000 != 0) return {"yyyy-mm-dd hh:mm:ss.000", 23};
  if (step % 60'000'000 != 0) return {"yyyy-mm-dd hh:mm:ss", 19};
  return has_clock || step < microseconds_a_day ? CellNotation{"yyyy-mm-dd hh:mm", 16}
                                                : CellNotation{"yyyy-mm-dd", 10};
}

class WorkbookWriter {
 public:
  WorkbookWriter(const Workbook& content, const ScratchFile& file)
      : content_(content), table_(content.table), folder_(environment("TMPDIR")) {
    lxw_workbook_options options{};
    options.constant_memory = LXW_TRUE;
    options.tmpdir = folder_.empty() ? nullptr : folder_.data();
    book_.reset(LXW(workbook_new_opt)(file.path().c_str(), &options));
    if (!book_) require(LXW_ERROR_MEMORY_MALLOC_FAILED);
  }

  void write() {
    add_sheet(content_.title);
    choose_notations();
    write_header();
    for (std::size_t row = 0; row < table_.rows; ++row) {
      for (std::size_t column = 0; column < table_.columns.size(); ++column)
        write_cell(row, column);
    }
    write_notes();
    require(LXW(workbook_close)(book_.release()));
  }

 private:
  enum class CellStyle { plain, left_heading, right_heading, wrapped };

  void add_sheet(const std::string& name) {
    sheet_ = LXW(workbook_add_worksheet)(book_.get(), name.c_str());
    if (sheet_ == nullptr) require(LXW_ERROR_CREATING_TMPFILE);
    LXW(worksheet_freeze_panes)(sheet_, 1, 0);
    LXW(worksheet_repeat_rows)(sheet_, 0, 0);
    LXW(worksheet_set_landscape)(sheet_);
  }

  lxw_format* format(const char* code, CellStyle look = CellStyle::plain) {
    lxw_format*& made = formats_[{code, look}];
    if (made != nullptr) return made;
    made = LXW(workbook_add_format)(book_.get());
    LXW(format_set_num_format)(made, code);
    if (look == CellStyle::wrapped) {
      LXW(format_set_text_wrap)(made);
      LXW(format_set_align)(made, LXW_ALIGN_VERTICAL_TOP);
    }
    // A filter's button covers the right end of its heading.
    if (look == CellStyle::right_heading) LXW(format_set_indent)(made, 2);
    if (look == CellStyle::left_heading || look == CellStyle::right_heading) {
      LXW(format_set_bold)(made);
      LXW(format_set_bottom)(made, LXW_BORDER_THIN);
      LXW(format_set_align)
      (made, look == CellStyle::left_heading ? LXW_ALIGN_LEFT : LXW_ALIGN_RIGHT);
    }
    return made;
  }

  /// Columns of like size share a notation, so that a forecast and its bounds line up.
  void choose_notations() {
    std::vector<double> sizes;
    for (const TypedColumn& column : table_.columns) sizes.push_back(usual_size(column.reals));
    const double common = usual_size(sizes);
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      const TypedColumn& column = table_.columns[i];
      const bool is_common = sizes[i] < 10 * common && 10 * sizes[i] > common;
      const bool is_whole = std::ranges::all_of(
          column.reals, [](double real) { return !(std::abs(real - std::round(real)) > 0); });
      sizes_.push_back(is_whole && sizes[i] < 1e15 ? 0 : is_common ? common : sizes[i]);
      notations_.push_back(column.type == Type::real ? number_notation(sizes_.back())
                           : column.type == Type::time
                               ? time_notation(column.integers, column.has_clock)
                           : column.type == Type::text ? CellNotation{"@", 0}
                                                       : CellNotation{"0", 0});
      cell_formats_.push_back(format(notations_.back().code));
    }
  }

  /// A spreadsheet shows #### for a number or a date that does not fit.
  [[nodiscard]] int width_of_cells(std::size_t index) const {
    const TypedColumn& column = table_.columns[index];
    int width = 0;
    for (std::size_t row = 0; column.type == Type::text && row < table_.rows; ++row) {
      if (std::ssize(column.text(row)) > width)
        width = std::max(width, display_width(column.text(row)));
    }
    double largest = 1;
    for (const double real : column.reals)
      largest = std::isfinite(real) ? std::max(largest, std::abs(real)) : largest;
    if (column.type == Type::text) return width;
    if (column.type == Type::time) return notations_[index].width;
    for (const std::int64_t integer : column.integers)
      largest = std::max(largest, std::abs(static_cast<double>(integer)));
    const int digits = static_cast<int>(std::log10(std::min(largest, 1e15))) + 1;
    return 1 + digits + digits / 3 + notations_[index].width;
  }

  void write_header() {
    constexpr int filter_button = 3, columns_on_a_page = 14;
    std::vector<std::int64_t> times;
    for (const auto& time : content_.header_times) times.push_back(time.value_or(0));
    const CellNotation of_times = time_notation(times, false);
    const auto count = static_cast<lxw_col_t>(table_.columns.size());
    lxw_col_t labels = 0;
    for (lxw_col_t i = 0; i < count; ++i) {
      const TypedColumn& column = table_.columns[i];
      const bool is_text = column.type == Type::text;
      if (is_text && labels == i) ++labels;
      const int width =
          std::max(width_of_cells(i) + 2, display_width(column.name) + filter_button + 1);
      require(LXW(worksheet_set_column)(sheet_, i, i, std::min(width, widest_column), nullptr));
      if (const auto& time = content_.header_times[i]) {
        write_time(0, i, *time, format(of_times.code, CellStyle::right_heading));
      } else {
        write_text(0, i, column.name,
                   format("@", is_text ? CellStyle::left_heading : CellStyle::right_heading));
      }
    }
    require(LXW(worksheet_autofilter)(sheet_, 0, 0, table_.rows, count - 1));
    if (count <= columns_on_a_page) {
      LXW(worksheet_fit_to_pages)(sheet_, 1, 0);
    } else if (labels > 0) {
      LXW(worksheet_freeze_panes)(sheet_, 1, labels);
      LXW(worksheet_repeat_columns)(sheet_, 0, labels - 1);
    }
  }

  void write_cell(std::size_t row, std::size_t index) {
    const TypedColumn& column = table_.columns[index];
    lxw_format* look = cell_formats_[index];
    if (column.type == Type::text) return write_text(row + 1, index, column.text(row), look);
    if (column.type == Type::time) return write_time(row + 1, index, column.integers[row], look);
    const double number =
        column.type == Type::real ? column.reals[row] : static_cast<double>(column.integers[row]);
    if (!std::isfinite(number)) return;
    // A small series among large ones must not show as 0.
    const double size = std::abs(number);
    if ((size > 0 && 100 * size < std::min(sizes_[index], 1000.0)) || size >= 1e15)
      look = format(number_notation(size).code);
    require(LXW(worksheet_write_number)(sheet_, row + 1, index, number + 0.0, look));
  }

  void write_text(lxw_row_t row, lxw_col_t column, std::string_view text, lxw_format* look) {
    if (!text.empty())
      require(LXW(worksheet_write_string)(sheet_, row, column, as_stored(text).c_str(), look));
  }

  void write_time(lxw_row_t row, lxw_col_t column, std::int64_t time, lxw_format* look) {
    constexpr double serial_of_1970 = 25'569;
    require(LXW(worksheet_write_number)(
        sheet_, row, column, serial_of_1970 + static_cast<double>(time) / microseconds_a_day,
        look));
  }

  void write_notes() {
    constexpr int width = 2 * widest_column;
    add_sheet("Notes");
    LXW(worksheet_fit_to_pages)(sheet_, 1, 0);
    require(LXW(worksheet_set_column)(sheet_, 0, 0, width, nullptr));
    write_text(0, 0, "Notes", format("@", CellStyle::left_heading));
    if (content_.notes.empty()) write_text(1, 0, "There are none.", nullptr);
    for (std::size_t i = 0; i < std::min<std::size_t>(content_.notes.size(), LXW_ROW_MAX - 1);
         ++i) {
      // LibreOffice does not fit a row to its wrapped text when it opens a file.
      const int lines = std::min(display_width(content_.notes[i]) / (width - 15) + 1, 25);
      require(LXW(worksheet_set_row)(sheet_, i + 1, lines * LXW_DEF_ROW_HEIGHT, nullptr));
      write_text(i + 1, 0, content_.notes[i], format("General", CellStyle::wrapped));
    }
  }

  const Workbook& content_;
  const TypedTable& table_;
  std::string folder_;
  std::unique_ptr<lxw_workbook, void (*)(lxw_workbook*)> book_{nullptr, LXW(lxw_workbook_free)};
  lxw_worksheet* sheet_ = nullptr;
  std::map<std::pair<std::string_view, CellStyle>, lxw_format*> formats_;
  std::vector<double> sizes_;  ///< For each column, as are the next two. 0 for whole numbers.
  std::vector<CellNotation> notations_;
  std::vector<lxw_format*> cell_formats_;
};

}  // namespace

void require_sheet_room(const std::string& name, std::size_t rows, std::size_t columns) {
  if (rows < LXW_ROW_MAX && columns <= LXW_COL_MAX) return;
  const bool is_long = rows >= LXW_ROW_MAX;
  throw Error(Error::Kind::usage,
              fmt::format("{} would have {} {} or more, and a sheet holds {}. {} or write CSV or "
                          "Parquet.",
                          name, is_long ? rows + 1 : columns, is_long ? "rows" : "columns",
                          is_long ? LXW_ROW_MAX : LXW_COL_MAX,
                          is_long ? "Ask for fewer," : "Leave out --pivot,"));
}

void write_workbook(const Workbook& workbook, const ScratchFile& file) {
  WorkbookWriter(workbook, file).write();
}

}  // namespace emmsp::report
