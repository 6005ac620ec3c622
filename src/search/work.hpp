#pragma once

#include <cstddef>
#include <span>

#include "device/batch.hpp"
#include "search/score.hpp"

namespace emmsp::search {

/// Consecutive requests of a batch, as the host sees them.
struct Work {
  const device::Batch& batch;
  std::span<const device::Series> series;  ///< All of the batch's.
  std::span<const Request> requests;       ///< The batch's, from `first` on.
  int first;
  Ranking ranking;
  std::size_t chunk_bytes;

  [[nodiscard]] int size() const { return static_cast<int>(requests.size()); }

  [[nodiscard]] Work part(int begin, int count) const {
    return {batch, series, requests.subspan(begin, count), first + begin, ranking, chunk_bytes};
  }

  /// How many values the latest request knows.
  [[nodiscard]] int last_origin() const {
    int origin = 0;
    for (const Request& request : requests) origin = device::larger(origin, request.origin);
    return origin;
  }
};

}  // namespace emmsp::search
