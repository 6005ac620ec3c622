#include "device/gpu.hpp"

#include <algorithm>

#include "device/backend.hpp"

// CUDA's and HIP's runtimes differ here only in their prefix.
#if defined(EMMSP_BACKEND_CUDA)
#define EMMSP_GPU(name) cuda##name
using GpuProperties = cudaDeviceProp;
#elif defined(EMMSP_BACKEND_HIP)
#define EMMSP_GPU(name) hip##name
using GpuProperties = hipDeviceProp_t;
#endif

namespace emmsp::device {

#if defined(EMMSP_GPU)

namespace {

/// Asking takes milliseconds, and a process keeps to one GPU. All zeros if the driver does not say.
const GpuProperties& properties() {
  static const GpuProperties known = [] {
    int index = 0;
    GpuProperties found{};
    const bool is_known = EMMSP_GPU(GetDevice)(&index) == EMMSP_GPU(Success) &&
                          EMMSP_GPU(GetDeviceProperties)(&found, index) == EMMSP_GPU(Success);
    return is_known ? found : GpuProperties{};
  }();
  return known;
}

}  // namespace

int gpu_count() {
  int count = 0;
  return EMMSP_GPU(GetDeviceCount)(&count) == EMMSP_GPU(Success) ? count : 0;
}

std::string gpu_name() { return properties().name; }

int gpu_multiprocessors() { return std::max(properties().multiProcessorCount, 1); }

std::string gpu_pci_address() {
  int index = 0;
  char address[32] = {};
  const bool known =
      EMMSP_GPU(GetDevice)(&index) == EMMSP_GPU(Success) &&
      EMMSP_GPU(DeviceGetPCIBusId)(address, sizeof address, index) == EMMSP_GPU(Success);
  return known ? address : "";
}

std::size_t gpu_free_bytes() {
  std::size_t available = 0;
  std::size_t total = 0;
  return EMMSP_GPU(MemGetInfo)(&available, &total) == EMMSP_GPU(Success) ? available : 0;
}

#else

int gpu_count() { return 0; }
std::string gpu_name() { return {}; }
int gpu_multiprocessors() { return 1; }
std::string gpu_pci_address() { return {}; }
std::size_t gpu_free_bytes() { return 0; }

#endif

}  // namespace emmsp::device
