// Standard error: notes, errors and the progress bar.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/stopwatch.hpp"

namespace emmsp::report {

/// Prints "<label>: <message>" on a line of its own, above any progress bar.
void tell(std::string_view label, std::string_view message);

/// Quiet means no notes and no progress, and verbose that no note is summarized.
enum class Verbosity { quiet, normal, verbose };

/// For the whole process, as standard error is. Set it before any thread starts.
void set_verbosity(Verbosity verbosity);
Verbosity verbosity();

/// One line, unless the verbosity is quiet.
void tell_note(std::string_view note);
void tell_error(std::string_view message);

/// While it lives it keeps every note and error that is told, also those that are not printed.
class Transcript {
 public:
  Transcript();
  Transcript(const Transcript&) = delete;
  Transcript& operator=(const Transcript&) = delete;
  ~Transcript();

  std::vector<std::string> lines;
};

/// The width of the terminal behind a descriptor, or 80.
int terminal_width(int descriptor);

/// Whether TERM rules out colours and redrawing.
bool is_dumb_terminal();

/// Erases the progress bar, if one is shown. Safe in a signal handler.
void erase_progress_bar() noexcept;

/// One line of a progress bar, at most `width` columns wide.
std::string progress_line(std::string_view label, double fraction, double seconds, int width);

/// Shows on a terminal only, and only once the work has taken half a second.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase_progress_bar(); }

  void update(double fraction);

  [[nodiscard]] bool is_enabled() const { return enabled_; }

 private:
  std::string label_;
  bool enabled_;
  Stopwatch since_start_;
  double next_draw_seconds_ = 0.5;
};

}  // namespace emmsp::report
