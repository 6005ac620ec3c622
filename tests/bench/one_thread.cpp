// The benchmarks launch kernels directly, so Kokkos must run on the tests' own thread.
#include "device/runtime.hpp"

namespace {

[[maybe_unused]] const bool is_on_this_thread = (emmsp::device::keep_kokkos_on_this_thread(), true);

}  // namespace
