// Filling a large array costs more in page faults than in copying, above all on a virtual machine.
// Large pages make the faults fewer, and other threads can take them ahead of the one that fills.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace emmsp {

inline constexpr std::size_t large_page_bytes = std::size_t{2} << 20;

/// Asks Linux for large pages under a block, which it may or may not give.
inline void prefer_large_pages(void* block, std::size_t bytes) {
  constexpr std::size_t page = large_page_bytes;
  if (std::align(page, page, block, bytes) != nullptr)
    madvise(block, bytes / page * page, MADV_HUGEPAGE);
}

/// Like `items.reserve(count)`, in large pages.
template <class Item>
void reserve_large(std::vector<Item>& items, std::size_t count) {
  if (count <= items.capacity()) return;
  std::vector<Item> larger;
  larger.reserve(count);
  prefer_large_pages(larger.data(), count * sizeof(Item));
  larger.assign(std::make_move_iterator(items.begin()), std::make_move_iterator(items.end()));
  items = std::move(larger);
}

/// Like `items.resize(count)`, in large pages. The spare room serves a slightly longer batch.
template <class Item>
void resize_large(std::vector<Item>& items, std::size_t count) {
  if (count > items.capacity()) reserve_large(items, count + count / 8);
  items.resize(count);
}

/// Like `items.assign(count, value)`, in large pages.
template <class Item>
void assign_large(std::vector<Item>& items, std::size_t count, std::type_identity_t<Item> value) {
  items.clear();
  reserve_large(items, count);
  items.resize(count, value);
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

/// Memory that will be written soon.
class ComingPages {
 public:
  void add(std::span<char> pages) { ranges_.push_back(pages); }

  /// Has Linux back it now. That changes no byte, so it is safe while another thread writes there,
  /// and even once the memory has been freed.
  void fault_in() {
    constexpr int populate_for_writing = 23;  // MADV_POPULATE_WRITE, which old headers lack.
    for (const std::span<char> pages : ranges_)
      madvise(pages.data(), pages.size(), populate_for_writing);
    ranges_.clear();
  }

 private:
  std::vector<std::span<char>> ranges_;
};

/// Hands out the reserved pages that lie a little ahead of growing arrays, each once.
class PagePrefaulter {
 public:
  template <class Item>
  void look_ahead(std::vector<Item>& items, ComingPages& pages) {
    constexpr std::size_t page = large_page_bytes, most_ahead = 4 * page;
    const std::size_t used = items.size() * sizeof(Item);
    if (used < page) return;
    char* const data = reinterpret_cast<char*>(items.data());
    const auto page_start = [&](std::size_t offset) {
      return offset - (reinterpret_cast<std::uintptr_t>(data) + offset) % page;
    };
    std::size_t& handed_out = handed_out_[&items];
    const std::size_t begin = page_start(std::max(handed_out, used + page));
    const std::size_t end =
        page_start(std::min(used + std::min(used, most_ahead), items.capacity() * sizeof(Item)));
    if (begin >= end) return;
    pages.add({data + begin, end - begin});
    handed_out = end;
  }

 private:
  std::map<const void*, std::size_t> handed_out_;  ///< For each array, up to which byte.
};

}  // namespace emmsp
