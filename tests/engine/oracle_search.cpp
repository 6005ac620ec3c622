#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/oracle.hpp"

namespace emmsp::oracle {
namespace {

/// Centres `count` values into `out`, and returns their sum of squares.
long double centre(const double* values, int count, long double* out) {
  long double sum = 0;
  for (int i = 0; i < count; ++i) sum += out[i] = static_cast<long double>(values[i]) - values[0];
  long double squares = 0;
  for (int i = 0; i < count; ++i) {
    out[i] -= sum / count;
    squares += out[i] * out[i];
  }
  return squares;
}

bool is_mostly_filled(const Data& data, int start, int span) {
  if (data.filled.empty()) return false;
  return 2 * std::accumulate(&data.filled[start], &data.filled[start] + span, 0) > span;
}

}  // namespace

std::vector<Scored> search(const Data& data, const Request& request, engine::FitKind model) {
  const int length = request.window;
  std::vector<long double> query(length);
  std::vector<long double> window(length);
  const long double query_squares =
      centre(&data.values[request.origin - length], length, query.data());
  std::vector<Scored> scored;
  for (int lag = request.step; lag <= request.origin - length; lag += request.step) {
    const int start = request.origin - lag - length;
    if (lag < request.horizon || is_mostly_filled(data, start, length + request.horizon)) continue;
    const long double squares = centre(&data.values[start], length, window.data());
    const bool is_flat = std::min(squares, query_squares) <= 0x1p-960L;
    if (is_flat && model == engine::FitKind::affine) continue;
    const long double cross = std::inner_product(query.begin(), query.end(), window.begin(), 0.0L);
    const long double exact = is_flat ? 0 : cross / std::sqrt(squares * query_squares);
    const auto r = static_cast<double>(std::round(exact * 0x1p40L) / 0x1p40L);
    scored.push_back({lag, r, model == engine::FitKind::affine ? std::abs(r) : r});
  }
  std::stable_sort(scored.begin(), scored.end(),
                   [](const Scored& a, const Scored& b) { return a.rank > b.rank; });
  return scored;
}

}  // namespace emmsp::oracle
