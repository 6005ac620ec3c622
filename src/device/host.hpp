// The host's processor.
#pragma once

#include <cstddef>
#include <string>

namespace emmsp::device {

std::string cpu_name();

/// EMMSP_CPU_ARCH, with the widest vector extension that the kernels use.
std::string instruction_set();

/// Asks for large pages under a block of memory. The first touch of each small page can take longer
/// than the work on it.
void prefer_huge_pages(void* block, std::size_t bytes);

}  // namespace emmsp::device
