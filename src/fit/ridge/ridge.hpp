// Fits one member of the `auto` model for each request: a weighted ridge regression from the
// neighbours' windows to what followed them, fitted again with ill-fitting neighbours weighed down.
#pragma once

#include <span>

#include "fit/outputs.hpp"

namespace emmsp::fit {

class RidgeFitter {
 public:
  /// `series` and `requests` are the host's copies of the chunk's. The neighbours get their final
  /// weights.
  void fit(const analog::Chunk& chunk, std::span<const device::StoredSeries> series,
           std::span<const Request> requests, const Outputs& outputs, std::size_t chunk_bytes);

 private:
  struct Queue;

  /// `queues` has one for each size of system.
  template <template <class> class Form>
  void fit_in(const analog::Chunk& chunk, const Outputs& outputs, const Queue* queues,
              std::size_t chunk_bytes);
  template <class Kernel>
  void fit_with(const analog::Chunk& chunk, const Outputs& outputs, const Queue& queue,
                std::size_t chunk_bytes);

  device::Buffer<int> queue_{"emmsp::fit::queue"};
  device::Buffer<double> memory_{"emmsp::fit::team_memory"};
};

}  // namespace emmsp::fit
