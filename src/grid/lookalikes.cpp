#include "grid/lookalikes.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "core/wording.hpp"
#include "core/words.hpp"
#include "grid/names.hpp"

namespace emmsp::grid {

std::optional<Message> lookalike_warning(const Ids& ids, std::span<const std::size_t> rows) {
  constexpr std::size_t rarity = 5;  // A rare id has at most a fifth of the other's rows.
  const auto [least, most] = std::minmax_element(rows.begin(), rows.end());
  if (rows.empty() || rarity * *least > *most) return std::nullopt;
  const std::vector<std::string> names = series_names(ids, std::array<NumberColumn, 1>());
  std::unordered_map<std::string, std::size_t> first_spelled_so;
  for (std::size_t id = 0; id < names.size(); ++id) {
    if (rows[id] == 0) continue;
    const std::size_t other =
        first_spelled_so.emplace(plain_name(without_accents(names[id])), id).first->second;
    const std::size_t rare = rows[id] < rows[other] ? id : other, common = rare == id ? other : id;
    if (rarity * rows[rare] > rows[common]) continue;
    return Message(
        "the id {} has {} and looks like {}; they are read as two series, so if they are one, "
        "spell them alike",
        cite(names[rare]), count_of(rows[rare], "row"), cite(names[common]));
  }
  return std::nullopt;
}

}  // namespace emmsp::grid
