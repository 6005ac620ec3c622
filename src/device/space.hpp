// The Views and policies that every kernel is written with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include "device/backend.hpp"
#include "device/staged_copy.hpp"

namespace emmsp::device {

using Memory = Space::memory_space;
using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;

template <class T>
using Array = Kokkos::View<T*, Memory>;
template <class T>
using Scratch = Kokkos::View<T*, Space::scratch_memory_space, Unmanaged>;

using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>;
template <class... Traits>
using TeamsWith = Kokkos::TeamPolicy<Space, Traits...>;
using Teams = TeamsWith<>;
using Team = Teams::member_type;

/// Teams whose work is uneven, which a CPU's threads take as they come free. The bounds tell a GPU
/// compiler how many registers a thread may use.
template <int threads, int teams_per_multiprocessor = 1>
using BoundedTeams = TeamsWith<Kokkos::Schedule<Kokkos::Dynamic>,
                               Kokkos::LaunchBounds<threads, teams_per_multiprocessor>>;

template <class T>
KOKKOS_INLINE_FUNCTION constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
KOKKOS_INLINE_FUNCTION constexpr T round_up(T value, T step) {
  return divide_up(value, step) * step;
}

/// Gives each team scratch for one `scratch_array` of `count` elements.
template <class T, class Policy>
Policy with_scratch(Policy policy, int count) {
  return policy.set_scratch_size(0, Kokkos::PerTeam(Scratch<T>::shmem_size(count) + 16));
}

/// On a 16-byte boundary, so that a GPU thread can read that much at once.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* scratch_array(const Team& team, int count) {
  return static_cast<T*>(team.team_scratch(0).get_shmem_aligned(sizeof(T) * count, 16));
}

template <class T>
Array<T> uninitialized(const std::string& label, std::size_t size) {
  return Array<T>(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), size);
}

/// Device memory that is kept between batches and only grows, since allocation is slow on a GPU
/// and first touches are slow on a CPU.
template <class T>
class Buffer {
 public:
  explicit Buffer(std::string label) : label_(std::move(label)) {}

  /// The first `size` elements, with unspecified contents.
  Array<T> take(std::size_t size) {
    if (size > storage_.size()) {
      storage_ = Array<T>();  // Free the old block first, so that the two never coexist.
      storage_ = uninitialized<T>(label_, size + size / 8);
    }
    return Kokkos::subview(storage_, std::make_pair(std::size_t{0}, size));
  }

  /// A copy of `values` on the device.
  Array<T> copy_of(std::span<const T> values) {
    Array<T> copy = take(values.size());
    upload(copy.data(), values);
    return copy;
  }

 private:
  std::string label_;
  Array<T> storage_;
};

/// Waits for the device, then copies all of `source` to host memory.
template <class T>
void download(T* destination, const Array<T>& source) {
  download_bytes(std::as_writable_bytes(std::span(destination, source.size())),
                 reinterpret_cast<const std::byte*>(source.data()));
}

}  // namespace emmsp::device
