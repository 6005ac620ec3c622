#include "device/start_up.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

#if defined(_OPENMP)
#include <omp.h>
#endif

#include "core/limits.hpp"
#include "core/setting.hpp"
#include "device/allotment.hpp"
#include "device/backend.hpp"
#include "device/gpu.hpp"
#include "emmsp/error.hpp"

namespace emmsp::device {
namespace {

/// From release 4 on, Kokkos warns when it was built for another GPU than the one it finds. Its
/// other warnings only repeat advice on threads, and release 3 prints them to standard output.
constexpr bool shows_warnings = is_gpu && KOKKOS_VERSION >= 40000;

/// Makes the calling thread's OpenMP regions keep their size, which Kokkos relies on.
void fix_openmp_team_size() {
#if defined(_OPENMP)
  omp_set_dynamic(0);
#endif
}

/// OpenMP may grant fewer threads than are asked for, as under OMP_THREAD_LIMIT. Kokkos does not
/// check, and would wait for the missing ones or crash.
int threads_granted(int wanted) {
#if defined(_OPENMP)
#pragma omp parallel num_threads(wanted)
#pragma omp single
  wanted = omp_get_num_threads();
#endif
  return wanted;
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
std::vector<std::string> checked_flags(StartOptions& resources) {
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

int chosen_gpu(const StartOptions& resources) {
  const int count = gpu_count();
  if (count == 0) {
    throw Error(Error::Kind::system, std::string("this is the ") + backend_name +
                                         " build, and it sees no GPU. Run it on a GPU node, or "
                                         "use the openmp build.");
  }
  const int index = allotted_gpu(resources, count);
  if (index < 0 || index >= count) {
    throw Error(Error::Kind::usage, "there is no device " + std::to_string(index) +
                                        ". Choose one from 0 to " + std::to_string(count - 1) +
                                        ".");
  }
  return index;
}

int threads_asked(const StartOptions& resources) {
  if (resources.threads < 0 || resources.threads > limits::threads) {
    throw Error(Error::Kind::usage,
                "the number of threads must be from 1 to " + std::to_string(limits::threads) + ".");
  }
  if (std::string_view(backend_name) == "Serial") return 1;
  if (resources.threads > 0) return resources.threads;
  return std::min(allotted_threads(resources.sharing), limits::threads);
}

std::vector<std::string> start_up_arguments(StartOptions resources) {
  std::vector<std::string> arguments = checked_flags(resources);
  resources.threads = threads_granted(threads_asked(resources));
  const bool kokkos_maps_device = std::any_of(arguments.begin(), arguments.end(), [](auto& flag) {
    return flag.starts_with("--kokkos-map-device-id-by");
  });
  if (is_gpu) {
    const int gpu = chosen_gpu(resources);
    if (!kokkos_maps_device) arguments.push_back("--kokkos-device-id=" + std::to_string(gpu));
  } else if (resources.device.value_or(0) != 0) {
    throw Error(Error::Kind::usage, std::string("the ") + backend_name +
                                        " build has only device 0. Name no device, or use the "
                                        "cuda or hip build.");
  }
  if (!shows_warnings) arguments.insert(arguments.begin(), "--kokkos-disable-warnings");
  arguments.insert(arguments.begin(),
                   {"emmsp", threads_flag + ("=" + std::to_string(resources.threads))});
  return arguments;
}

/// Kokkos ends the program if one of these variables disagrees with a flag, and some releases do
/// so on a device number that does not exist. They become defaults that emmsp's own checks see.
void adopt_environment(StartOptions& resources) {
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

int threads_to_start(StartOptions resources) try {
  const char* const variable = std::getenv("KOKKOS_NUM_THREADS");
  if (variable != nullptr && resources.threads == 0)
    resources.threads = number_in_flag("KOKKOS_NUM_THREADS", variable);
  checked_flags(resources);
#if defined(_OPENMP)
  return std::min(threads_asked(resources), omp_get_thread_limit());
#else
  return threads_asked(resources);
#endif
} catch (const Error&) {
  return 1;  // Starting Kokkos reports it.
}

void initialize_kokkos(StartOptions& resources) {
  fix_openmp_team_size();
  adopt_environment(resources);
  std::vector<std::string> arguments = start_up_arguments(resources);
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  int count = static_cast<int>(pointers.size());
  pointers.push_back(nullptr);

  // Kokkos would nag at every run about this variable. OpenMP has read it by now.
  const bool hides_advice = shows_warnings && std::getenv("OMP_PROC_BIND") == nullptr;
  if (hides_advice) setenv("OMP_PROC_BIND", "false", 0);
  Kokkos::initialize(count, pointers.data());
  if (hides_advice) unsetenv("OMP_PROC_BIND");
}

void adopt_kokkos_after_fork([[maybe_unused]] int threads) {
  if (is_gpu) {
    throw Error(Error::Kind::system,
                "a forked process cannot use the GPU that its parent has used. Fork before the "
                "first call, or start a new program.");
  }
  fix_openmp_team_size();
#if KOKKOS_VERSION < 40000 && defined(KOKKOS_ENABLE_OPENMP)
  // Release 3 keeps this backend's state in the thread that started it. Finalizing all of Kokkos
  // and starting again is no way out: its Serial backend then writes out of bounds.
  const int inherited = Kokkos::OpenMP::concurrency();
  Kokkos::OpenMP::impl_initialize(threads > 0 ? std::min(threads, inherited) : inherited);
#endif
}

}  // namespace emmsp::device
