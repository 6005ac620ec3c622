// The scan for one origin at many window lengths. Windows that end at the same point are nested,
// so one pass back over the longest gives the sums of all.
#pragma once

#include "search/selector.hpp"

namespace emmsp::search {

/// A variance computed in one pass loses digits as the window grows. Up to this length, the error
/// stays below the precision to which a summary stores a score.
inline constexpr int longest_nested_window = 1 << 15;

/// Whether `next` is `previous` with a longer window.
inline bool extends(const Request& previous, const Request& next) {
  return next.series == previous.series && next.origin == previous.origin &&
         next.step == previous.step && next.horizon == previous.horizon &&
         next.window > previous.window;
}

class NestedScan {
 public:
  /// Serves any requests without factors. Those that extend their predecessor share its work.
  void search(const Work& work, Selector& selector);

 private:
  void search_chunk(const Work& work, int most_candidates, Selector& selector);

  device::Buffer<int> nests_{"emmsp::search::nests"};
  device::Buffer<double> query_moments_{"emmsp::search::query_moments"};
  device::Buffer<std::uint32_t> words_{"emmsp::search::nested_summaries"};
};

}  // namespace emmsp::search
