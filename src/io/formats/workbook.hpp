// Reads the table in an .xlsx workbook, as ECMA-376 defines that format.
#pragma once

#include <memory>

#include "io/detect/settings.hpp"
#include "io/text/source.hpp"

namespace emmsp::io {

/// Gives the sheet of --sheet, or else the only visible one with data, as UTF-8 with commas. If
/// `may_lack_sheet`, a workbook that has none of that name is read as if no name were given.
std::unique_ptr<ByteSource> read_workbook(ByteSource& source, const ReadSettings& settings,
                                          bool may_lack_sheet);

/// For a file in the older binary container, which holds an .xls or an encrypted workbook.
[[noreturn]] void refuse_compound_file(ByteSource& source);

}  // namespace emmsp::io
