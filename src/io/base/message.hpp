// The wording that the reader's errors and notes share.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/wording.hpp"
#include "grid/vocabulary.hpp"

namespace emmsp::io {

/// "load.csv: line 7: text", without the line if that is 0.
Message locate(const std::string& file, std::size_t line, const Message& message);

/// Throws a data error with locate()'s message.
[[noreturn]] void refuse(const std::string& file, std::size_t line, const Message& message);

/// The terms in which the grid module's messages name this file and its lines.
grid::Vocabulary file_vocabulary(const std::string& file);

/// Items with commas between them; of a long list, the first few and how many more there are.
std::string list_of(const std::vector<std::string>& items);

}  // namespace emmsp::io
