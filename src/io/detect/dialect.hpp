// Decides which character separates the cells.
#pragma once

#include "io/detect/settings.hpp"
#include "io/text/records.hpp"

namespace emmsp::io {

/// Takes --sep or a "sep=" line, or else the separator that leaves most of the sample readable as
/// numbers and times.
Dialect detect_dialect(ByteSource& source, const ReadSettings& settings);

}  // namespace emmsp::io
