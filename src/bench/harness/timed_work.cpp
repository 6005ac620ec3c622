#include "bench/harness/timed_work.hpp"

#include "device/runtime.hpp"
#include "device/space.hpp"

namespace emmsp::bench {

void wait_for_device() {
  if (!device::is_running()) device::start();
  device::Space().fence();
}

}  // namespace emmsp::bench
