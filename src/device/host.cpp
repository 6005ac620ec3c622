#include "device/host.hpp"

#include <fstream>

#include "device/level.hpp"

namespace emmsp::device {

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const auto colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "unknown CPU";
}

std::string instruction_set() {
#if defined(EMMSP_HAS_LEVELS)
  return "portable (" + std::string(level_name()) + ")";
#elif defined(__AVX512F__)
  return EMMSP_CPU_ARCH " (AVX-512)";
#elif defined(__AVX2__)
  return EMMSP_CPU_ARCH " (AVX2)";
#elif defined(__SSE2__)
  return EMMSP_CPU_ARCH " (SSE2)";
#elif defined(__ARM_NEON)
  return EMMSP_CPU_ARCH " (NEON)";
#else
  return EMMSP_CPU_ARCH;
#endif
}

}  // namespace emmsp::device
