#include "device/runtime.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <string_view>

#include "core/limits.hpp"
#include "core/setting.hpp"
#include "device/gpu.hpp"
#include "device/host.hpp"
#include "device/space.hpp"
#include "emmsp/error.hpp"

namespace emmsp::device {
namespace {

Resources& configured() {
  static Resources resources;
  return resources;
}

int number_in_flag(const std::string& flag, std::string_view value) {
  const int number = number_from<int>(value).value_or(-1);
  if (number < 0) {
    throw Error(Error::Kind::usage, flag + " needs a whole number, as in --kokkos-num-threads=4.");
  }
  return number;
}

/// Kokkos aborts on a bad flag, and its releases spell some differently. So the flags that emmsp
/// can check move into `resources`, and those that pass are respelled for this release.
std::vector<std::string> checked_flags(Resources& resources) {
  std::vector<std::string> passed;
  for (const std::string& flag : resources.kokkos_flags) {
    const auto equals = flag.find('=');
    const std::string name = flag.substr(0, equals);
    const std::string value = equals == std::string::npos ? "" : flag.substr(equals + 1);
    if (name == "--kokkos-num-threads" || name == "--kokkos-threads") {
      resources.threads = number_in_flag(flag, value);
    } else if (name == "--kokkos-device-id" || name == "--kokkos-device") {
      resources.device = number_in_flag(flag, value);
    } else if (name == "--kokkos-tools-libs" || name == "--kokkos-tools-library") {
      if (value.empty() || dlopen(value.c_str(), RTLD_LAZY) == nullptr) {
        throw Error(Error::Kind::usage, flag + " does not name a library that can be loaded.");
      }
      passed.push_back(tools_flag + ("=" + value));
    } else if (name == "--kokkos-tools-args" || flag == "--kokkos-map-device-id-by=mpi_rank" ||
               flag == "--kokkos-map-device-id-by=random" || flag == "--kokkos-help" ||
               flag == "--kokkos-tools-help" || flag == "--kokkos-tune-internals" ||
               flag == "--kokkos-print-configuration" || flag == "--kokkos-disable-warnings") {
      passed.push_back(flag);
    } else {
      throw Error(Error::Kind::usage,
                  flag + " is not a Kokkos flag that emmsp knows. --kokkos-help lists Kokkos's.");
    }
  }
  return passed;
}

int chosen_gpu(const Resources& resources) {
  const int count = gpu_count();
  if (count == 0) {
    throw Error(Error::Kind::system, std::string("this is the ") + backend_name +
                                         " build, and it sees no GPU. Run it on a GPU node, or "
                                         "use the openmp build.");
  }
  const int index = resources.device.value_or(resources.local_rank % count);
  if (index < 0 || index >= count) {
    throw Error(Error::Kind::usage, "there is no device " + std::to_string(index) +
                                        ". Choose --device from 0 to " + std::to_string(count - 1) +
                                        ".");
  }
  return index;
}

std::vector<std::string> start_up_arguments(Resources resources) {
  std::vector<std::string> arguments = checked_flags(resources);
  if (resources.threads < 0 || resources.threads > limits::threads) {
    throw Error(Error::Kind::usage,
                "--threads must be from 1 to " + std::to_string(limits::threads) + ".");
  }
  if (resources.threads == 0) {
    resources.threads = std::min(allotted_threads(resources.sharing), limits::threads);
  }
  if (std::string_view(backend_name) == "Serial") resources.threads = 1;
  const bool kokkos_maps_device = std::any_of(arguments.begin(), arguments.end(), [](auto& flag) {
    return flag.starts_with("--kokkos-map-device-id-by");
  });
  if (is_gpu) {
    const int gpu = chosen_gpu(resources);
    if (!kokkos_maps_device) arguments.push_back("--kokkos-device-id=" + std::to_string(gpu));
  } else if (resources.device.value_or(0) != 0) {
    throw Error(Error::Kind::usage, std::string("the ") + backend_name +
                                        " build has only device 0. Leave --device out, or use the "
                                        "cuda or hip build.");
  }
  arguments.insert(arguments.begin(), {"emmsp", "--kokkos-disable-warnings",
                                       threads_flag + ("=" + std::to_string(resources.threads))});
  return arguments;
}

/// Kokkos ends the program if one of these variables disagrees with a flag, and some releases do
/// so on a device number that does not exist. They become defaults that emmsp's own checks see.
void adopt_environment(Resources& resources) {
  if (const char* threads = std::getenv("KOKKOS_NUM_THREADS")) {
    if (resources.threads == 0) resources.threads = number_in_flag("KOKKOS_NUM_THREADS", threads);
    unsetenv("KOKKOS_NUM_THREADS");
  }
  if (const char* device = std::getenv("KOKKOS_DEVICE_ID")) {
    if (!resources.device) resources.device = number_in_flag("KOKKOS_DEVICE_ID", device);
    unsetenv("KOKKOS_DEVICE_ID");
  }
}

}  // namespace

void configure(const Resources& resources) { configured() = resources; }

void start() {
  static std::mutex starting;
  const std::lock_guard lock(starting);
  if (Kokkos::is_initialized()) return;

  adopt_environment(configured());
  std::vector<std::string> arguments = start_up_arguments(configured());
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  int count = static_cast<int>(pointers.size());
  pointers.push_back(nullptr);
  Kokkos::initialize(count, pointers.data());
  std::atexit([] {
    if (Kokkos::is_initialized()) Kokkos::finalize();
  });
}

bool is_running() { return Kokkos::is_initialized(); }

Description describe() {
  start();
  Description description;
  description.version = EMMSP_VERSION;
  description.kokkos_version = std::to_string(KOKKOS_VERSION / 10000) + "." +
                               std::to_string(KOKKOS_VERSION / 100 % 100) + "." +
                               std::to_string(KOKKOS_VERSION % 100);
  description.backend = backend_name;
  description.cpu = cpu_name();
  description.device = is_gpu ? gpu_name() : description.cpu;
  description.instruction_set = instruction_set();
  description.threads = HostThreads().concurrency();
  description.scratch_bytes = Teams(1, 1).scratch_size_max(0);
  description.is_gpu = is_gpu;
  return description;
}

void for_each_on_host(const char* label, std::size_t count,
                      const std::function<void(std::size_t)>& work) {
  if (count == 0) return;
  if (count == 1) return work(0);
  start();

  // An exception must not leave a parallel region.
  std::mutex recording;
  std::exception_ptr failure;
  std::size_t failed_at = count;
  using Loop = Kokkos::RangePolicy<HostThreads, Kokkos::Schedule<Kokkos::Dynamic>>;
  Kokkos::parallel_for(label, Loop(0, count), [&](std::size_t index) {
    try {
      work(index);
    } catch (...) {
      const std::lock_guard lock(recording);
      if (index < failed_at) {
        failed_at = index;
        failure = std::current_exception();
      }
    }
  });
  HostThreads().fence();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace emmsp::device
