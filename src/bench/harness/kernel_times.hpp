// The time that each labelled kernel takes, as Kokkos Tools' callbacks report it.
#pragma once

#include <functional>
#include <map>
#include <string>

namespace emmsp::bench {

using KernelSeconds = std::map<std::string, double>;

/// Runs `work`, with a fence before and after each kernel, and adds up their times by label.
KernelSeconds time_kernels(const std::function<void()>& work);

}  // namespace emmsp::bench
