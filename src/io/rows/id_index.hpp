// Numbers the ids of a file in the order in which they first appear.
#pragma once

#include <cstddef>
#include <memory_resource>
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

  /// The number of this row's id, or size() if it has not been added.
  std::size_t find(Cells cells) { return columns_.empty() ? 0 : look_up(cells); }

  [[nodiscard]] std::size_t size() const { return keys_.size(); }

  /// Adds the id of the row that find() saw last.
  void add(Cells cells);

  /// Whether that row's only id cell is empty.
  [[nodiscard]] bool is_blank() const { return columns_.size() == 1 && key_.empty(); }

 private:
  std::size_t look_up(Cells cells);

  std::span<const int> columns_;
  grid::Ids& ids_;
  std::pmr::string key_;  ///< The id cells of the row that find() saw last, joined.
  std::pmr::monotonic_buffer_resource memory_;  ///< Saves an allocation for each id.
  std::pmr::unordered_map<std::pmr::string, std::size_t> number_of_key_{&memory_};
  std::vector<std::string_view> keys_;  ///< By number; they point into the map.
  std::size_t last_ = 0;
};

}  // namespace emmsp::io
