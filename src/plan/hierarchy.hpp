// The subtotals of ids that have several parts, whether those are crossed or nested.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace emmsp::plan {

/// The parts of a series' id, such as a store and an item.
using Key = std::vector<std::string>;

/// Stands in a key for a part that is summed over.
inline constexpr std::string_view any_part = "*";

/// The subtotals double with each part.
inline constexpr std::size_t most_parts = 8;

/// The key with the parts whose bits are set in `summed` replaced.
Key summed_over(Key key, unsigned summed);

/// One string for a key, which differs for any two.
std::string packed(const Key& key);

class Hierarchy {
 public:
  struct Total {
    Key key;
    std::string id;  ///< Such as "north/*".
    unsigned summed = 0;
    std::size_t members = 0;
  };

  Hierarchy() = default;

  /// The first `summable` parts are summed over, in every combination. A series with an empty key
  /// is in no total. A subtotal with the same series as a more specific one is left out.
  Hierarchy(std::span<const Key> keys, std::size_t summable);

  /// From the top down, and then in the order of their first series.
  [[nodiscard]] const std::vector<Total>& totals() const { return totals_; }

  /// The totals that a series is in.
  [[nodiscard]] std::span<const std::uint32_t> totals_of(std::size_t series) const {
    return std::span(links_).subspan(offsets_[series], offsets_[series + 1] - offsets_[series]);
  }

 private:
  std::vector<Total> totals_;
  std::vector<std::uint32_t> links_;
  std::vector<std::size_t> offsets_{0};
};

}  // namespace emmsp::plan
