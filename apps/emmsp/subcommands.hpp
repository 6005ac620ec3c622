#pragma once

#include <cstddef>

#include "common/program.hpp"

namespace emmsp::app {

/// forecast, and the other commands on one file.
void add_file_commands(Program& program);
void add_batch(Program& program);
void add_info(Program& program);

inline int exit_status(std::size_t failed_series) {
  return failed_series == 0 ? done : some_series_failed;
}

}  // namespace emmsp::app
