#include "io/rows/id_index.hpp"

namespace emmsp::io {

IdIndex::IdIndex(std::span<const int> columns, grid::Ids& ids) : columns_(columns), ids_(ids) {
  ids.parts.resize(columns.size());
}

std::size_t IdIndex::look_up(Cells cells) {
  key_ = cell_at(cells, columns_[0]);
  // UTF-8 never holds this byte, so different cells cannot join to the same key.
  for (const int column : columns_.subspan(1)) (key_ += '\xff') += cell_at(cells, column);
  // Files come in order of series or of time, so the id is mostly the last row's or the next one.
  for (const std::size_t guess : {last_, last_ + 1}) {
    if (guess < keys_.size() && keys_[guess] == key_) return last_ = guess;
  }
  const auto found = number_of_key_.find(key_);
  if (found == number_of_key_.end()) return size();
  return last_ = found->second;
}

void IdIndex::add(Cells cells) {
  last_ = keys_.size();
  keys_.emplace_back(number_of_key_.emplace(key_, last_).first->first);
  for (std::size_t part = 0; part < columns_.size(); ++part)
    ids_.parts[part].emplace_back(is_blank() ? "(no id)" : cell_at(cells, columns_[part]));
}

}  // namespace emmsp::io
