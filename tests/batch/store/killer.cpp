// Preloaded into emmsp, this raises a signal just before the process's Nth change to the folder
// `out`, so that a test can stop it between any two such steps. N is in KILL_AT_STEP, and the
// signal in KILL_WITH.
#include <dlfcn.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <string_view>

#include "core/setting.hpp"

namespace {

std::atomic<int> steps = 0;

template <class... Arguments>
int step(const char* name, const char* path, Arguments... arguments) {
  // Libraries, such as a GPU's driver, may remove files of their own as they start.
  if (std::string_view(path).starts_with("out/") &&
      ++steps == emmsp::number_from<int>(emmsp::environment("KILL_AT_STEP")))
    std::raise(emmsp::number_from<int>(emmsp::environment("KILL_WITH")).value_or(SIGKILL));
  return reinterpret_cast<int (*)(const char*, Arguments...)>(dlsym(RTLD_NEXT, name))(path,
                                                                                      arguments...);
}

}  // namespace

// The labels give these the C library's names, without redeclaring its functions.
int counted_rename(const char* from, const char* to) asm("rename");
int counted_link(const char* from, const char* to) asm("link");
int counted_remove(const char* path) asm("remove");

int counted_rename(const char* from, const char* to) { return step("rename", from, to); }
int counted_link(const char* from, const char* to) { return step("link", from, to); }
int counted_remove(const char* path) { return step("remove", path); }
