// With external factors, the ridge model prefers windows whose factors are like the query's too.
#pragma once

#include "analog/chunk.hpp"

namespace emmsp::analog {

class Reranker {
 public:
  /// Whether the ranks of this series' candidates depend on more than their own scores. A search
  /// must then score every candidate, and call `rerank` before it chooses.
  static bool applies_to(const Chunk& chunk, const device::StoredSeries& series) {
    return chunk.most_factors > 0 && series.factor_count > 0;
  }

  /// Lowers each candidate's merit by how far its factors are from the query's, and records the
  /// factors' gains in the chunk. The lists hold all candidates. Those of a series that this does
  /// not apply to stay as they are.
  void rerank(const Chunk& chunk, const device::Array<CandidateList>& lists,
              const device::Array<double>& merits);

 private:
  device::Buffer<double> distances_{"emmsp::analog::factor_distances"};
};

}  // namespace emmsp::analog
