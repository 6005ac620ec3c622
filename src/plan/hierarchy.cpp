#include "plan/hierarchy.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <unordered_map>

namespace emmsp::plan {
namespace {

constexpr std::uint32_t no_total = UINT32_MAX;

/// The series, grouped by the parts that are not summed over.
struct Grouping {
  Grouping() = default;
  Grouping(std::span<const Key> keys, unsigned summed) : group_of(keys.size(), no_total) {
    std::unordered_map<std::string, std::uint32_t> numbers;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (keys[i].empty()) continue;
      const auto [found, is_new] =
          numbers.try_emplace(packed(summed_over(keys[i], summed)), sizes.size());
      if (is_new) sizes.push_back(0), first_members.push_back(i);
      ++sizes[group_of[i] = found->second];
    }
  }

  std::vector<std::uint32_t> group_of;
  std::vector<std::size_t> sizes;
  std::vector<std::size_t> first_members;
};

std::string id_of(const Key& key) {
  std::string id = key.front();
  for (const std::string& part : std::span(key).subspan(1)) id += '/' + part;
  return id;
}

}  // namespace

Key summed_over(Key key, unsigned summed) {
  for (std::size_t part = 0; summed >> part != 0; ++part) {
    if ((summed >> part & 1) != 0) key[part] = any_part;
  }
  return key;
}

std::string packed(const Key& key) {
  std::string text;
  for (const std::string& part : key) text += std::to_string(part.size()) + ':' + part;
  return text;
}

Hierarchy::Hierarchy(std::span<const Key> keys, std::size_t summable) {
  std::vector<Grouping> groupings(std::size_t{1} << summable);
  for (unsigned summed = 1; summed < groupings.size(); ++summed)
    groupings[summed] = Grouping(keys, summed);
  std::vector<unsigned> levels(groupings.size() - 1);
  std::iota(levels.rbegin(), levels.rend(), 1);
  std::ranges::stable_sort(levels, std::greater(),
                           [](unsigned bits) { return std::popcount(bits); });

  std::vector<std::vector<std::uint32_t>> total_of_group(groupings.size());
  for (const unsigned summed : levels) {
    const Grouping& level = groupings[summed];
    for (std::size_t group = 0; group < level.sizes.size(); ++group) {
      const std::size_t member = level.first_members[group], size = level.sizes[group];
      bool repeats = size == 1;
      for (std::size_t part = 0; part < summable; ++part) {
        const unsigned finer = summed & ~(1U << part);
        if (finer == summed || finer == 0) continue;
        repeats = repeats || groupings[finer].sizes[groupings[finer].group_of[member]] == size;
      }
      total_of_group[summed].push_back(repeats ? no_total
                                               : static_cast<std::uint32_t>(totals_.size()));
      if (repeats) continue;
      const Key key = summed_over(keys[member], summed);
      totals_.push_back({key, id_of(key), summed, size});
    }
  }
  for (std::size_t i = 0; i < keys.size(); ++i) {
    for (const unsigned summed : levels) {
      const std::uint32_t group = groupings[summed].group_of[i];
      if (group != no_total && total_of_group[summed][group] != no_total)
        links_.push_back(total_of_group[summed][group]);
    }
    offsets_.push_back(links_.size());
  }
}

}  // namespace emmsp::plan
