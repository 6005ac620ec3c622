// Two lone quotes, such as ditto marks, make one cell of all the rows between them.
#pragma once

#include <string_view>

namespace emmsp::io {

/// Whether most of a record's further lines have dates and numbers where its first line has them,
/// which the lines of a note or an address do not.
bool holds_rows(std::string_view record, char separator);

}  // namespace emmsp::io
