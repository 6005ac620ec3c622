// Kokkos runs on a thread of its own. Its OpenMP backend serves only the thread that started it
// (in release 3), cannot run inside a caller's parallel region, and changes that thread's OpenMP
// settings. Only the parallel steps of a call move to that thread, so callbacks run on the caller's
// thread with no lock held.
#include "device/runtime.hpp"

#include <pthread.h>

#include <cstdlib>
#include <exception>
#include <future>
#include <mutex>
#include <vector>

#include "device/allotment.hpp"
#include "device/executor_thread.hpp"
#include "device/gpu.hpp"
#include "device/host.hpp"
#include "device/item_shares.hpp"
#include "device/level.hpp"
#include "device/plain_threads.hpp"
#include "device/space.hpp"
#include "device/start_up.hpp"

namespace emmsp::device {
namespace {

struct Runtime {
  std::mutex turn;  ///< Guards Kokkos, and the rest of this struct.
  StartOptions resources;
  bool keeps_to_caller = false;
  bool owns_kokkos = false;   ///< False if the host program started it.
  bool is_inherited = false;  ///< Kokkos was started before a fork, by a thread that is gone.
  ExecutorThread* thread = nullptr;  ///< A forked child drops it, since it cannot join it.
};

/// Never destroyed, since other threads and static destructors may call the library during exit.
Runtime& runtime() {
  static Runtime& only = *new Runtime;
  return only;
}

thread_local bool is_inside_kokkos = false;
thread_local bool is_in_host_loop = false;

void before_fork() {
  if (!is_inside_kokkos) runtime().turn.lock();
}

void after_fork_in_parent() {
  if (!is_inside_kokkos) runtime().turn.unlock();
}

void after_fork_in_child() {
  runtime().thread = nullptr;
  runtime().is_inherited = runtime().owns_kokkos;
  after_fork_in_parent();
}

[[maybe_unused]] const int fork_handlers =
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);

void stop_at_exit() {
  Runtime& state = runtime();
  if (is_inside_kokkos) return;
  const std::unique_lock lock(state.turn, std::try_to_lock);
  if (!lock || !state.owns_kokkos || state.is_inherited) return;
  state.owns_kokkos = false;
  if (state.thread == nullptr) return Kokkos::finalize();
  state.thread->run([] { Kokkos::finalize(); });
  delete std::exchange(state.thread, nullptr);
}

void start_and_run(Runtime& state, const std::function<void()>& work) {
  struct Inside {
    Inside() { is_inside_kokkos = true; }
    ~Inside() { is_inside_kokkos = false; }
  } const inside;
#if defined(EMMSP_HAS_LEVELS)
  check_level();
#endif
  if (state.is_inherited) {
    adopt_kokkos_after_fork(state.resources.threads);
    state.is_inherited = false;
  }
  if (!Kokkos::is_initialized()) {
    initialize_kokkos(state.resources);
    if (!std::exchange(state.owns_kokkos, true)) std::atexit(stop_at_exit);
  }
  work();
}

}  // namespace

void configure(const StartOptions& resources) {
  const std::lock_guard lock(runtime().turn);
  if (!Kokkos::is_initialized()) runtime().resources = resources;
  if (runtime().is_inherited) runtime().resources.threads = resources.threads;
}

void keep_kokkos_on_this_thread() {
  const std::lock_guard lock(runtime().turn);
  runtime().keeps_to_caller = true;
}

void with_kokkos(const std::function<void()>& work) {
  if (is_inside_kokkos) return work();
  Runtime& state = runtime();
  const std::lock_guard lock(state.turn);
  const bool host_program_owns_kokkos = Kokkos::is_initialized() && !state.owns_kokkos;
  if (state.keeps_to_caller || host_program_owns_kokkos) return start_and_run(state, work);
  if (state.thread == nullptr) state.thread = new ExecutorThread;
  state.thread->run([&] { start_and_run(state, work); });
}

void start() {
  with_kokkos([] {});
}

std::size_t slice_scale() { return is_gpu ? 8 : 1; }

bool is_running() { return Kokkos::is_initialized(); }

Threads plain_threads() {
  // Within a host loop, the other threads are busy already.
  if (is_in_host_loop || is_inside_kokkos) return {};
  const std::lock_guard lock(runtime().turn);
  return {threads_to_start(runtime().resources), unbind_thread};
}

void start_during(const std::function<void()>& work) {
  if (!is_gpu) return work();
  // The work is what moves to another thread, as Kokkos may have to start on this one.
  std::future<void> done = std::async(std::launch::async, [&] {
    unbind_thread();
    work();
  });
  std::exception_ptr failure;
  try {
    start();
  } catch (...) {
    failure = std::current_exception();
  }
  done.get();
  if (failure) std::rethrow_exception(failure);
}

Description describe() {
  Description description;
  description.version = EMMSP_VERSION;
  description.kokkos_version = std::to_string(KOKKOS_VERSION / 10000) + "." +
                               std::to_string(KOKKOS_VERSION / 100 % 100) + "." +
                               std::to_string(KOKKOS_VERSION % 100);
  description.backend = backend_name;
  description.cpu = cpu_name();
  description.instruction_set = instruction_set();
  description.is_gpu = is_gpu;
  with_kokkos([&] {
    description.device = is_gpu ? gpu_name() : description.cpu;
    description.threads = HostThreads().concurrency();
    description.scratch_bytes = Teams(1, 1).scratch_size_max(0);
  });
  return description;
}

void for_each_on_host(const char* label, std::size_t count,
                      const std::function<void(std::size_t)>& work) {
  if (count == 0) return;
  if (count == 1) return work(0);

  // An exception must not leave a parallel region.
  std::mutex recording;
  std::exception_ptr failure;
  std::size_t failed_at = count;
  const auto attempt = [&](std::size_t index) {
    is_in_host_loop = true;
    try {
      work(index);
    } catch (...) {
      const std::lock_guard lock(recording);
      if (index < failed_at) {
        failed_at = index;
        failure = std::current_exception();
      }
    }
    is_in_host_loop = false;
  };
  with_kokkos([&] {
    std::vector<ShareCounter> counters(HostThreads().concurrency());
    const ItemShares shares(counters, count);
    Kokkos::parallel_for(label, Kokkos::RangePolicy<HostThreads>(0, counters.size()),
                         [&](std::size_t rank) { shares.take(static_cast<int>(rank), attempt); });
    HostThreads().fence();
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace emmsp::device
