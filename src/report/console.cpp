#include "report/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "core/setting.hpp"
#include "report/text.hpp"

namespace emmsp::report {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";
std::atomic<bool> bar_is_shown = false;
Verbosity chosen_verbosity = Verbosity::normal;
Transcript* transcript = nullptr;

// One write, so that lines from several ranks do not mix. A failure here has no one to tell.
void put_on_stderr(std::string_view text) {
  [[maybe_unused]] const auto written = ::write(STDERR_FILENO, text.data(), text.size());
}

std::string time_left_text(double seconds) {
  const auto whole = static_cast<long>(std::ceil(seconds));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace

void tell(std::string_view label, std::string_view message) {
  erase_progress_bar();
  std::string text = printable(label) + ": ";
  for (auto end = message.find('\n'); end != std::string_view::npos; end = message.find('\n')) {
    text += printable(message.substr(0, end)) + "\n  ";
    message.remove_prefix(end + 1);
  }
  put_on_stderr(text + printable(message) + '\n');
}

void set_verbosity(Verbosity verbosity) { chosen_verbosity = verbosity; }

Verbosity verbosity() { return chosen_verbosity; }

Transcript::Transcript() { transcript = this; }

Transcript::~Transcript() { transcript = nullptr; }

void tell_note(std::string_view note) {
  if (transcript != nullptr) transcript->lines.push_back(printable(note));
  if (verbosity() != Verbosity::quiet) tell("emmsp: note", printable(note));
}

void tell_error(std::string_view message) {
  if (transcript != nullptr) transcript->lines.push_back("Error: " + printable(message));
  tell("emmsp: error", message);
}

int terminal_width(int descriptor) {
  winsize size{};
  return ::ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

bool is_dumb_terminal() { return environment("TERM") == "dumb"; }

void erase_progress_bar() noexcept {
  if (bar_is_shown.exchange(false)) put_on_stderr(erase_line);
}

std::string progress_line(std::string_view label, double fraction, double seconds, int width) {
  fraction = std::clamp(fraction, 0.0, 1.0);
  std::string tail = fmt::format("{:3}%", static_cast<int>(100 * fraction));
  if (fraction > 0) tail += ", " + time_left_text(seconds * (1 - fraction) / fraction) + " left";
  constexpr int longest_tail = 26;
  const int cells = std::clamp(width - display_width(label) - longest_tail - 4, 0, 40);
  const auto filled = static_cast<int>(fraction * cells);
  const std::string bar = std::string(filled, '#') + std::string(cells - filled, '-');
  return shorten(fmt::format("{} [{}] {}", label, bar, tail), width);
}

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)),
      enabled_(verbosity() != Verbosity::quiet && ::isatty(STDERR_FILENO) != 0 &&
               !is_dumb_terminal()) {}

void ProgressBar::update(double fraction) {
  if (!enabled_) return;
  const double seconds = since_start_.seconds();
  if (seconds < next_draw_seconds_) return;
  next_draw_seconds_ = seconds + 0.1;
  bar_is_shown = true;
  put_on_stderr(std::string(erase_line) +
                progress_line(label_, fraction, seconds, terminal_width(STDERR_FILENO) - 1));
}

}  // namespace emmsp::report
