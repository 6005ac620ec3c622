// The scan for a batch of queries over one series, with step 1: every window's dot product with
// every query, in single precision, with a bound on the error.
#pragma once

#include "search/selector.hpp"
#include "search/tile_frames.hpp"

namespace emmsp::search {

/// The weights of one group's worth of taps, aligned so that a GPU reads four at a time.
struct alignas(group_windows % 4 == 0 ? 16 : 4) TapWeights {
  float of[group_windows];
};

class TiledScan {
 public:
  /// The requests differ in their origins only, and their step is 1.
  void search(const Work& work, Selector& selector);

 private:
  TileFrames frames_for(const Work& work);

  device::Buffer<Frame> frames_{"emmsp::search::frames"};
  device::Buffer<float> inverse_norms_{"emmsp::search::inverse_norms"};
  device::Buffer<float> slack_{"emmsp::search::slack"};
  device::Buffer<TapWeights> weights_{"emmsp::search::query_weights"};
  device::Buffer<std::uint32_t> words_{"emmsp::search::tiled_summaries"};
};

}  // namespace emmsp::search
