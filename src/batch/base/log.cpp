#include "batch/base/log.hpp"

#include <fmt/core.h>

namespace emmsp::batch {

ProgressLog::ProgressLog(const std::string& worker, std::size_t total)
    : worker_(worker), total_(total), bar_(worker) {}

void ProgressLog::update(std::size_t finished) {
  constexpr double seconds_between_lines = 30;
  if (report::verbosity() == report::Verbosity::quiet) return;
  bar_.update(static_cast<double>(finished) / static_cast<double>(total_));
  if (bar_.is_enabled() || since_line_.seconds() < seconds_between_lines) return;
  since_line_ = {};
  report::tell("emmsp", fmt::format("{}: {} of {} series after {:.0f} s", worker_, finished, total_,
                                    since_start_.seconds()));
}

}  // namespace emmsp::batch
