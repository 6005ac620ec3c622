// A window's values as the features of a regression. Old values count for little, so in a long
// window they are averaged in blocks that double in width with every doubling of their age. A fit's
// cost then grows with the logarithm of the window, at next to no cost in accuracy.
#pragma once

#include "device/lanes.hpp"
#include "fit/ladder.hpp"
#include "fit/ridge/parameters.hpp"

namespace emmsp::fit {

/// The latest values come first, one to a feature, and then the blocks from the newest to the
/// oldest.
class WindowFeatures {
  using Ages = LogScale<block_octave_bits>;

 public:
  static constexpr int blocks_in_octave = 1 << block_octave_bits;

  int singles;
  int count;

  KOKKOS_FUNCTION explicit WindowFeatures(int window)
      : singles(window <= longest_without_blocks ? window : 2 * blocks_in_octave),
        count(singles == window ? window : Ages::rung_below(window - 1) + 1),
        window_(window) {}

  /// Where a feature's values begin in the window, and where they end.
  KOKKOS_FORCEINLINE_FUNCTION int begin(int feature) const {
    return feature < singles ? window_ - singles + feature
                             : device::larger(window_ - Ages::count_at(feature + 1), 0);
  }
  KOKKOS_FORCEINLINE_FUNCTION int end(int feature) const {
    return feature < singles ? begin(feature) + 1 : window_ - Ages::count_at(feature);
  }

  /// What a feature's square counts for: the k-th value from the end 1/k, and a block about as much
  /// as all its values.
  KOKKOS_FUNCTION double weight(int feature) const {
    return (end(feature) - begin(feature)) / (window_ - (begin(feature) + end(feature) - 1) / 2.0);
  }

 private:
  int window_;
};

}  // namespace emmsp::fit
