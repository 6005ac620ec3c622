// The terms that advance a covariance along a diagonal. With windows named by their starts,
//
//   cov(i, j) = cov(i - 1, j - 1) + change[i] * drift[j] + change[j] * drift[i]
//
// as in SCAMP (Zimmerman et al., 2019). A diagonal is seeded by computing one covariance directly.
// From then on it carries a rounding error in proportion to the largest windows that it has passed,
// which would swamp the score of a much smaller window, such as the first after a spike. We call
// such a window a cliff, and seed every diagonal again there. That bounds the error of all scores.
#pragma once

#include "analog/candidates.hpp"
#include "device/tiles.hpp"

namespace emmsp::search {

/// A window that is not flat is a cliff if a recent window's norm is 2^cliff_bits times its own.
inline constexpr int cliff_bits = 5;

/// Stands for the norm of a window without a score, and for the bar of a row that needs none.
inline constexpr double out_of_reach = 1e300;

/// The terms of every window. Neighbouring lanes work on windows `phases` apart, so the table is
/// grouped by the window's start modulo `phases`, its phase. Those lanes then read adjacent memory.
struct DiagonalTerms {
  enum Field { change, drift, norm, field_count };  ///< The norm is negated at a cliff.

  static constexpr int page = device::tiles::diagonal_table_page;

  device::StoredSeries series;
  Request shape;  ///< Gives the window, the horizon and the step.
  int windows = 0;
  int padding = 0;  ///< Entries before window 0, which long lags reach from early rows.
  int phases = 1;
  int entries = 0;      ///< In each phase; whole pages.
  int longest_run = 0;  ///< The most steps that a diagonal takes from one seed.
  /// The largest ratio of a norm to a later one that a diagonal can meet without being seeded
  /// again.
  double steepest_drop = 1 << cliff_bits;
  device::Array<double> table;
  /// A window's worth of copies of the first value, then the first window. Diagonals enter the
  /// series through these made-up windows, from a covariance of 0, and so need no seed there.
  device::Array<double> lead_in;

  /// For a start of minus the window's length or more.
  KOKKOS_FUNCTION const double* values_from(int start) const {
    return start < 0 ? lead_in.data() + shape.window + start : series.values + start;
  }

  KOKKOS_FUNCTION bool may_use(int start) const {
    return start >= 0 && !analog::mostly_filled(series, start, shape);
  }

  /// The distance in memory between an entry's fields. Phases lie `field_count` times as far apart.
  KOKKOS_FORCEINLINE_FUNCTION int pitch() const { return page > 0 ? +page : entries; }

  KOKKOS_FORCEINLINE_FUNCTION double* entry_at(unsigned phase, unsigned index,
                                               unsigned phase_count) const {
    const unsigned earlier_pages = page > 0 ? index / pitch() * (phase_count * field_count - 1) : 0;
    return table.data() + ((earlier_pages + phase * field_count) * pitch() + index);
  }

  /// `phase_count` is `phases`. A caller that knows it at compile time spares a division.
  KOKKOS_FORCEINLINE_FUNCTION double* entry(int start, unsigned phase_count) const {
    const auto place = static_cast<unsigned>(start + padding);
    return entry_at(place % phase_count, place / phase_count, phase_count);
  }

  KOKKOS_FUNCTION double& at(int start, Field field) const {
    return entry(start, phases)[field * pitch()];
  }

  /// The most that a score from the recurrence can differ from the exact one.
  [[nodiscard]] double error() const {
    const double roundings = (std::sqrt(shape.window) + 64) * longest_run + 4.0 * shape.window;
    return 0x1p-53 * steepest_drop * steepest_drop * roundings + 0x1p-38;
  }
};

/// How many doubles `tabulate` works in.
std::size_t work_size(const DiagonalTerms& terms);

/// Fills in the lead-in, the table and the steepest drop, and returns the number of cliffs.
int tabulate(DiagonalTerms& terms, const device::Array<double>& work);

}  // namespace emmsp::search
