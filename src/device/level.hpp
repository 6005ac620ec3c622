// The level of vector instructions that a portable x86-64 build runs at. It is chosen once, when
// the program or library is loaded: the processor's highest, or a lower one that EMMSP_CPU_LEVEL
// names.
#pragma once

#include <array>
#include <string_view>

namespace emmsp::device {

/// SSE2, AVX2 or AVX-512.
std::string_view level_name();

/// Throws Error if EMMSP_CPU_LEVEL named no level.
void check_level();

using Initializer = void (*)();

/// Chooses the level, and runs a module's static initializers for it. Each level's list ends in a
/// null pointer.
void start_level(const std::array<const Initializer*, 3>& initializers);

}  // namespace emmsp::device
