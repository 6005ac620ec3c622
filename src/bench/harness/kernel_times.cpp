#include "bench/harness/kernel_times.hpp"

#include <chrono>
#include <cstdint>

#include "device/runtime.hpp"
#include "device/space.hpp"

namespace emmsp::bench {
namespace {

namespace tools = Kokkos::Tools::Experimental;

struct KernelLog {
  KernelSeconds seconds;
  double* running = nullptr;
  std::chrono::steady_clock::time_point start;
};

/// Kokkos's callbacks are plain functions, which can carry no state.
KernelLog* current_log = nullptr;

void begin_kernel(const char* label, std::uint32_t space, std::uint64_t* /*id*/) {
  device::Space().fence();
  // Beside a GPU, the host's own loops for planning and copying are no kernels.
  const bool is_kernel = !device::is_gpu || space == tools::device_id(device::Space());
  current_log->running = is_kernel ? &current_log->seconds[label] : nullptr;
  current_log->start = std::chrono::steady_clock::now();
}

void end_kernel(std::uint64_t /*id*/) {
  if (current_log->running == nullptr) return;
  device::Space().fence();
  *current_log->running +=
      std::chrono::duration<double>(std::chrono::steady_clock::now() - current_log->start).count();
}

/// While it lives, kernels go to a log, and not to any tool that the user has loaded.
class LoggedKernels {
 public:
  explicit LoggedKernels(KernelLog& log) {
    current_log = &log;
    device::with_kokkos([&] {
      before_ = tools::get_callbacks();
      tools::set_begin_parallel_for_callback(begin_kernel);
      tools::set_end_parallel_for_callback(end_kernel);
    });
  }
  ~LoggedKernels() {
    device::with_kokkos([&] { tools::set_callbacks(before_); });
    current_log = nullptr;
  }
  LoggedKernels(const LoggedKernels&) = delete;
  LoggedKernels& operator=(const LoggedKernels&) = delete;

 private:
  tools::EventSet before_{};
};

}  // namespace

KernelSeconds time_kernels(const std::function<void()>& work) {
  KernelLog log;
  const LoggedKernels logged(log);
  work();
  // Kokkos also reports its own work on Views.
  std::erase_if(log.seconds, [](const auto& kernel) { return kernel.first.starts_with("Kokkos"); });
  return log.seconds;
}

}  // namespace emmsp::bench
