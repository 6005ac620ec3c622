// The wording that the reader's errors and notes share.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/wording.hpp"
#include "emmsp/error.hpp"
#include "grid/vocabulary.hpp"

namespace emmsp::io {

/// "load.csv: line 7: text", without the line if that is 0.
std::string locate(std::string_view file, std::size_t line, std::string_view text);

/// Throws a data error with locate()'s message.
[[noreturn]] void refuse(std::string_view file, std::size_t line, std::string_view text);

/// Has the grid module speak of this file, its lines and the command's flags.
grid::Vocabulary file_vocabulary(const std::string& file);

/// Items with commas between them; of a long list, the first few and how many more there are.
std::string list_of(const std::vector<std::string>& items);

}  // namespace emmsp::io
