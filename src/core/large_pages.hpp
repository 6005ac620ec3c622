// Filling a large array costs more in page faults than in copying, unless its pages are large.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

namespace emmsp {

/// Like `items.reserve(count)`, and asks Linux for large pages, which it may or may not give.
template <class Item>
void reserve_large(std::vector<Item>& items, std::size_t count) {
  if (count <= items.capacity()) return;
  std::vector<Item> larger;
  larger.reserve(count);
  constexpr std::size_t page = std::size_t{2} << 20;
  char* const begin = reinterpret_cast<char*>(larger.data());
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(begin) % page;
  if (const std::size_t bytes = count * sizeof(Item); bytes >= skipped + page)
    madvise(begin + skipped, (bytes - skipped) / page * page, MADV_HUGEPAGE);
  larger.assign(std::make_move_iterator(items.begin()), std::make_move_iterator(items.end()));
  items = std::move(larger);
}

/// Makes room for `count` more items, doubling the capacity if it is too small.
template <class Item>
void make_room(std::vector<Item>& items, std::size_t count) {
  if (items.size() + count > items.capacity())
    reserve_large(items, std::max(items.size() + count, 2 * items.size()));
}

/// Adds `count` items, and gives them.
template <class Item>
std::span<Item> grow(std::vector<Item>& items, std::size_t count) {
  make_room(items, count);
  items.resize(items.size() + count);
  return std::span(items).last(count);
}

template <class Item, class Items>
void append(std::vector<Item>& items, const Items& more) {
  make_room(items, more.size());
  items.insert(items.end(), more.begin(), more.end());
}

}  // namespace emmsp
