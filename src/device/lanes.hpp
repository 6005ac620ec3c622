// Lanes<T> is what one thread computes on at once: a vector register on a CPU, and one value on a
// GPU, whose threads are its lanes. A kernel written with it serves both. Arithmetic, comparisons
// and `?:` work lane by lane, and a scalar operand stands for all lanes.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "device/backend.hpp"

#if defined(__AVX512F__) && !defined(EMMSP_BACKEND_CUDA) && !defined(EMMSP_BACKEND_HIP)
#include <immintrin.h>
#define EMMSP_HAS_MASKS
#endif

namespace emmsp::device {

#if defined(__AVX512F__)
inline constexpr int vector_bytes = 64;
#elif defined(__AVX__)
inline constexpr int vector_bytes = 32;
#else
inline constexpr int vector_bytes = 16;
#endif

#if defined(__AVX512F__) || defined(__aarch64__)
inline constexpr int vector_registers = 32;
#else
inline constexpr int vector_registers = 16;
#endif

template <class T>
inline constexpr int lane_count = is_gpu ? 1 : vector_bytes / static_cast<int>(sizeof(T));

template <class T, int bytes = vector_bytes>
struct LanesOf {
#if defined(EMMSP_BACKEND_CUDA) || defined(EMMSP_BACKEND_HIP)
  using Type = T;
  using Unaligned = T;
#else
  using Type [[gnu::vector_size(bytes)]] = T;
  // Unlike memcpy, a store through this type cannot alias pointers and counts, so they stay in
  // registers across it.
  using Unaligned [[gnu::vector_size(bytes), gnu::aligned(sizeof(T))]] = T;
#endif
};

template <class T>
using Lanes = typename LanesOf<T>::Type;

/// A small record that all lanes read. A GPU thread copies it with a few wide loads; a CPU has no
/// registers to spare, and broadcasts each field from memory as it is needed.
template <class Record>
using Fetched = std::conditional_t<is_gpu, const Record, const Record&>;

/// The same bits as another type of the same size.
template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION To bits_as(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

/// Reads a `Value`, which is T or Lanes<T>, from an address that need not be aligned for a vector.
template <class Value, class T>
KOKKOS_FORCEINLINE_FUNCTION Value load_as(const T* address) {
  if constexpr (std::is_same_v<Value, T>) {
    return *address;
  } else {
    Value value;
    memcpy(&value, address, sizeof value);
    return value;
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Lanes<T> load(const T* address) {
  return load_as<Lanes<T>>(address);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION void store(T* address, const Lanes<T>& value) {
  *reinterpret_cast<typename LanesOf<T>::Unaligned*>(address) = value;
}

/// Writes a `Value`, which is T or Lanes<T>.
template <class Value, class T>
KOKKOS_FORCEINLINE_FUNCTION void store_as(T* address, const Value& value) {
  if constexpr (std::is_same_v<Value, T>) {
    *address = value;
  } else {
    store(address, value);
  }
}

/// Writes the first `count` lanes, or all if there are no more. `count` is positive.
KOKKOS_FORCEINLINE_FUNCTION void store_first(double* address, const Lanes<double>& value,
                                             int count) {
  if (is_gpu || count >= lane_count<double>) return store(address, value);
#if defined(EMMSP_HAS_MASKS)
  _mm512_mask_storeu_pd(address, (1U << count) - 1, value);
#else
  double values[lane_count<double>];
  store(values, value);
  // A fixed number of steps keeps the compiler from calling memcpy.
  for (int i = 0; i < lane_count<double> - 1; ++i) {
    if (i < count) address[i] = values[i];
  }
#endif
}

/// Reads no more than `count` values, which is positive. Any further lanes are 0.
KOKKOS_FORCEINLINE_FUNCTION Lanes<double> load_first(const double* address, int count) {
  if constexpr (!is_gpu) {
    if (count < lane_count<double>) {
#if defined(EMMSP_HAS_MASKS)
      return _mm512_maskz_loadu_pd((1U << count) - 1, address);
#else
      double values[lane_count<double>];
      for (int i = 0; i < lane_count<double>; ++i) values[i] = i < count ? address[i] : 0;
      return load(values);
#endif
    }
  }
  return load(address);
}

/// Has a CPU start to fetch some doubles into its cache. A GPU's other threads hide that wait.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const T* first,
                                          [[maybe_unused]] std::int64_t count) {
#if !defined(EMMSP_BACKEND_CUDA) && !defined(EMMSP_BACKEND_HIP)
  constexpr int in_line = 64 / sizeof(T);
  for (std::int64_t i = 0; i < count; i += in_line) __builtin_prefetch(first + i, 0, 2);
#endif
}

// These read and write as many floats as there are lanes of doubles. Given a loop for that, GCC 12
// converts one value at a time.
#if defined(EMMSP_BACKEND_CUDA) || defined(EMMSP_BACKEND_HIP)
KOKKOS_FORCEINLINE_FUNCTION double load_widened(const float* address) { return *address; }
KOKKOS_FORCEINLINE_FUNCTION void store_narrowed(float* address, double value) {
  *address = static_cast<float>(value);
}
#else
using NarrowLanes = LanesOf<float, vector_bytes / 2>;
KOKKOS_FORCEINLINE_FUNCTION Lanes<double> load_widened(const float* address) {
  return __builtin_convertvector(load_as<NarrowLanes::Type>(address), Lanes<double>);
}
KOKKOS_FORCEINLINE_FUNCTION void store_narrowed(float* address, const Lanes<double>& value) {
  *reinterpret_cast<NarrowLanes::Unaligned*>(address) =
      __builtin_convertvector(value, NarrowLanes::Type);
}
#endif

/// Promises an address on a 16-byte boundary, so that a GPU thread can read two doubles at once.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* aligned(T* address) {
  return static_cast<T*>(__builtin_assume_aligned(address, 16));
}

/// Two neighbouring doubles, which a GPU thread moves with one instruction.
struct alignas(16) Pair {
  double first;
  double second;

  KOKKOS_FORCEINLINE_FUNCTION Pair operator-(Pair other) const {
    return {first - other.first, second - other.second};
  }
  KOKKOS_FORCEINLINE_FUNCTION Pair operator-(double value) const {
    return *this - Pair{value, value};
  }
  KOKKOS_FORCEINLINE_FUNCTION Pair operator*(double factor) const {
    return {first * factor, second * factor};
  }
};

/// Likewise, four floats.
struct alignas(16) Quad {
  float of[4];
};

/// As many doubles as one instruction reads, from a 16-byte boundary.
KOKKOS_FORCEINLINE_FUNCTION auto load_widest(const double* address) {
  if constexpr (is_gpu) {
    return *reinterpret_cast<const Pair*>(address);
  } else {
    return load(address);
  }
}

/// The same address, which a CPU's compiler must take for a new one. It then loads a value again,
/// where it would have kept the value from an earlier load and run out of registers.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* afresh(T* address) {
#if !defined(EMMSP_BACKEND_CUDA) && !defined(EMMSP_BACKEND_HIP)
  asm volatile("" : "+r"(address));
#endif
  return address;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Lanes<T> splat(T value) {
  return value - Lanes<T>{};
}

/// One lane's value.
template <class Vector>
KOKKOS_FORCEINLINE_FUNCTION auto lane(const Vector& value, [[maybe_unused]] int index) {
  if constexpr (std::is_arithmetic_v<Vector>) {
    return value;
  } else {
    return value[index];
  }
}

/// 0, 1, 2 and so on, one in each lane.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Lanes<T> lane_numbers() {
  T numbers[lane_count<T>];
  for (int i = 0; i < lane_count<T>; ++i) numbers[i] = static_cast<T>(i);
  return load(numbers);
}

/// Joins all lanes into one value, a half with a half, so that few steps wait for each other.
template <class T, class Vector, class Join>
KOKKOS_FORCEINLINE_FUNCTION T fold_lanes(const Vector& value, const Join& join) {
  if constexpr (std::is_arithmetic_v<Vector>) {
    return value;
  } else if constexpr (sizeof(Vector) == 2 * sizeof(T)) {
    return join(value[0], value[1]);
#if defined(EMMSP_HAS_MASKS)
  } else if constexpr (sizeof(Vector) == sizeof(__m512d)) {
    // GCC would take these halves through memory.
    using Half = typename LanesOf<T, sizeof(Vector) / 2>::Type;
    const auto whole = bits_as<__m512d>(value);
    return fold_lanes<T>(join(bits_as<Half>(_mm512_maskz_extractf64x4_pd(0xff, whole, 0)),
                              bits_as<Half>(_mm512_maskz_extractf64x4_pd(0xff, whole, 1))),
                         join);
#endif
  } else {
    struct Halves {
      typename LanesOf<T, sizeof(Vector) / 2>::Type low, high;
    };
    const auto halves = bits_as<Halves>(value);
    return fold_lanes<T>(join(halves.low, halves.high), join);
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T sum_of_lanes(const Lanes<T>& value) {
  return fold_lanes<T>(value, [](const auto& a, const auto& b) { return a + b; });
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T largest_lane(const Lanes<T>& value) {
  return fold_lanes<T>(value, [](const auto& a, const auto& b) { return a > b ? a : b; });
}

/// Whether any lane of `a` is above that of `b`.
KOKKOS_FORCEINLINE_FUNCTION bool any_above(const Lanes<float>& a, const Lanes<float>& b) {
#if defined(EMMSP_HAS_MASKS)
  return _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ) != 0;
#else
  return largest_lane<float>(a - b) > 0;
#endif
}

/// `value_of(i)` in each lane i.
template <class T, class ValueOf>
KOKKOS_FORCEINLINE_FUNCTION Lanes<T> lanes_from(const ValueOf& value_of) {
  T values[lane_count<T>];
  for (int i = 0; i < lane_count<T>; ++i) values[i] = value_of(i);
  return load(values);
}

/// Vector types have no root of their own, but compilers turn this loop into one instruction.
template <class Vector>
KOKKOS_FORCEINLINE_FUNCTION Vector square_root(const Vector& value) {
  if constexpr (std::is_arithmetic_v<Vector>) {
    return std::sqrt(value);
  } else {
    return lanes_from<decltype(lane(value, 0))>([&](int i) { return std::sqrt(lane(value, i)); });
  }
}

template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Value larger(const Value& a, const Value& b) {
  if constexpr (is_gpu && std::is_same_v<Value, float>) {
    return fmaxf(a, b);  // One instruction, where the comparison below is two.
  } else {
    return a > b ? a : b;
  }
}

template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Value smaller(const Value& a, const Value& b) {
  return a < b ? a : b;
}

/// Whether every lane of a word of sign bits has its top bit set.
template <class Signs>
KOKKOS_FORCEINLINE_FUNCTION bool all_negative(const Signs& signs) {
  auto all = lane(signs, 0);
  EMMSP_UNROLL
  for (int i = 1; i < lane_count<double>; ++i) all &= lane(signs, i);
  return all < 0;
}

/// The doubles' bits as integers, which keep their signs. Combining these with `&` tests many signs
/// at once, and leaves the floating-point unit, the kernels' bottleneck, free for arithmetic.
KOKKOS_FORCEINLINE_FUNCTION auto signs_of(const Lanes<double>& value) {
  return bits_as<Lanes<std::int64_t>>(value);
}

/// The absolute value of floats or doubles, alone or in lanes.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Value magnitude(const Value& value) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return std::fabs(value);
  } else {
    using Bits = decltype(value < Value{});
    return bits_as<Value>(bits_as<Bits>(value) & ~bits_as<Bits>(-Value{}));
  }
}

}  // namespace emmsp::device
