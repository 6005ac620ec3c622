#include "bench/harness/peak.hpp"

#include <memory>
#include <utility>

#include "device/lanes.hpp"
#include "device/space.hpp"

namespace emmsp::bench {
namespace peak {

// Enough independent chains to hide a multiply-add's latency, and few enough for 16 registers.
constexpr int chains = 12;
constexpr int unrolled = 16;
constexpr int steps = device::is_gpu ? 1 << 13 : 1 << 20;

/// Chain c goes from c to c + steps, which is exact in either precision. `one` arrives at run
/// time, so that the compiler cannot know that.
template <class T>
struct PeakKernel {
  T one;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t /*thread*/, std::int64_t& right) const {
    const device::Lanes<T> factor = device::splat(one);
    device::Lanes<T> sums[chains];
    EMMSP_UNROLL
    for (int c = 0; c < chains; ++c) sums[c] = factor * static_cast<T>(c);
    for (int step = 0; step < steps; step += unrolled) {
      EMMSP_UNROLL
      for (int i = 0; i < unrolled; ++i) {
        EMMSP_UNROLL
        for (int c = 0; c < chains; ++c) sums[c] = sums[c] * factor + factor;
      }
    }
    device::Lanes<T> total{};
    EMMSP_UNROLL
    for (int c = 0; c < chains; ++c) total += sums[c] - static_cast<T>(steps + c);
    for (int i = 0; i < device::lane_count<T>; ++i) right += device::lane(total, i) == 0 ? 1 : 0;
  }
};

template <class T>
PeakWork trial() {
  const std::int64_t threads = 4 * std::int64_t{device::Space().concurrency()};
  const std::int64_t lanes = threads * device::lane_count<T>;
  const auto right = std::make_shared<std::int64_t>(0);
  const volatile T one = 1;
  const PeakKernel<T> kernel{one};
  const auto run = [=] {
    Kokkos::parallel_reduce("emmsp::bench::peak", device::Range(0, threads), kernel, *right);
  };
  return {{run, [=] { return std::exchange(*right, 0) == lanes; }},
          static_cast<double>(lanes) * chains * steps};
}

}  // namespace peak

PeakWork peak_trial(FloatFormat precision) {
  wait_for_device();
  return precision == FloatFormat::float32 ? peak::trial<float>() : peak::trial<double>();
}

}  // namespace emmsp::bench
