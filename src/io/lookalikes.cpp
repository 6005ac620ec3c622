#include "io/lookalikes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "core/wording.hpp"
#include "io/detect/cell.hpp"
#include "io/message.hpp"
#include "io/text/converter.hpp"

namespace emmsp::io {

std::optional<std::string> lookalike_warning(std::span<const Group> groups) {
  const auto is_rare_beside = [](const Group& rare, const Group& common) {
    return 5 * rare.rows <= common.rows;
  };
  const auto [least, most] = std::minmax_element(
      groups.begin(), groups.end(), [](const Group& a, const Group& b) { return a.rows < b.rows; });
  if (groups.empty() || !is_rare_beside(*least, *most)) return std::nullopt;
  std::unordered_map<std::string, const Group*> seen;
  for (const Group& group : groups) {
    const Group& other = *seen.emplace(plain_name(without_accents(group.id)), &group).first->second;
    const Group& rare = group.rows < other.rows ? group : other;
    const Group& common = group.rows < other.rows ? other : group;
    if (!is_rare_beside(rare, common)) continue;
    return fmt::format(
        "the id {} has {} and looks like {}; they are read as two series, so if they are one, "
        "spell them alike",
        cite(rare.id), count_of(rare.rows, "row"), cite(common.id));
  }
  return std::nullopt;
}

}  // namespace emmsp::io
