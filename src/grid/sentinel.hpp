#pragma once

#include <optional>
#include <span>
#include <string>

#include "grid/vocabulary.hpp"

namespace emmsp::grid {

/// A warning if a value such as -999 lies so far from the rest that it may stand for "missing".
std::optional<std::string> sentinel_warning(std::span<const double> values,
                                            const Vocabulary& words);

}  // namespace emmsp::grid
