// What an approximate scan says of a group of consecutive candidates, in 32 bits: the best score
// in the group, and which of its candidates come close to that.
#pragma once

#include <cstdint>

#include "device/lanes.hpp"
#include "device/space.hpp"

namespace emmsp::search {

inline constexpr int most_in_group = 12;
inline constexpr std::uint32_t close_bits = (1U << most_in_group) - 1;

/// A group's level is its best score, rounded down to a multiple of this. It fills a word's top 20
/// bits, and the low 12 mark the close candidates.
inline constexpr float level_step = 0x1p-19F;

/// The summaries of consecutive requests. Groups count from a request's oldest candidate.
struct Summaries {
  device::Array<std::uint32_t> words;
  int groups_per_request = 0;
  int group_size = 1;
  /// For each group, the most that the scan's arithmetic can be off. Empty if that is negligible.
  device::Array<float> slack;
  float common_slack = 0;  ///< Likewise, for every group.
  /// A candidate not marked close has an approximate score at least this far below the best.
  float closeness = 0;

  KOKKOS_FUNCTION std::uint32_t* words_of(int request) const {
    return words.data() + std::int64_t{request} * groups_per_request;
  }

  /// The most that a group's level can differ from its best exact score. `Value` is float, or
  /// Lanes<float> for the groups from this one on.
  template <class Value = float>
  KOKKOS_FORCEINLINE_FUNCTION Value error_of(int group) const {
    return 2 * level_step + common_slack +
           (slack.size() > 0 ? device::load_as<Value>(&slack(group)) : Value{});
  }
};

/// A score brought into the range that a level holds. `Value` is float or Lanes<float>.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Value within_levels(const Value& score) {
  return device::larger(Value{} - 1.0F, device::smaller(score, Value{} + (1 - level_step)));
}

/// Packs a word. Adding 3 moves the level from [-1, 1) to [2, 4), where all floats share an
/// exponent. The mantissa is then the level in fixed point, and a shift drops the sign and the
/// exponent.
template <class Word, class Value>
KOKKOS_FORCEINLINE_FUNCTION Word summarize(const Value& level, const Word& close) {
  return ((device::bits_as<Word>(level + 3.0F) << 9U) & ~close_bits) | close;
}

KOKKOS_FORCEINLINE_FUNCTION float level_of(std::uint32_t word) {
  return static_cast<float>(static_cast<int>(word >> most_in_group)) * level_step - 1;
}

}  // namespace emmsp::search
