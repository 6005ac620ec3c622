#pragma once

#include <cstddef>
#include <string>

namespace emmsp::bench {

/// How much more host memory this process can touch: the least that the system and each of its
/// control groups allow, which is how Slurm and containers set a limit. The largest size_t if
/// unknown. `root` is where /proc and /sys are found.
std::size_t host_bytes_available(const std::string& root = "");

}  // namespace emmsp::bench
