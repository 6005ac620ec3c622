// Runs the steps that follow a scan: nominate candidates, score them exactly, and keep the best.
// It takes as many requests at a time as fit in a bounded amount of memory.
#pragma once

#include <vector>

#include "analog/rerank.hpp"
#include "search/shortlist.hpp"
#include "search/summary.hpp"
#include "search/work.hpp"

namespace emmsp::search {

class Selector {
 public:
  /// The direct scan: scores every candidate.
  void decide_among_all(const Work& work);

  /// Scores only the candidates that, by a scan's summaries of `work`, could be among the best.
  void decide(const Work& work, const Summaries& summaries);

 private:
  /// Returns the lists that proved too short, with the capacity that they need.
  std::vector<Shortlist> decide_lists(const Work& work, const Summaries* summaries,
                                      std::span<Shortlist> lists);
  Shortlists decide_chunk(const Work& work, const Summaries* summaries,
                          std::span<const Shortlist> lists);

  device::Buffer<Shortlist> lists_{"emmsp::search::shortlists"};
  device::Buffer<int> nominated_{"emmsp::search::nominated"};
  device::Buffer<int> lags_{"emmsp::search::lags"};
  device::Buffer<double> scores_{"emmsp::search::scores"};
  device::Buffer<double> merits_{"emmsp::search::merits"};
  analog::Reranker reranker_;
};

}  // namespace emmsp::search
