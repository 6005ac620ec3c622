#include "common/exits.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>

#include "common/program.hpp"
#include "emmsp/error.hpp"
#include "report/console.hpp"
#include "report/output.hpp"

namespace emmsp::app {
namespace {

std::string error_label;

void tidy_up() noexcept {
  report::remove_temporary_files();
  report::erase_progress_bar();
}

void stop_on_signal(int number, siginfo_t* info, void* /*context*/) {
  tidy_up();
  // A shell leaves its loop only if Ctrl-C killed the child, and an abort should dump core.
  const bool from_keyboard = number == SIGINT && info->si_code != SI_USER;
  if (!from_keyboard && number != SIGABRT) ::_exit(128 + number);
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void handle_signal(int number) {
  struct sigaction action {};
  ::sigaction(number, nullptr, &action);
  // nohup and background jobs ignore signals on purpose, but a closed pipe always ends the run.
  if (action.sa_handler == SIG_IGN && number != SIGPIPE) return;
  action.sa_sigaction = stop_on_signal;
  action.sa_flags = SA_SIGINFO;
  ::sigaction(number, &action, nullptr);
}

// An exception cannot leave an OpenMP region, so running out of memory in one ends up here.
[[noreturn]] void stop_on_uncaught_exception() {
  if (!std::current_exception()) std::abort();
  tidy_up();
  ::_exit(report_current_exception());
}

}  // namespace

void reserve_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) >= 0) continue;
    // open takes the lowest free number, which is this one. It opens in the wrong direction, so
    // that using the stream still fails, and no result vanishes into /dev/null unnoticed.
    if (::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0) ::_exit(failed);
  }
}

void prepare_clean_exits(const std::string& name) {
  error_label = name + ": error";
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU, SIGABRT}) {
    handle_signal(number);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // The write then fails, and is reported as a full disk is.
  std::set_terminate(stop_on_uncaught_exception);
  std::atexit(tidy_up);  // The OpenMP runtime calls exit when it cannot start a thread.
}

int report_current_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    report::tell(error_label, error.what());
    return error.kind() == Error::Kind::usage ? bad_usage : failed;
  } catch (const std::bad_alloc&) {
    // Printed without allocating.
    std::fprintf(stderr, "%s: out of memory. Allow more, or work on fewer points at a time.\n",
                 error_label.c_str());
  } catch (const std::exception& error) {
    report::tell(error_label, error.what());
  } catch (...) {
    report::tell(error_label, "an unknown failure");
  }
  return failed;
}

}  // namespace emmsp::app
