// Numbers the ids of a file in the order in which they first appear.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "grid/columns.hpp"
#include "io/text/records.hpp"

namespace emmsp::io {

class IdIndex {
 public:
  /// Lists the ids in `ids`. With no `columns`, all rows have the same id.
  IdIndex(std::span<const int> columns, grid::Ids& ids);

  /// The number of this row's id, if it has been added.
  std::optional<std::size_t> find(Cells cells) {
    if (!columns_.empty()) return look_up(cells);
    return keys_.empty() ? std::nullopt : std::optional<std::size_t>(0);
  }

  /// Adds the id of the row that find() saw last, and gives its number.
  std::size_t add(Cells cells);

  /// Whether that row's only id cell is empty.
  [[nodiscard]] bool is_blank() const { return columns_.size() == 1 && key_.empty(); }

 private:
  std::optional<std::size_t> look_up(Cells cells);

  std::span<const int> columns_;
  grid::Ids& ids_;
  std::pmr::string key_;  ///< The id cells of the row that find() saw last, joined.
  std::pmr::monotonic_buffer_resource memory_;  ///< Saves an allocation for each id.
  std::pmr::unordered_map<std::pmr::string, std::size_t> number_of_key_{&memory_};
  std::vector<std::string_view> keys_;  ///< By number; they point into the map.
  std::size_t last_ = 0;
};

}  // namespace emmsp::io
