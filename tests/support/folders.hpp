// Where tests find programs and data. The paths start from the running test program, because a GPU
// build's tests are often copied to another machine.
#pragma once

#include <cstdlib>
#include <filesystem>

namespace emmsp::test {

inline std::filesystem::path build_folder() {
  return std::filesystem::canonical("/proc/self/exe").parent_path() / "../..";
}

/// The folder that holds data/ and tests/.
inline std::filesystem::path checkout_folder() {
  if (const char* given = std::getenv("EMMSP_CHECKOUT")) return given;
  const std::filesystem::path above_build = build_folder() / "../..";
  return exists(above_build / "data") ? above_build
                                      : (build_folder() / __FILE__).parent_path() / "../..";
}

/// Other people's data, which is no part of the project and may be absent.
inline std::filesystem::path shared_folder() {
  const char* given = std::getenv("EMMSP_SHARED");
  return given != nullptr ? given : checkout_folder() / "../shared";
}

}  // namespace emmsp::test
