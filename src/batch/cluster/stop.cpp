#include "batch/cluster/stop.hpp"

#include <poll.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

#include "report/console.hpp"
#include "report/output.hpp"

namespace emmsp::batch {
namespace {

// The handler may run on any thread, so masking the signals on the writing one would not do.
std::atomic<int> stop_signal = 0;
std::atomic<bool> stop_is_blocked = false;

iovec piece(std::string_view text) { return {const_cast<char*>(text.data()), text.size()}; }

void say_stopped() {
  constexpr int patience_ms = 500;  // Standard error may be a full pipe that nobody reads.
  pollfd log{STDERR_FILENO, POLLOUT, 0};
  if (::poll(&log, 1, patience_ms) != 1 || log.revents != POLLOUT) return;
  report::erase_progress_bar();
  const std::array line = {piece("emmsp: stopped by "),
                           piece(stop_signal == SIGTERM ? "SIGTERM. " : "SIGUSR1. "),
                           piece(resume_advice), piece("\n")};
  [[maybe_unused]] const auto written = ::writev(STDERR_FILENO, line.data(), line.size());
}

void stop_if_signalled() {
  if (stop_signal == 0 || stop_is_blocked.exchange(true)) return;
  report::remove_temporary_files();
  say_stopped();
  ::_exit(128 + stop_signal);
}

void note_signal(int number) {
  int none = 0;
  stop_signal.compare_exchange_strong(none, number);
  stop_if_signalled();
}

}  // namespace

void stop_on_signals() {
  struct sigaction action {};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGTERM, SIGUSR1}) ::sigaction(number, &action, nullptr);
}

void keeping_signal_handlers(const std::function<void()>& call) {
  // SIGTERM is not blocked, so that it can end a call that waits for a rank that has died.
  sigset_t delayed;
  sigemptyset(&delayed);
  sigaddset(&delayed, SIGUSR1);
  sigset_t old_mask;
  ::pthread_sigmask(SIG_BLOCK, &delayed, &old_mask);
  std::array<struct sigaction, NSIG> actions{};
  for (int number = 1; number < NSIG; ++number) ::sigaction(number, nullptr, &actions[number]);
  call();
  for (int number = 1; number < NSIG; ++number) {
    if (actions[number].sa_handler != SIG_DFL) ::sigaction(number, &actions[number], nullptr);
  }
  ::pthread_sigmask(SIG_SETMASK, &old_mask, nullptr);
}

StopBlocker::StopBlocker() {
  while (stop_is_blocked.exchange(true)) ::pause();  // Another thread is ending the process.
}

StopBlocker::~StopBlocker() {
  stop_is_blocked = false;
  stop_if_signalled();
}

}  // namespace emmsp::batch
