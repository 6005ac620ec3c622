// Turns one worksheet into comma-separated text, with a line for each of its rows.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "io/detect/settings.hpp"
#include "io/formats/cell_format.hpp"
#include "io/formats/package.hpp"

namespace emmsp::io {

/// What a workbook's sheets share.
struct SheetContext {
  std::string strings;  ///< End to end.
  std::vector<std::size_t> string_ends{0};
  std::vector<CellFormat> formats;  ///< By a cell's style.
  NumberSpelling spelling;
  /// The writer asks that formulas be worked out on opening, so their values may be stand-ins.
  bool asks_to_calculate = false;
};

/// Collects the runs of one string, without the phonetic guides that Japanese text may have.
class RichText {
 public:
  void open(std::string_view name, std::string& cell, XmlHandler& handler) {
    is_phonetic_ |= name == "rPh";
    if (name == "t" && !is_phonetic_) handler.text = &cell;
  }
  void close(std::string_view name, XmlHandler& handler) {
    is_phonetic_ &= name != "rPh";
    handler.text = nullptr;
  }

 private:
  bool is_phonetic_ = false;
};

/// Whether a sheet holds a number or a date. It is read only as far as the first.
bool has_data(Package& package, const std::string& part, const SheetContext& context,
              const ReadSettings& settings);

std::unique_ptr<ByteSource> read_sheet(Package& package, const std::string& name,
                                       const std::string& part, const SheetContext& context,
                                       const ReadSettings& settings);

}  // namespace emmsp::io
