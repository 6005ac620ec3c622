// One member's training data: each neighbour's features and targets, formed from the series when
// they are asked for. Row `count` is the query. docs/models.md defines the quantities.
#pragma once

#include "analog/chunk.hpp"
#include "device/order_statistics.hpp"
#include "fit/ridge/inner_products.hpp"
#include "fit/ridge/member_layout.hpp"
#include "fit/ridge/parameters.hpp"

namespace emmsp::fit {

class MemberData {
 public:
  Request request;
  MemberLayout layout;
  int count;  ///< Of neighbours.
  int rows;   ///< Padded.
  double* memory;
  double* scratch;
  int scratch_size;
  double* weights;  ///< They sum to 1 over the neighbours, and are 0 in the other rows.
  double* roots;    ///< The weights' square roots, and 1 for the query.
  double* spare;    ///< Two arrays with a number for each row, for the caller.

  KOKKOS_FUNCTION MemberData(const analog::Chunk& chunk, int index, double* team_memory,
                             double* team_scratch, int doubles_in_scratch)
      : request(chunk.requests(index)),
        layout(request, chunk.series(request.series).factor_count),
        count(chunk.used(index)),
        rows(padded(count + 1)),
        memory(team_memory),
        scratch(team_scratch),
        scratch_size(doubles_in_scratch),
        weights(row_array(0)),
        roots(row_array(1)),
        spare(row_array(6)),
        series_(chunk.series(request.series)),
        neighbors_(chunk.neighbors_of(index)),
        factor_gains_(chunk.factor_gains_of(index)) {}

  KOKKOS_FUNCTION Matrix matrix(std::size_t offset, int pitch) const {
    return {memory + offset, pitch};
  }
  KOKKOS_FUNCTION double* column_array(int which) const {
    return memory + layout.per_column + which * layout.columns();
  }

  KOKKOS_FUNCTION SliceRoom slice_room(std::size_t spare_offset, int spare_rows) const {
    return {scratch, scratch_size, memory + spare_offset, spare_rows};
  }

  /// Finds each row's mean and scale, and the first weights.
  KOKKOS_FUNCTION void measure(const device::Team& team) const {
    double* deviations = spare;
    device::for_each(team, rows,
                     [&](int row) { weights[row] = row < count ? neighbors_[row].weight : 0; });
    device::for_each(team, count + 1, [&](int row) {
      // The anchor is one of the window's values, so taking the squared offset from the mean square
      // magnifies the rounding by no more than the window's length.
      const int start = analog::start_of(request, lag(row));
      const double anchor = series_.values[start + request.window - 1];
      const auto add = [&](int /*i*/, const auto& value, auto& sum) {
        sum.of[0] += value - anchor;
        sum.of[1] += (value - anchor) * (value - anchor);
      };
      const auto sums = device::ordered_sums_over<2>(series_.values + start, request.window, add);
      const double offset = sums.of[0] / request.window;
      const int slot = request.slots > 0 ? lag(row) / request.period % request.slots : -1;
      records()[row] = {anchor, offset, 0, start, slot};
      deviations[row] =
          device::norm_from(sums.of[1] - offset * sums.of[0]) / std::sqrt(1.0 * request.window);
      for (int factor = 0; factor < series_.factor_count; ++factor) {
        const auto span = analog::FactorSpan::at(series_.factors[factor], request, lag(row));
        factor_means(factor)[row] = span.mean;
        factor_levels(factor)[row] = span.level;
      }
    });
    team.team_barrier();

    // Each row is divided by its window's deviation. For a nearly flat window that would make the
    // targets huge, so the median deviation is added in as a floor. The query's counts too, or
    // after a spike the neighbours' small changes would be scaled up to the spike's size.
    double floor = device::larger(device::median(team, deviations, count), deviations[count]);
    if (floor == 0) floor = device::extent_of(team, deviations, count + 1).greatest;
    if (floor == 0) floor = 1;
    device::for_each(team, count + 1, [&](int row) {
      records()[row].gain = 1 / std::sqrt(deviations[row] * deviations[row] + floor * floor);
    });
    normalize_weights(team);
  }

  /// To be called once each thread has written the weights of its own rows. Waits for the team.
  KOKKOS_FUNCTION void normalize_weights(const device::Team& team) const {
    const double total = device::sum_over(team, count, [&](int row) { return weights[row]; });
    device::for_each(team, rows, [&](int row) {
      weights[row] /= total;
      roots[row] = row == count ? 1 : std::sqrt(weights[row]);
    });
    team.team_barrier();
  }

  /// The ridge penalty for each unit of the features' variance.
  KOKKOS_FUNCTION double unit_penalty(const device::Team& team) const {
    return device::sum_over(team, count, [&](int row) { return weights[row] * weights[row]; });
  }

  /// A row's window and the values that followed it, centred on the window's mean and scaled.
  struct Path {
    const double* values;
    double anchor;
    double offset;
    double gain;

