#include "io/rows/id_index.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace emmsp::io {
namespace {

std::uint32_t hash_of_key(std::string_view key) {
  return static_cast<std::uint32_t>(std::hash<std::string_view>()(key));
}

}  // namespace

IdIndex::IdIndex(std::span<const int> columns, grid::Ids& ids)
    : columns_(columns), ids_(ids), table_(16) {
  ids.parts.resize(columns.size());
}

std::size_t IdIndex::find(std::string_view key) {
  key_ = key;
  // Files come in order of time or of series, so the id is mostly the next one or the last row's.
  for (const std::size_t guess : {last_ + 1, last_}) {
    if (guess < size() && key_of(guess) == key) return last_ = guess;
  }
  const std::uint32_t hash = hash_of_key(key);
  for (std::size_t at = hash;; ++at) {
    const Bucket slot = table_[at & (table_.size() - 1)];
    if (slot.id_plus_one == 0) return size();
    if (slot.hash == hash && key_of(slot.id_plus_one - 1) == key)
      return last_ = slot.id_plus_one - 1;
  }
}

void IdIndex::add() {
  last_ = size();
  ends_.push_back((keys_ += key_).size());
  if (2 * size() > table_.size()) {
    for (const Bucket slot : std::exchange(table_, std::vector<Bucket>(2 * table_.size()))) {
      if (slot.id_plus_one != 0) insert(slot);
    }
  }
  insert({hash_of_key(key_), static_cast<std::uint32_t>(size())});
  std::string_view rest = key_;
  for (std::vector<std::string>& part : ids_.parts) {
    const std::string_view cell = rest.substr(0, rest.find('\xff'));
    part.emplace_back(is_blank() ? "(no id)" : cell);
    rest.remove_prefix(std::min(cell.size() + 1, rest.size()));
  }
}

void IdIndex::insert(Bucket slot) {
  std::size_t at = slot.hash;
  while (table_[at & (table_.size() - 1)].id_plus_one != 0) ++at;
  table_[at & (table_.size() - 1)] = slot;
}

}  // namespace emmsp::io
