// Why do my pinned copies vary by 50% between runs?
#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "bench/harness/findings.hpp"
#include "bench/transfer/topology.hpp"

namespace emmsp::bench {

/// Adds the percentiles, histogram and groups of many timings of one copy, and a verdict on them.
/// `copies` says what kind they were, as in "pinned copies".
void describe_variation(const Timing& timing, std::size_t bytes, const std::string& copies,
                        const std::optional<Topology>& topology, Findings& findings);

/// Allocates new buffers and times a copy between them. Nothing if there is no room.
using CopySampler = std::function<std::optional<Timing>()>;

/// Runs `sample` for each pair of CPU node and memory node, and says which pair to use, or why
/// that cannot be said.
void compare_nodes(const std::optional<Topology>& topology, const CopySampler& sample,
                   std::size_t bytes, Findings& findings);

}  // namespace emmsp::bench
