#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/message.hpp"
#include "grid/columns.hpp"

namespace emmsp::grid {

/// A warning if a rare id differs from a common one only in letter case, accents or punctuation,
/// as a slip in typing would. `rows` has the number of rows of each id.
std::optional<Message> lookalike_warning(const Ids& ids, std::span<const std::size_t> rows);

}  // namespace emmsp::grid
