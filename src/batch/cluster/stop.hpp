// Stopping on SIGTERM and SIGUSR1. A journal is valid whenever no record is being written, so
// the handler ends the process at once, even in the middle of a kernel or a long read.
#pragma once

#include <functional>
#include <string_view>

namespace emmsp::batch {

inline constexpr std::string_view resume_advice =
    "Finished series are kept. Run the same command with --resume to continue.";

/// From now on either signal ends the process, with the status 128 + its number.
void stop_on_signals();

/// Makes a call into a library that may replace this program's signal handlers, and puts them back.
/// MPICH takes over SIGUSR1. If that signal arrives during the call, it is handled afterwards.
void keeping_signal_handlers(const std::function<void()>& call);

/// Delays a stop until it is destroyed. Only one may exist at a time.
class StopBlocker {
 public:
  StopBlocker();
  StopBlocker(const StopBlocker&) = delete;
  StopBlocker& operator=(const StopBlocker&) = delete;
  ~StopBlocker();
};

}  // namespace emmsp::batch
