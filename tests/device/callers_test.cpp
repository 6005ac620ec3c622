// Library calls from the threads and processes of a host program. CTest runs each case of a CPU
// build in a process of its own, so a case's first call is also the one that starts Kokkos.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <future>
#include <stdexcept>
#include <thread>

#if defined(_OPENMP)
#include <omp.h>
#endif

#include "device/runtime.hpp"
#include "emmsp/emmsp.hpp"
#include "support/catch.hpp"

namespace emmsp {
namespace {

/// Series that repeat exactly, so that the right forecast is known.
class Cycles {
 public:
  explicit Cycles(int period) : period_(period), values_(40 * period) {
    for (int t = 0; t < std::ssize(values_); ++t) values_[t] = value_at(t);
    series_.assign(5, {.values = values_, .periods = std::vector{period}});
  }

  [[nodiscard]] bool are_forecast() const {
    for (const Forecast& result : forecast(series_, {.horizon = 3})) {
      for (int step = 0; step < 3; ++step) {
        if (!(std::abs(result.values.at(step) - value_at(step)) < 1e-6)) return false;
      }
    }
    return true;
  }

  void backtest_with(const std::function<void(const Prediction&)>& callback) const {
    backtest(series_, {.horizon = 3}, {.origins = {.count = 2}, .on_prediction = callback});
  }

 private:
  [[nodiscard]] double value_at(int t) const { return 10 + t % period_ * (t % period_); }

  int period_;
  std::vector<double> values_;
  std::vector<Series> series_;
};

bool works_on_new_thread(int period) {
  return std::async(std::launch::async, [=] { return Cycles(period).are_forecast(); }).get();
}

TEST_CASE("calls work after the thread that made the first one has ended") {
  set_resources({.threads = 3});
  CHECK(works_on_new_thread(5));
  CHECK(Cycles(6).are_forecast());
  CHECK(works_on_new_thread(7));
}

TEST_CASE("threads may call at once") {
  set_resources({.threads = 2});
  std::vector<std::future<bool>> calls;
  for (int period = 4; period < 12; ++period) {
    calls.push_back(std::async(std::launch::async, [=] { return Cycles(period).are_forecast(); }));
  }
  for (auto& call : calls) CHECK(call.get());
}

#if defined(_OPENMP)
TEST_CASE("calls work inside the caller's OpenMP region, and leave its settings alone") {
  set_resources({.threads = 2});
  omp_set_num_threads(3);
  std::atomic<int> right = 0;
#pragma omp parallel for
  for (int period = 4; period < 10; ++period) right += Cycles(period).are_forecast() ? 1 : 0;
  CHECK(right == 6);
  CHECK(Cycles(5).are_forecast());
  CHECK(omp_get_max_threads() == 3);
}
#endif

TEST_CASE("a callback runs on the caller's thread, and may call the library or throw") {
  const Cycles cycles(6);
  const std::thread::id caller = std::this_thread::get_id();
  int heard = 0;
  cycles.backtest_with([&](const Prediction&) {
    CHECK(std::this_thread::get_id() == caller);
    CHECK((++heard % 2 == 0 ? cycles.are_forecast() : works_on_new_thread(4)));
  });
  CHECK(heard == 10);
  CHECK_THROWS_AS(cycles.backtest_with([](const Prediction&) { throw std::range_error("stop"); }),
                  std::range_error);
  CHECK(cycles.are_forecast());
}

TEST_CASE("an error from Kokkos's thread reaches the caller") {
  CHECK_THROWS_AS(device::with_kokkos([] { throw std::range_error("stop"); }), std::range_error);
  CHECK(Cycles(4).are_forecast());
}

/// The exit status of a child that forecasts: 0 if it was right, and 2 if it got an Error.
int status_of_child() {
  const pid_t child = ::fork();
  if (child == 0) {
    ::alarm(300);  // A child that hangs must not outlive the test.
    try {
      ::_exit(Cycles(7).are_forecast() && works_on_new_thread(5) ? 0 : 1);
    } catch (const Error&) {
      ::_exit(2);
    }
  }
  int status = -1;
  ::waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

TEST_CASE("a forked child can call, or is told that the GPU is its parent's") {
  set_resources({.threads = 2});
  const int expected = device::describe().is_gpu ? 2 : 0;
  CHECK(status_of_child() == expected);

  std::atomic<bool> is_done = false;
  auto busy = std::async(std::launch::async, [&] {
    bool is_right = true;
    while (!is_done) is_right = is_right && Cycles(6).are_forecast();
    return is_right;
  });
  for (int round = 0; round < 5; ++round) CHECK(status_of_child() == expected);
  is_done = true;
  CHECK(busy.get());
}

}  // namespace
}  // namespace emmsp
