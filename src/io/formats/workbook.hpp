// Reads the table in an .xlsx workbook, as ECMA-376 defines that format.
#pragma once

#include <memory>
#include <string>

#include "io/detect/settings.hpp"
#include "io/text/source.hpp"

namespace emmsp::io {

struct SheetText {
  std::string name;
  std::unique_ptr<ByteSource> text;  ///< UTF-8, with commas between the cells.
};

/// Takes the sheet of --sheet, or else the only visible one with data. If `may_lack_sheet`, a
/// workbook that has none of that name is read as if no name were given.
SheetText read_workbook(ByteSource& source, const ReadSettings& settings, bool may_lack_sheet);

/// For a file in the older binary container, which holds an .xls or an encrypted workbook.
[[noreturn]] void refuse_compound_file(ByteSource& source);

}  // namespace emmsp::io
