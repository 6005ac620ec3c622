#include "bench/transfer/copies.hpp"

#include <algorithm>
#include <cstring>
#include <exception>
#include <span>

#include "bench/transfer/host_room.hpp"
#include "device/gpu.hpp"
#include "device/host_memory.hpp"
#include "device/space.hpp"
#include "device/staged_copy.hpp"

namespace emmsp::bench {
namespace copying {

using Word = std::uint64_t;

/// One end of a copy: a kind of memory, and the processor that fills or checks it.
template <class MemorySpace, class Processor>
struct CopyEnd {
  using Memory = MemorySpace;
  using Loop = Kokkos::RangePolicy<Processor, Kokkos::IndexType<std::int64_t>>;
};
using OnDevice = CopyEnd<device::Memory, device::Space>;
using Pageable = CopyEnd<Kokkos::HostSpace, device::HostThreads>;
using Pinned = CopyEnd<device::PinnedMemory, device::HostThreads>;
using ManagedOnHost = CopyEnd<device::ManagedMemory, device::HostThreads>;
using ManagedOnDevice = CopyEnd<device::ManagedMemory, device::Space>;

/// Never zero, and different in every word.
KOKKOS_INLINE_FUNCTION Word pattern(std::int64_t index) { return (index + 1) * 0x9e3779b97f4a7c15; }

template <class Loop>
void fill(Word* words, std::size_t count) {
  Kokkos::parallel_for(
      "emmsp::bench::fill_source", Loop(0, count),
      KOKKOS_LAMBDA(std::int64_t i) { words[i] = pattern(i); });
}

template <class Loop>
bool check_and_clear(Word* words, std::size_t count) {
  std::int64_t wrong = 0;
  Kokkos::parallel_reduce(
      "emmsp::bench::check_copy", Loop(0, count),
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t & sum) {
        sum += words[i] == pattern(i) ? 0 : 1;
        words[i] = 0;
      },
      wrong);
  return wrong == 0;
}

template <class Loop>
void copy_by_kernel(Word* to, const Word* from, std::size_t count) {
  Kokkos::parallel_for(
      "emmsp::bench::read_managed", Loop(0, count),
      KOKKOS_LAMBDA(std::int64_t i) { to[i] = from[i]; });
}

template <class Words>
std::span<std::byte> bytes_of(const Words& words) {
  return std::as_writable_bytes(std::span(words.data(), words.size()));
}

/// The destination is left untouched, so the first run shows what first use costs.
template <class From, class To>
TimedWork trial(Route route, std::size_t count) {
  const auto from =
      device::page_aligned<Word, typename From::Memory>("emmsp::bench::copy_source", count);
  const auto to =
      device::page_aligned<Word, typename To::Memory>("emmsp::bench::copy_destination", count);
  const auto write_source = [=] { fill<typename From::Loop>(from.data(), count); };
  TimedWork copy{.run = [=] { Kokkos::deep_copy(device::Space(), to, from); },
                 .check = [=] { return check_and_clear<typename To::Loop>(to.data(), count); },
                 .check_every_run = false};
  write_source();
  wait_for_device();

  if (route.way == CopyMethod::managed) {
    copy.prepare = write_source;  // That takes the pages back from the reader.
    copy.run = [=] { copy_by_kernel<typename To::Loop>(to.data(), from.data(), count); };
  } else if (route.way == CopyMethod::one_thread) {
    copy.run = [=] { std::memcpy(to.data(), from.data(), count * sizeof(Word)); };
  } else if (route == Route{Direction::down, CopyMethod::staged}) {
    copy.run = [=] { device::staged_download(bytes_of(to), bytes_of(from).data()); };
  } else if (route.way == CopyMethod::staged) {
    copy.run = [=] { device::staged_upload(bytes_of(to).data(), bytes_of(from)); };
  }
  return copy;
}

TimedWork trial_for(Route route, std::size_t count) {
  if (route.direction == Direction::within) return trial<OnDevice, OnDevice>(route, count);
  const bool up = route.direction == Direction::up;
  if (route.way == CopyMethod::pinned) {
    return up ? trial<Pinned, OnDevice>(route, count) : trial<OnDevice, Pinned>(route, count);
  }
  if (route.way == CopyMethod::managed) {
    return up ? trial<ManagedOnHost, OnDevice>(route, count)
              : trial<ManagedOnDevice, Pageable>(route, count);
  }
  return up ? trial<Pageable, OnDevice>(route, count) : trial<OnDevice, Pageable>(route, count);
}

/// Asking is not enough: Linux grants host memory that it lacks and later kills the process, and
/// more managed memory than a GPU has free can hang it.
bool has_room(Route route, std::size_t bytes) {
  const std::size_t with_margin = bytes + bytes / 8;
  if (!device::is_gpu) return 2 * with_margin <= host_bytes_available();
  if (route.direction == Direction::within) return 2 * with_margin <= device::gpu_free_bytes();
  const std::size_t copies = route.way == CopyMethod::managed ? 2 : 1;
  return copies * with_margin <= std::min(host_bytes_available(), device::gpu_free_bytes());
}

}  // namespace copying

std::vector<Route> routes() {
  if (!device::is_gpu) {
    return {{Direction::within, CopyMethod::plain},
            {Direction::within, CopyMethod::one_thread},
            {Direction::within, CopyMethod::staged}};
  }
  std::vector<Route> all;
  for (const Direction direction : {Direction::up, Direction::down}) {
    for (const CopyMethod way :
         {CopyMethod::plain, CopyMethod::pinned, CopyMethod::staged, CopyMethod::managed}) {
      if (way != CopyMethod::managed || device::has_managed_memory) all.push_back({direction, way});
    }
  }
  all.push_back({Direction::within, CopyMethod::plain});
  return all;
}

std::optional<TimedWork> copy_trial(Route route, std::size_t bytes) {
  wait_for_device();
  if (!copying::has_room(route, bytes)) return std::nullopt;
  try {
    return copying::trial_for(route, bytes / sizeof(copying::Word));
  } catch (const std::exception&) {  // Kokkos's releases throw different types for this.
    return std::nullopt;
  }
}

}  // namespace emmsp::bench
