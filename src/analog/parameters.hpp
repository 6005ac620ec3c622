// The numbers that rank and weigh windows.
// Each says whether it comes from theory, from a limit, or from a score on the benchmark.
#pragma once

namespace emmsp::analog {

/// Limit: keeps a perfect match's weight, the reciprocal of its distance, finite.
inline constexpr double least_distance = 1e-6;
/// Limit: a factor whose shapes differ by less than this share of its range differs by rounding.
inline constexpr double least_factor_variation = 1e-9;
/// Limit: keeps the usual distance between the factors' shapes above 0.
inline constexpr double least_factor_distance = 1e-12;

}  // namespace emmsp::analog
