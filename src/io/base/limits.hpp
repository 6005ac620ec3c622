// Sizes past which the reader refuses a file. docs/input.md lists them for users.
#pragma once

#include <cstddef>
#include <cstdint>

#include "grid/limits.hpp"

namespace emmsp::limits {

inline constexpr std::size_t line_bytes = std::size_t{16} << 20;
inline constexpr std::size_t columns = 1'000'000;
inline constexpr std::size_t words = 1'000;  ///< Different ones in a factor.
inline constexpr std::uint64_t file_bytes = std::uint64_t{64} << 30;  ///< Packed or unpacked.

/// Tables shrink 3 to 30 times in gzip or a workbook. Small files may shrink by any factor.
inline constexpr std::uint64_t unpacked_ratio = 200;
inline constexpr std::uint64_t unpacked_free_bytes = std::uint64_t{4} << 20;

}  // namespace emmsp::limits
