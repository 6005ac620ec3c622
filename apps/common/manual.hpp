#pragma once

#include <CLI/CLI.hpp>
#include <string>

namespace emmsp::app {

/// The program's manual page in roff, made from its options so that the two cannot disagree.
std::string manual_page(const CLI::App& parser);

}  // namespace emmsp::app
