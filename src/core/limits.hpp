// Sizes past which emmsp refuses at once. They also keep every index within an int.
#pragma once

namespace emmsp::limits {

inline constexpr int points = 100'000'000;  ///< In one series, after gaps are filled.
inline constexpr int horizon = 100'000;
inline constexpr int window = 1'000'000;
inline constexpr int neighbors = 4'000;
inline constexpr int factors = 64;
inline constexpr int threads = 512;  ///< Kokkos 3's OpenMP backend has a table of this size.

}  // namespace emmsp::limits
