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
    double result = 0;
    score<1>(&lag, &result);
    return result;
  }

  /// Each stage waits for the one before, so a CPU is quicker at taking several candidates through
  /// one stage than one candidate through all.
  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION void score(const int* lags, double* scores) const {
    device::Window windows[count];
    device::Products products[count] = {};
    for (int i = 0; norm_ > 0 && i < count; ++i)
      windows[i] = analog::window_at(series_.values, request_, lags[i]);
    for (int i = 0; norm_ > 0 && i < count; ++i)
      products[i] = device::centred_products(windows[i], window_);
    for (int i = 0; i < count; ++i) {
      const bool is_filled =
          analog::mostly_filled(series_, analog::start_of(request_, lags[i]), request_);
      scores[i] = is_filled ? +device::absent : correlation(products[i]);
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION double correlation(const device::Products& products) const {
    const double norms = device::norm_from(products.squares) * norm_;
    if (norms == 0) return analog::flat_score(ranking_);
    const double r = device::larger(-1.0, device::smaller(1.0, products.cross / norms));
    return std::rint(r * score_steps) / score_steps;
  }

  device::StoredSeries series_;
  Request request_;
  device::Window window_;
  double norm_;
  Ranking ranking_;
};

}  // namespace emmsp::search
