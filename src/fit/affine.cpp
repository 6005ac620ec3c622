#include "fit/affine.hpp"

namespace emmsp::fit {
namespace {

struct FitAffine {
  analog::Chunk chunk;
  Outputs outputs;

  KOKKOS_FUNCTION void operator()(int index) const {
    const Request request = chunk.requests(index);
    const double* values = chunk.series(request.series).values;
    const int steps = outputs.forecasts.size() > 0 ? request.horizon : 0;
    double* forecast = steps > 0 ? &outputs.forecasts(outputs.first_step(index)) : nullptr;
    const int used = chunk.used(index);
    for (int step = 0; step < steps; ++step)
      forecast[step] = used > 0 ? 0 : values[request.origin - 1];
    if (used == 0) return;

    const device::Window query = analog::window_at(values, request, 0);
    const double query_norm = device::norm_of(query);
    for (int k = 0; k < used; ++k) {
      Neighbor& neighbor = chunk.neighbors_of(index)[k];
      const device::Window past = analog::window_at(values, request, neighbor.lag);
      const double slope = neighbor.r * query_norm / device::norm_of(past);
      neighbor = {neighbor.lag, neighbor.r, 1.0 / used, slope, query.mean() - slope * past.mean()};
      const double* after = past.values + request.window;
      for (int step = 0; step < steps; ++step) forecast[step] += slope * past.centred(after[step]);
    }
    for (int step = 0; step < steps; ++step)
      forecast[step] = query.anchor + (query.offset + forecast[step] / used);
  }
};

}  // namespace

void fit_affine(const analog::Chunk& chunk, const Outputs& outputs) {
  Kokkos::parallel_for("emmsp::fit::affine", device::Range(0, chunk.requests.size()),
                       FitAffine{chunk, outputs});
}

}  // namespace emmsp::fit
