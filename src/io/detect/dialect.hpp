// Decides which character separates the cells.
#pragma once

#include "io/settings.hpp"
#include "io/text/records.hpp"

namespace emmsp::io {

/// Takes --sep or a "sep=" line, or else the separator that leaves most of the sample readable as
/// numbers and times.
Dialect detect_dialect(Source& source, const Settings& settings);

}  // namespace emmsp::io
