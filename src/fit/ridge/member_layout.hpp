// The sizes of one ridge member, and where its arrays lie in a team's working memory. They follow
// from the request alone, so the host can plan with them.
#pragma once

#include <cstddef>

#include "analog/factor_span.hpp"
#include "fit/ridge/matrix.hpp"
#include "fit/ridge/window_features.hpp"

namespace emmsp::fit {

/// Long horizons and many features are taken this many columns at a time.
inline constexpr int panel_width = 96;
/// The primal form's rows are weighted this many at a time, where scratch does not hold them.
inline constexpr int slice_rows = 64;

struct MemberLayout {
  WindowFeatures of_window;
  int factor_blocks;
  int factor_features;  ///< Of one factor: its blocks, its steps and its level.
  int features;         ///< The window's, then the factors', then the second period's slots.
  int rows;             ///< Padded: the neighbours, then the query.
  bool is_dual;         ///< Solve over the neighbours, since they are fewer than the features.
  int order;            ///< Of the system to solve, if all the neighbours asked for are found.
  int target_columns;

  // Offsets in doubles. The dual form keeps its features a panel at a time, one feature to a row.
  // The primal form keeps a panel of targets to the right of its features, and of its system.
  std::size_t per_row = 0;
  std::size_t per_column;
  std::size_t residuals;
  std::size_t feature_matrix;
  std::size_t system;
  std::size_t second;  ///< The primal form's slice, or the dual form's inner products.
  std::size_t size;

  static constexpr int arrays_per_row = 8;  // And two for each factor.
  static constexpr int arrays_per_column = 2;

  KOKKOS_FUNCTION MemberLayout(const Request& request, int factor_count)
      : of_window(request.window) {
    const int neighbors = analog::most_neighbors(request);
    factor_blocks = device::smaller(analog::FactorSpan::length_for(request) - request.horizon,
                                    +most_factor_blocks);
    factor_features = factor_blocks + request.horizon + 1;
    features = of_window.count + factor_count * factor_features + request.slots;
    rows = padded(neighbors + 1);
    is_dual = neighbors < features;
    order = is_dual ? neighbors : features;
    target_columns = device::smaller(padded(request.horizon), +panel_width);

    const std::size_t height = rows;
    const std::size_t width = columns();
    per_column = per_row + (arrays_per_row + 2 * factor_count) * height;
    residuals = per_column + arrays_per_column * width;
    feature_matrix = residuals + height * target_columns;
    system = feature_matrix + height * width;
    second = system + (is_dual ? height * height : padded(features) * width);
    size = second + (is_dual ? height * height : slice_rows * width);
  }

  /// The length of each per-column array.
  KOKKOS_FUNCTION int columns() const {
    return is_dual ? +panel_width : padded(features) + target_columns;
  }
};

}  // namespace emmsp::fit
