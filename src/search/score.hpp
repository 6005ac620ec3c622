// The exact score of a window. Scans only rule windows out by approximate scores, and the choice
// among the rest is always made with this one, so a result does not depend on the scan.
#pragma once

#include <cmath>

#include "analog/chunk.hpp"
#include "analog/ranking.hpp"

namespace emmsp::search {

/// Scores are rounded to multiples of 1 / score_steps, so that windows which differ only by
/// rounding error nearly always tie.
inline constexpr double score_steps = 0x1p40;

using analog::Ranking;

class Query {
 public:
  KOKKOS_FORCEINLINE_FUNCTION Query(const device::StoredSeries& series, const Request& request,
                                    Ranking ranking)
      : series_(series),
        request_(request),
        window_(analog::window_at(series.values, request, 0)),
        norm_(device::norm_of(window_)),
        ranking_(ranking) {}

  KOKKOS_FUNCTION const device::Window& window() const { return window_; }
  KOKKOS_FUNCTION double norm() const { return norm_; }

  /// Pearson's r with the candidate at `lag`, rounded, or `absent` if it may not be used.
  KOKKOS_FORCEINLINE_FUNCTION double score(int lag) const {
    const double if_flat = analog::flat_score(ranking_);
    if (analog::mostly_filled(series_, analog::start_of(request_, lag), request_))
      return device::absent;
    if (norm_ == 0) return if_flat;
    const auto products =
        device::centred_products(analog::window_at(series_.values, request_, lag), window_);
    const double norms = device::norm_from(products.squares) * norm_;
    if (norms == 0) return if_flat;
    const double r = device::larger(-1.0, device::smaller(1.0, products.cross / norms));
    return std::rint(r * score_steps) / score_steps;
  }

 private:
  device::StoredSeries series_;
  Request request_;
  device::Window window_;
  double norm_;
  Ranking ranking_;
};

}  // namespace emmsp::search
