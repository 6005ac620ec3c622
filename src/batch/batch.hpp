// `emmsp batch`: many series, divided among processes that share nothing but a folder.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "batch/base/shard.hpp"
#include "batch/store/results_file.hpp"
#include "device/runtime.hpp"

namespace emmsp::batch {

struct BatchCommand {
  std::vector<std::string> inputs;  ///< Files and folders.
  std::string folder;
  std::optional<Shard> shard;  ///< Unset: this task of a job array, or else everything.
  bool resume = false;
  bool overwrite = false;
  Settings settings;
};

/// Does this process's part, and merges the results if it finishes last. Returns the number
/// of failures to report in this process's exit status. Throws Error if the batch cannot go on.
std::size_t run(const BatchCommand& command, const device::StartOptions& resources);

}  // namespace emmsp::batch