    KOKKOS_FORCEINLINE_FUNCTION double operator()(int i) const {
      return ((values[i] - anchor) - offset) * gain;
    }
    /// A vector of no more than `length` values from `i` on, and then zeros.
    KOKKOS_FORCEINLINE_FUNCTION device::Lanes<double> padded_from(int i, int length) const {
      // Past the end it reads the last value again, since a branch would hold up a GPU's loads.
      const int real = device::larger(length, 1);
      const auto read = device::load_first(values + i + length - real, real);
      const auto scaled = ((read - anchor) - offset) * gain;
      return device::lane_numbers<double>() < static_cast<double>(length) ? scaled
                                                                          : device::Lanes<double>{};
    }
    /// The mean of `length` values, from the sum of their differences from the anchor.
    KOKKOS_FORCEINLINE_FUNCTION double mean(double sum, int length) const {
      return (sum * (1.0 / length) - offset) * gain;
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION Path path(int row) const {
    const Record record = records()[row];
    return {series_.values + record.start, record.anchor, record.offset, record.gain};
  }

  /// Copies `length` values from `first` on of the first `row_count` rows' paths. Does not wait.
  KOKKOS_FUNCTION void copy_paths(const device::Team& team, Matrix into, int row_count, int first,
                                  int length) const {
    fill(team, into, row_count, length,
         [&](int row) { return [from = path(row), first](int i) { return from(first + i); }; });
  }

  /// Copies the neighbours' targets for `steps` steps from `first` on, pads them with 0, and waits.
  KOKKOS_FUNCTION void copy_targets(const device::Team& team, Matrix into, int first,
                                    int steps) const {
    fill(team, into, count, padded(steps), [&](int row) {
      return [from = path(row), begin = request.window + first, steps](int i) {
        return from.padded_from(begin + i, steps - i);
      };
    });
    clear(team, into.from(count, 0), rows - count, padded(steps));
  }

  KOKKOS_FORCEINLINE_FUNCTION double window_feature(const Path& from, int feature) const {
    const int begin = layout.of_window.begin(feature);
    const int end = layout.of_window.end(feature);
    if (end - begin == 1) return from(begin);
    const auto sums = device::ordered_sums<1>(end - begin, [&](int i, auto& sum) {
      sum.of[0] += load_like(sum, from.values + begin + i) - from.anchor;
    });
    return from.mean(sums.of[0], end - begin);
  }

  /// Copies the window's unscaled features of the first `row_count` rows. Does not wait.
  KOKKOS_FUNCTION void copy_window_features(const device::Team& team, Matrix into,
                                            int row_count) const {
    constexpr int octave = WindowFeatures::blocks_in_octave;
    const WindowFeatures features = layout.of_window;
    copy_paths(team, into, row_count, features.begin(0), features.singles);
    int first = features.singles;
    // Narrow blocks are summed an octave at a time, so that no addition waits for the one before.
    for (int width = 2;
         width < 16 && features.end(first) >= octave * width && first < features.count;
         width *= 2, first += octave) {
      device::for_each(team, row_count, [&](int row) {
        const Path from = path(row);
        const double* newest = from.values + features.begin(first);
        double sums[octave] = {};
        for (int i = 0; i < width; ++i) {
          EMMSP_UNROLL
          for (int b = 0; b < octave; ++b) sums[b] += newest[i - b * width] - from.anchor;
        }
        EMMSP_UNROLL
        for (int b = 0; b < octave; ++b) into(row, first + b) = from.mean(sums[b], width);
      });
    }
    device::for_each_in_rows(team, row_count, features.count - first, [&](int row) {
      return [this, from = path(row), to = &into(row, first), first](int i) {
        to[i] = window_feature(from, first + i);
      };
    });
  }

  /// Copies the features after the window's, scaled as for a variance of 1, and 0 in the rest of
  /// the first `columns`. Does not wait.
  KOKKOS_FUNCTION void copy_extra_features(const device::Team& team, Matrix into, int row_count,
                                           int columns) const {
    const int shape = layout.factor_features - 1;
    int first = layout.of_window.count;
    for (int factor = 0; factor < series_.factor_count; ++factor, first += shape + 1) {
      const double scale = feature_scale(first, 1);
      device::for_each_in_rows(team, layout.factor_blocks, row_count, [&](int i) {
        return [&, i, span = factor_block(i)](int row) {
          into(row, first + i) = block_feature(factor, row, span) * scale;
        };
      });
      fill(team, into.from(0, first + layout.factor_blocks), row_count, request.horizon,
           [&](int row) {
             return [values = factor_steps(factor, row), mean = factor_means(factor)[row],
                     scale](int i) { return (values[i] - mean) * scale; };
           });
      device::for_each(team, row_count, [&](int row) {
        into(row, first + shape) = factor_levels(factor)[row] * scale;
      });
    }
    fill(team, into.from(0, first), row_count, columns - first, [&](int row) {
      return [slot = records()[row].slot](int i) { return i == slot ? +slot_feature_size : 0.0; };
    });
  }

  /// Copies `length` unscaled features from `first` on, a feature to a row, and waits.
  KOKKOS_FUNCTION void copy_features_transposed(const device::Team& team, Matrix into, int first,
                                                int length) const {
    const int of_window =
        device::larger(0, device::smaller(length, layout.of_window.count - first));
    device::for_each(team, rows, [&](int row) {
      int i = 0;
      if (row <= count) {
        for (const Path from = path(row); i < of_window; ++i)
          into(i, row) = window_feature(from, first + i);
        for (; i < length; ++i)
          into(i, row) = extra_feature(row, first + i - layout.of_window.count);
      }
      for (; i < length; ++i) into(i, row) = 0;
    });
    team.team_barrier();
  }

  /// What a feature is multiplied by before the regression. `variance` is the total variance of the
  /// window's scaled features. The factors' and the slots' features are scaled in proportion to it.
  KOKKOS_FUNCTION double feature_scale(int feature, double variance) const {
    // Recent values count for more than old ones.
    if (feature < layout.of_window.count) return std::sqrt(layout.of_window.weight(feature));
    const int factor = (feature - layout.of_window.count) / layout.factor_features;
    if (factor >= series_.factor_count) return slot_feature_size * std::sqrt(variance);
    if (factor_gains_[factor] == 0) return 0;
    int informative = 0;
    for (int other = 0; other < series_.factor_count; ++other)
      informative += factor_gains_[other] != 0 ? 1 : 0;
    const int values = analog::FactorSpan::length_for(request) + 1;
    return factor_feature_size * std::sqrt(variance / (informative * values)) *
           factor_gains_[factor];
  }

 private:
  /// What a row's features are formed from. It lies together, so that two reads fetch it.
  struct alignas(16) Record {
    double anchor;
    double offset;
    double gain;
    int start;
    int slot;  ///< In the second period, or -1.
  };

  /// An unscaled feature of a factor, or else the indicator of a slot in the second period. `extra`
  /// counts from the first feature after the window's.
  KOKKOS_FUNCTION double extra_feature(int row, int extra) const {
    const int of_factors = series_.factor_count * layout.factor_features;
    if (extra >= of_factors) return records()[row].slot == extra - of_factors ? 1 : 0;
    const int factor = extra / layout.factor_features;
    const int i = extra % layout.factor_features;
    if (i == layout.factor_features - 1) return factor_levels(factor)[row];
    if (i < layout.factor_blocks) return block_feature(factor, row, factor_block(i));
    return factor_steps(factor, row)[i - layout.factor_blocks] - factor_means(factor)[row];
  }

  KOKKOS_FORCEINLINE_FUNCTION const double* factor_steps(int factor, int row) const {
    return series_.factors[factor].values + records()[row].start + request.window;
  }

  /// Some of a window's last positions. Their mean counts as much as all of them would.
  struct FactorBlock {
    int begin;
    int length;
    double weight;
  };

  KOKKOS_FUNCTION FactorBlock factor_block(int index) const {
    const int past = analog::FactorSpan::length_for(request) - request.horizon;
    const int begin = past * index / layout.factor_blocks;
    const int length = past * (index + 1) / layout.factor_blocks - begin;
    return {request.window - past + begin, length, std::sqrt(1.0 * length)};
  }

  KOKKOS_FORCEINLINE_FUNCTION double block_feature(int factor, int row,
                                                   const FactorBlock& span) const {
    const double mean =
        series_.factors[factor].mean(records()[row].start + span.begin, span.length);
    return (mean - factor_means(factor)[row]) * span.weight;
  }

  KOKKOS_FORCEINLINE_FUNCTION int lag(int row) const {
    return row < count ? neighbors_[row].lag : 0;
  }
  KOKKOS_FORCEINLINE_FUNCTION double* row_array(int which) const {
    return memory + layout.per_row + which * rows;
  }
  KOKKOS_FORCEINLINE_FUNCTION Record* records() const {
    static_assert(sizeof(Record) == 4 * sizeof(double), "it takes the room of four row arrays");
    return reinterpret_cast<Record*>(row_array(2));
  }
  KOKKOS_FUNCTION double* factor_means(int factor) const {
    return row_array(MemberLayout::arrays_per_row + 2 * factor);
  }
  KOKKOS_FUNCTION double* factor_levels(int factor) const { return factor_means(factor) + rows; }

  device::StoredSeries series_;
  const Neighbor* neighbors_;
  const double* factor_gains_;
};

/// What one feature adds to the variance that sizes the penalty. A query far from all of its
/// neighbours raises it, so that the fit is not extrapolated that far.
KOKKOS_INLINE_FUNCTION double feature_variance(double of_neighbors, double query_from_mean) {
  return device::larger(of_neighbors, query_variance_share * (query_from_mean * query_from_mean));
}

}  // namespace emmsp::fit
