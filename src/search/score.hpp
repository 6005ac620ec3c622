// The one routine that decides. Scans only nominate windows for it.
#pragma once

#include <cmath>

#include "device/batch.hpp"
#include "device/order_statistics.hpp"

namespace emmsp::search {

/// Scores are multiples of 1 / score_steps.
inline constexpr double score_steps = 0x1p40;

enum class Ranking {
  by_magnitude,  ///< The largest |r|. Flat windows and flat queries match nothing.
  by_value,      ///< The largest r, which is 0 for a flat window or query.
};

class Query {
 public:
  KOKKOS_FORCEINLINE_FUNCTION Query(const device::Series& series, const Request& request,
                                    Ranking ranking)
      : series_(series),
        request_(request),
        window_(device::window_at(series.values, request, 0)),
        norm_(device::norm_of(window_)),
        ranking_(ranking) {}

  KOKKOS_FUNCTION const device::Window& window() const { return window_; }
  KOKKOS_FUNCTION double norm() const { return norm_; }

  /// Pearson's r with the candidate at `lag`, rounded, or `absent` if it may not be used.
  KOKKOS_FORCEINLINE_FUNCTION double score(int lag) const {
    const double if_flat = ranking_ == Ranking::by_value ? 0.0 : +device::absent;
    if (series_.mostly_filled(device::start_of(request_, lag), request_)) return device::absent;
    if (norm_ == 0) return if_flat;
    const auto products =
        device::centred_products(device::window_at(series_.values, request_, lag), window_);
    const double norms = std::sqrt(products.squares) * norm_;
    if (norms == 0) return if_flat;
    const double r = device::larger(-1.0, device::smaller(1.0, products.cross / norms));
    return std::rint(r * score_steps) / score_steps;
  }

 private:
  device::Series series_;
  Request request_;
  device::Window window_;
  double norm_;
  Ranking ranking_;
};

}  // namespace emmsp::search
