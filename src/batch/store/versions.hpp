// The versions of the stored formats. Every later release must go on reading each of them.
#pragma once

#include <string>

#include "emmsp/error.hpp"

namespace emmsp::batch {

inline constexpr int manifest_version = 2;
inline constexpr int journal_version = 2;
inline constexpr int config_version = 2;

inline void refuse_newer(const std::string& path, long found, int known, Error::Kind kind) {
  if (found <= known) return;
  throw Error(kind, path + " has format version " + std::to_string(found) +
                        ", and this emmsp reads up to " + std::to_string(known) +
                        ". Use a newer emmsp.");
}

}  // namespace emmsp::batch
