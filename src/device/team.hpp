// Loops and reductions that a whole team takes part in. None of the loops ends with a barrier.
#pragma once

#include "device/lanes.hpp"
#include "device/space.hpp"

namespace emmsp::device {

/// Calls `visit(i)` for i in [0, count), neighbouring threads taking neighbouring i.
template <class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each(const Team& team, int count, const Visit& visit) {
  // The engine's CPU teams have one thread, and a plain loop lets the compiler use vectors.
  const int first = is_gpu ? team.team_rank() : 0;
  const int stride = is_gpu ? team.team_size() : 1;
  for (int i = first; i < count; i += stride) visit(i);
}

/// Calls `visit(first)` for each vector of doubles in [0, count). The last may reach past the end.
template <class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_vector(const Team& team, int count, const Visit& visit) {
  constexpr int width = lane_count<double>;
  for_each(team, divide_up(count, width), [&](int vector) { visit(vector * width); });
}

/// Calls `visitor_for(row)(column)` for each cell, neighbouring threads taking neighbouring
/// columns. A CPU thread prepares each row's visitor once.
template <class VisitorFor>
KOKKOS_FORCEINLINE_FUNCTION void for_each_in_rows(const Team& team, int rows, int columns,
                                                  const VisitorFor& visitor_for) {
  if constexpr (is_gpu) {
    for_each(team, rows * columns, [&](int cell) { visitor_for(cell / columns)(cell % columns); });
  } else {
    for (int row = 0; row < rows; ++row) for_each(team, columns, visitor_for(row));
  }
}

template <class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_cell(const Team& team, int rows, int columns,
                                               const Visit& visit) {
  for_each_in_rows(team, rows, columns,
                   [&](int row) { return [&visit, row](int column) { visit(row, column); }; });
}

/// Where the team should read `count` records that each of its threads reads once: on a GPU a copy
/// in `scratch`, fetched together. On a CPU the copy would cost more than the reads it serves.
template <class Record>
KOKKOS_FORCEINLINE_FUNCTION const Record* staged(const Team& team, const Record* records, int count,
                                                 Record* scratch) {
  if constexpr (is_gpu) {
    team.team_barrier();
    for_each(team, count, [&](int i) { scratch[i] = records[i]; });
    team.team_barrier();
  }
  return is_gpu ? scratch : records;
}

/// Copies a multiple of four floats between 16-byte boundaries.
KOKKOS_FORCEINLINE_FUNCTION void copy_together(const Team& team, float* to, const float* from,
                                               int count) {
  if constexpr (is_gpu) {
    for_each(team, count / 4, [&](int i) {
      reinterpret_cast<Quad*>(to)[i] = reinterpret_cast<const Quad*>(from)[i];
    });
  } else {
    memcpy(to, from, sizeof(float) * count);
  }
}

/// This thread's consecutive share of [0, count). Shares ascend with the rank.
struct Share {
  int begin;
  int end;
};

KOKKOS_INLINE_FUNCTION Share share_of(const Team& team, int count) {
  const int length = divide_up(count, team.team_size());
  const int begin = smaller(team.team_rank() * length, count);
  return {begin, smaller(begin + length, count)};
}

template <template <class...> class Reducer, class T>
KOKKOS_FORCEINLINE_FUNCTION T reduced(const Team& team, T value) {
  if constexpr (is_gpu) {
    team.team_reduce(Reducer<T>(value));
    if (!reduction_ends_with_barrier) team.team_barrier();
  }
  return value;
}

/// Each of these gives every thread the result over all threads' values.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T team_sum(const Team& team, T value) {
  return reduced<Kokkos::Sum>(team, value);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T team_max(const Team& team, T value) {
  return reduced<Kokkos::Max>(team, value);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T team_min(const Team& team, T value) {
  return reduced<Kokkos::Min>(team, value);
}

/// The sum of `term(i)` over [0, count), in an order that the team's size alone decides.
template <class Term>
KOKKOS_FORCEINLINE_FUNCTION double sum_over(const Team& team, int count, const Term& term) {
  double sum = 0;
  for_each(team, count, [&](int i) { sum += term(i); });
  return team_sum(team, sum);
}

/// Reads a number that other threads change atomically. Kokkos 3 has no public atomic load.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T peek(const T* number) {
  return *static_cast<const volatile T*>(number);
}

/// The sum of the values of the threads of lower rank.
KOKKOS_INLINE_FUNCTION int sum_before(const Team& team, int value) {
  if constexpr (is_gpu) return team.team_scan(value);
  return 0;
}

}  // namespace emmsp::device
