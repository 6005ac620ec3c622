// Turns --freq, --agg, --cutoff and their like, and the sampled times into the grid module's
// options.
#pragma once

#include <span>

#include "calendar/parse_time.hpp"
#include "io/detect/settings.hpp"
#include "io/rows/parsed_file.hpp"

namespace emmsp::io {

/// Fills in the frequencies and the cutoff. `times` is empty for a file without timestamps.
void set_time_rules(std::span<const calendar::ParsedTime> times, calendar::DateOrder order,
                    const ReadSettings& settings, ParsedFile& parsed);

/// Throws Error if years of two digits reach both ends of their century, as 1928 to 2020 would.
void check_century(const ParsedFile& parsed);

}  // namespace emmsp::io
