#include "search/diagonal_terms.hpp"

#include <algorithm>

namespace emmsp::search {
namespace {

struct FillLeadIn {
  DiagonalTerms terms;

  KOKKOS_FUNCTION void operator()(int i) const {
    terms.lead_in(i) = terms.series.values[device::larger(i - terms.shape.window, 0)];
  }
};

/// `offsets` and `norms` are indexed by start, which is negative in the lead-in.
struct MeasureWindows {
  DiagonalTerms terms;
  double* offsets;
  double* norms;

  KOKKOS_FUNCTION void operator()(int i) const {
    const int start = i - terms.shape.window;
    const device::Window window = device::window_at(terms.values_from(start), terms.shape.window);
    // A second pass keeps the offset's error from growing with the window's length.
    offsets[start] = window.offset + device::centred_mean(window);
    norms[start] = device::norm_of(window);
  }
};

struct Tabulate {
  DiagonalTerms terms;
  const double* offsets;
  const double* norms;

  KOKKOS_FUNCTION void operator()(std::int64_t place, int& cliffs) const {
    const int start = static_cast<int>(place) - terms.padding;
    const int length = terms.shape.window;
    double change = 0;
    double drift = 0;
    double norm = out_of_reach;
    if (start > -length && start < terms.windows) {
      const double* before = terms.values_from(start - 1);
      change = (before[length] - before[0]) / 2;
      drift = ((before[0] - before[length - 1]) - offsets[start - 1]) - offsets[start];
      if (norms[start] > 0 && is_cliff(start)) {
        norm = -norms[start];
        ++cliffs;
      } else if (norms[start] > 0 && terms.may_use(start)) {
        norm = norms[start];
      }
    }
    terms.at(start, DiagonalTerms::change) = change;
    terms.at(start, DiagonalTerms::drift) = drift;
    terms.at(start, DiagonalTerms::norm) = norm;
  }

  /// Looks back for a far larger norm. It can stop at the first norm that is no larger than its
  /// own: a far larger one before that has caused a cliff already, at or before that window.
  KOKKOS_FUNCTION bool is_cliff(int start) const {
    const int own = exponent_of(norms[start]);
    const int earliest = device::larger(start - terms.longest_run, -terms.shape.window);
    for (int earlier = start - 1; earlier >= earliest; --earlier) {
      if (norms[earlier] == 0) continue;
      const int exponent = exponent_of(norms[earlier]);
      if (exponent <= own) return false;
      if (exponent >= own + cliff_bits) return true;
    }
    return false;
  }

  KOKKOS_FUNCTION static int exponent_of(double positive) {
    return static_cast<int>(device::bits_as<std::int64_t>(positive) >> 52);
  }
};

/// Cuts the windows, the lead-in's included, into stretches: `per_run` to the longest run.
struct Stretches {
  static constexpr int per_run = 128;
  int length;
  int windows;

  explicit Stretches(const DiagonalTerms& terms)
      : length(device::divide_up(terms.longest_run, +per_run)),
        windows(terms.shape.window + terms.windows) {}

  KOKKOS_FUNCTION int count() const { return device::divide_up(windows, length); }
  KOKKOS_FUNCTION int end_of(int stretch) const {
    return device::smaller((stretch + 1) * length, windows);
  }
};

struct FindPeaks {
  Stretches stretches;
  const double* norms;  ///< From the lead-in's first.
  double* peaks;

  KOKKOS_FUNCTION void operator()(int stretch) const {
    double peak = 0;
    for (int i = stretch * stretches.length; i < stretches.end_of(stretch); ++i)
      peak = device::larger(peak, norms[i]);
    peaks[stretch] = peak;
  }
};

/// Finds the largest ratio of a norm to a later one within a run, which the error bound grows with.
/// Smooth series have many near ties but steady norms. Measuring the ratio, in place of assuming
/// the worst, gives them a tight bound, so that few of those ties need an exact score.
struct FindSteepestDrop {
  FindPeaks found;
  int lead_in_windows;

  KOKKOS_FUNCTION void operator()(int stretch, double& drop) const {
    double peak = 0;
    for (int earlier = device::larger(stretch - Stretches::per_run, 0); earlier < stretch;
         ++earlier) {
      peak = device::larger(peak, found.peaks[earlier]);
    }
    for (int i = stretch * found.stretches.length; i < found.stretches.end_of(stretch); ++i) {
      const double norm = found.norms[i];
      peak = device::larger(peak, norm);
      if (i >= lead_in_windows && norm > 0) drop = device::larger(drop, peak / norm);
    }
  }
};

double steepest_drop(const DiagonalTerms& terms, const double* norms, double* work) {
  const FindPeaks peaks{Stretches(terms), norms, work};
  const device::Range stretches(0, peaks.stretches.count());
  Kokkos::parallel_for("emmsp::search::find_peaks", stretches, peaks);
  double drop = 1;
  Kokkos::parallel_reduce("emmsp::search::find_steepest_drop", stretches,
                          FindSteepestDrop{peaks, terms.shape.window}, Kokkos::Max<double>(drop));
  return std::clamp<double>(drop, 1, 1 << cliff_bits);
}

}  // namespace

std::size_t work_size(const DiagonalTerms& terms) {
  const Stretches stretches(terms);
  return std::size_t{2} * stretches.windows + stretches.count();
}

int tabulate(DiagonalTerms& terms, const device::Array<double>& work) {
  const int length = terms.shape.window;
  double* offsets = work.data() + length;
  double* norms = offsets + terms.windows + length;
  Kokkos::parallel_for("emmsp::search::fill_lead_in", device::Range(0, 2 * length),
                       FillLeadIn{terms});
  Kokkos::parallel_for("emmsp::search::measure_windows", device::Range(0, length + terms.windows),
                       MeasureWindows{terms, offsets, norms});
  terms.steepest_drop = steepest_drop(terms, norms - length, norms + terms.windows);
  int cliffs = 0;
  Kokkos::parallel_reduce("emmsp::search::tabulate_terms",
                          device::Range(0, std::int64_t{terms.phases} * terms.entries),
                          Tabulate{terms, offsets, norms}, cliffs);
  return cliffs;
}

}  // namespace emmsp::search
