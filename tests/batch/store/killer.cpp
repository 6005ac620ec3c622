// Preloaded into emmsp, this raises a signal just before the process's Nth change to a folder, so
// that a test can stop it between any two such steps. N is in KILL_AT_STEP, and the signal in
// KILL_WITH.
#include <dlfcn.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

#include "core/setting.hpp"

namespace {

std::atomic<int> steps = 0;

template <class... Arguments>
int step(const char* name, Arguments... arguments) {
  if (++steps == emmsp::number_from<int>(emmsp::environment("KILL_AT_STEP")))
    std::raise(emmsp::number_from<int>(emmsp::environment("KILL_WITH")).value_or(SIGKILL));
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

// The labels give these the C library's names, without redeclaring its functions.
int counted_rename(const char* from, const char* to) asm("rename");
int counted_link(const char* from, const char* to) asm("link");
int counted_remove(const char* path) asm("remove");

int counted_rename(const char* from, const char* to) { return step("rename", from, to); }
int counted_link(const char* from, const char* to) { return step("link", from, to); }
int counted_remove(const char* path) { return step("remove", path); }
