#pragma once

#include <optional>
#include <span>
#include <string>

#include "io/group.hpp"

namespace emmsp::io {

/// A warning if a rare id differs from a common one only in letter case, accents or punctuation,
/// as a slip in typing would.
std::optional<std::string> lookalike_warning(std::span<const Group> groups);

}  // namespace emmsp::io
