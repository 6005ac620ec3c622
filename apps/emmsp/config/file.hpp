// A config file's keys and values, before they are matched to a command's options.
#pragma once

#include <string>
#include <vector>

namespace emmsp::app {

struct ConfigEntry {
  std::string place;                ///< For messages: the file, and the line if it is known.
  std::vector<std::string> tables;  ///< Those that the key stands in, outermost first.
  std::string key;
  std::vector<std::string> values;  ///< As they would be typed after the flag.
};

/// The file's entries, without `format_version`. Throws Error if it is unreadable.
std::vector<ConfigEntry> read_config_file(const std::string& path);

}  // namespace emmsp::app
