// The host's processor.
#pragma once

#include <string>

namespace emmsp::device {

std::string cpu_name();

/// EMMSP_CPU_ARCH, with the widest vector extension that it turned on.
std::string instruction_set();

}  // namespace emmsp::device
