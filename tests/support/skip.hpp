// Tests that cannot run here. Catch2 2 has no way to skip one, so main.cpp tells CTest by its exit
// status.
#pragma once

#include <filesystem>
#include <iostream>
#include <string>

#include "support/folders.hpp"

namespace emmsp::test {

inline int skipped_cases = 0;

/// Marks the running test case as skipped: `if (...) return skip("no Chromium");`
inline void skip(const std::string& reason) {
  ++skipped_cases;
  std::cout << "skipped: " << reason << '\n';
}

/// Skips the running test case unless the shared folder has `part`:
/// `if (lacks_shared("data")) return;`
inline bool lacks_shared(const std::string& part) {
  if (std::filesystem::exists(shared_folder() / part)) return false;
  skip("set EMMSP_SHARED to a folder that has " + part);
  return true;
}

}  // namespace emmsp::test
