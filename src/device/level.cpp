#include "device/level.hpp"

#include <algorithm>
#include <cstdlib>

#include "emmsp/error.hpp"

extern "C" {
/// Read by the entries of level_entry.hpp, which the optimiser cannot see into.
[[gnu::used]] int emmsp_running_level = 0;
}

namespace emmsp::device {
namespace {

constexpr std::array<std::string_view, 3> level_words{"sse2", "avx2", "avx512"};
constexpr std::array<std::string_view, 3> level_names{"SSE2", "AVX2", "AVX-512"};

/// Asks for what cmake/Levels.cmake turns on. The answers cover the operating system's support.
int highest_level() {
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2")) {
    return 0;
  }
  const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  return has_avx512 ? 2 : 1;
}

struct Choice {
  int level = 0;
  bool is_understood = true;
};

const Choice& choice() {
  static const Choice only = [] {
    const char* word = std::getenv("EMMSP_CPU_LEVEL");
    if (word == nullptr || *word == '\0') return Choice{highest_level()};
    const auto* named = std::find(level_words.begin(), level_words.end(), word);
    if (named == level_words.end()) return Choice{0, false};
    return Choice{std::min(static_cast<int>(named - level_words.begin()), highest_level())};
  }();
  return only;
}

}  // namespace

std::string_view level_name() { return level_names[choice().level]; }

void check_level() {
  if (!choice().is_understood)
    throw Error(Error::Kind::usage, "EMMSP_CPU_LEVEL must be sse2, avx2 or avx512, or be unset.");
}

void start_level(const std::array<const Initializer*, 3>& initializers) {
  emmsp_running_level = choice().level;
  for (const Initializer* next = initializers[choice().level]; *next != nullptr; ++next) (*next)();
}

}  // namespace emmsp::device
