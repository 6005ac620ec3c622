#include "core/pipeline.hpp"

#include <numeric>
#include <set>
#include <stdexcept>
#include <string>

#include "support/catch.hpp"

namespace {

struct Trace {
  std::vector<int> finished;
  std::set<std::thread::id> workers;
  int made = 0;
  std::string error;
};

/// Task `bad` fails in its work, and every later one as it is taken.
Trace run_tasks(int threads, int count, int bad) {
  Trace trace;
  std::mutex mutex;
  int next = 0;
  const auto take = [&](int& task) {
    if (next > bad) throw std::runtime_error("take");
    task = next++;
    return task < count;
  };
  const auto work = [&](int task) {
    std::this_thread::yield();
    if (task == bad) throw std::runtime_error("work");
    const std::lock_guard lock(mutex);
    trace.workers.insert(std::this_thread::get_id());
  };
  try {
    emmsp::Pipeline<int>::run({.count = threads},
                              {[&] { return ++trace.made; }, take, work,
                               [&](int task) { trace.finished.push_back(task); }});
  } catch (const std::runtime_error& error) {
    trace.error = error.what();
  }
  return trace;
}

}  // namespace

TEST_CASE("A pipeline keeps its order and its bounds, up to the first failure") {
  for (const int threads : {1, 2, 7}) {
    for (const int bad : {0, 1, 33, 1000}) {
      CAPTURE(threads, bad);
      const Trace trace = run_tasks(threads, 60, bad);
      std::vector<int> expected(std::min(bad, 60));
      std::iota(expected.begin(), expected.end(), 0);
      CHECK(trace.finished == expected);
      CHECK(trace.error == (bad < 60 ? "work" : ""));
      CHECK(std::ssize(trace.workers) <= threads);
      CHECK(trace.made <= 2 * threads);
    }
  }
}

TEST_CASE("A single task stays on the calling thread") {
  CHECK(run_tasks(8, 1, 1000).workers == std::set{std::this_thread::get_id()});
}
