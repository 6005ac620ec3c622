// Stopping on SIGTERM and SIGUSR1. Journals are whole between records, so a batch can stop at
// once wherever it is, in a kernel or a long read too.
#pragma once

#include <string_view>

namespace emmsp::batch {

inline constexpr std::string_view resume_advice =
    "Finished series are kept. Run the same command with --resume to go on.";

/// From now on either signal ends the process, with the status 128 + its number.
void stop_on_signals();

/// Holds off a stop while it lives. Only one may live at a time.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();
};

}  // namespace emmsp::batch
