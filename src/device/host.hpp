// The host's processor.
#pragma once

#include <string>

namespace emmsp::device {

std::string cpu_name();

/// EMMSP_CPU_ARCH, with the widest vector extension that the kernels use.
std::string instruction_set();

}  // namespace emmsp::device
