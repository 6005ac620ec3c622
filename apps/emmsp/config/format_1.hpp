// Config files of format 1, which release 0.1.0 read with CLI11's lenient parser. They look like
// TOML, but a TOML parser would refuse some and misread others: text needs no quotes, a key may
// repeat, and a backslash or a number such as 1.50 is kept as written. Leave this reader as it is.
#pragma once

#include <string>
#include <vector>

#include "config/file.hpp"

namespace emmsp::app {

std::vector<ConfigEntry> read_format_1(const std::string& text, const std::string& path);

}  // namespace emmsp::app
