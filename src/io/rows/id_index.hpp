// Numbers the ids of a file in the order in which they first appear.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "grid/columns.hpp"
#include "io/text/splitter.hpp"

namespace emmsp::io {

/// A row's id cells as one text. If there are several, they are joined in `joined`.
inline std::string_view id_key(Cells cells, std::span<const int> columns, std::string& joined) {
  if (columns.empty()) return {};
  if (columns.size() == 1) return cell_at(cells, columns[0]);
  joined = cell_at(cells, columns[0]);
  // UTF-8 never holds this byte, so different cells cannot join to the same key.
  for (const int column : columns.subspan(1)) (joined += '\xff') += cell_at(cells, column);
  return joined;
}

class IdIndex {
 public:
  /// Lists the ids in `ids`. With no `columns`, all rows have the same id.
  IdIndex(std::span<const int> columns, grid::Ids& ids);

  /// The number of this row's id, or size() if it has not been added.
  std::size_t find(Cells cells) { return find(id_key(cells, columns_, joined_)); }
  std::size_t find(std::string_view key);

  [[nodiscard]] std::size_t size() const { return ends_.size() - 1; }

  /// Adds the id that find() saw last.
  void add();

  /// Whether that id's only cell is empty.
  [[nodiscard]] bool is_blank() const { return columns_.size() == 1 && key_.empty(); }

 private:
  struct Bucket {
    std::uint32_t hash = 0;
    std::uint32_t id_plus_one = 0;
  };

  [[nodiscard]] std::string_view key_of(std::size_t id) const {
    return {keys_.data() + ends_[id], ends_[id + 1] - ends_[id]};
  }
  void insert(Bucket slot);

  std::span<const int> columns_;
  grid::Ids& ids_;
  std::string joined_;
  std::string_view key_;  ///< What find() saw last.
  std::string keys_;      ///< End to end, which saves an allocation for each.
  std::vector<std::size_t> ends_{0};
  std::vector<Bucket> table_;  ///< A hash table with linear probing, at most half full.
  std::size_t last_ = 0;
};

}  // namespace emmsp::io
