// The Views and policies that every kernel is written with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include "core/large_pages.hpp"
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

template <class T>
KOKKOS_INLINE_FUNCTION constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
KOKKOS_INLINE_FUNCTION constexpr T round_up(T value, T step) {
  return divide_up(value, step) * step;
}

template <class T>
Array<T> uninitialized(const std::string& label, std::size_t size) {
  Array<T> array(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), size);
  if (!is_gpu) prefer_large_pages(array.data(), size * sizeof(T));
  return array;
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
      // A block that has had to grow may well grow again.
      const std::size_t spare = is_gpu || storage_.size() > 0 ? size / 8 : 0;
      storage_ = Array<T>();  // Free the old block first, so that the two never coexist.
      storage_ = uninitialized<T>(label_, size + spare);
    }
    return Kokkos::subview(storage_, std::make_pair(std::size_t{0}, size));
  }

  /// A copy of `values` on the device.
  Array<T> copy_of(std::span<const T> values) {
    Array<T> copy = take(values.size());
    upload(copy.data(), values);
    return copy;
  }

  /// `values` where a kernel can read them. A CPU's kernel reads them in place, so they must last
  /// until the last kernel that reads them has been launched.
  Array<T> mirror_of(std::span<const T> values) {
    return is_gpu ? copy_of(values) : Array<T>(const_cast<T*>(values.data()), values.size());
  }

  /// Room for results that `download` is to bring to `results`. A CPU's kernel writes them there.
  Array<T> room_for(std::span<T> results) {
    return is_gpu ? take(results.size()) : Array<T>(results.data(), results.size());
  }

 private:
  std::string label_;
  Array<T> storage_;
};

/// Waits for the device, then copies all of `source` to host memory.
template <class T>
void download(T* destination, const Array<T>& source) {
  if (destination == source.data()) return Space().fence();
  download_bytes(std::as_writable_bytes(std::span(destination, source.size())),
                 reinterpret_cast<const std::byte*>(source.data()));
}

}  // namespace emmsp::device
