#include "bench/dispatch/access.hpp"

#include <numeric>

#include "bench/dispatch/checked_output.hpp"
#include "device/lanes.hpp"

namespace emmsp::bench {
namespace accessing {

using Floats = device::Lanes<float>;
constexpr int lanes = device::lane_count<float>;
constexpr int gpu_threads = 256;
constexpr int row_length = 256;
constexpr int rows_a_team = access_block / row_length;

template <Layout layout>
struct RowSums {
  device::Array<float> matrix;
  device::Array<float> sums;
  int vector_length;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION const float& at(int row, int column) const {
    return matrix(layout == Layout::contiguous ? row * row_length + column
                                               : column * sums.extent_int(0) + row);
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Floats lanes_at(int row, int column) const {
    if constexpr (layout == Layout::contiguous) {
      return device::load(&at(row, column));
    } else {
      float gathered[lanes];
      for (int i = 0; i < lanes; ++i) gathered[i] = at(row, column + i);
      return device::load(gathered);
    }
  }

  /// A compiler may not reorder this sum, so it stays scalar.
  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t index) const {
    const int row = static_cast<int>(index);
    float sum = 0;
    for (int column = 0; column < row_length; ++column) sum += at(row, column) * at(row, column);
    sums(row) = sum;
  }

  /// A CPU's lanes are in `Floats`, and a GPU's in the vector range.
  KOKKOS_INLINE_FUNCTION void operator()(const device::Team& team) const {
    const int first = team.league_rank() * rows_a_team;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, first, first + rows_a_team), [&](int row) {
      const int width = device::is_gpu ? vector_length : 1;
      float sum = 0;
      Kokkos::parallel_reduce(
          Kokkos::ThreadVectorRange(team, width),
          [&](int place, float& total) {
            Floats squares{};
            for (int column = place * lanes; column < row_length; column += width * lanes) {
              const Floats x = lanes_at(row, column);
              squares += x * x;
            }
            for (int i = 0; i < lanes; ++i) total += device::lane(squares, i);
          },
          sum);
      Kokkos::single(Kokkos::PerThread(team), [&] { sums(row) = sum; });
    });
  }
};

template <Layout layout>
TimedWork row_sums(Adder adder, int items) {
  const int rows = items / row_length;
  const std::vector<float> matrix = small_integers(items);
  std::vector<float> expected(rows);
  for (int i = 0; i < items; ++i) {
    expected[layout == Layout::contiguous ? i / row_length : i % rows] += matrix[i] * matrix[i];
  }
  const CheckedOutput sums(std::move(expected));
  const RowSums<layout> kernel{to_device("emmsp::bench::matrix", matrix), sums.array,
                               device::is_gpu ? device::Teams::vector_length_max() : 1};
  if (adder == Adder::scalar) {
    return sums.trial(
        [=] { Kokkos::parallel_for("emmsp::bench::scalar_sums", device::Range(0, rows), kernel); });
  }
  const int threads = device::is_gpu ? gpu_threads / kernel.vector_length : 1;
  const device::Teams teams(rows / rows_a_team, threads, kernel.vector_length);
  return sums.trial([=] { Kokkos::parallel_for("emmsp::bench::lane_sums", teams, kernel); });
}

constexpr int taps = 8;

template <bool through_scratch>
struct MovingSums {
  device::Array<float> values;
  device::Array<float> sums;

  static constexpr int scratch_floats = through_scratch ? access_block + taps : 0;

  KOKKOS_INLINE_FUNCTION void operator()(const device::Team& team) const {
    const float* x = &values(team.league_rank() * access_block);
    float* y = &sums(team.league_rank() * access_block);
    if (through_scratch) {
      float* tile = device::Scratch<float>(team.team_scratch(0), int{scratch_floats}).data();
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, int{scratch_floats}),
                           [&](int i) { tile[i] = x[i]; });
      team.team_barrier();
      x = tile;
    }
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, access_block / lanes), [&](int i) {
      Floats sum{};
      EMMSP_UNROLL
      for (int tap = 0; tap < taps; ++tap) sum += device::load(x + i * lanes + tap);
      device::store(y + i * lanes, sum);
    });
  }
};

template <bool through_scratch>
TimedWork moving_sums(int items) {
  const std::vector<float> values = small_integers(items + taps);
  std::vector<float> expected(items);
  for (int i = 0; i < items; ++i)
    expected[i] = std::accumulate(&values[i], &values[i + taps], 0.0F);
  const CheckedOutput sums(std::move(expected));
  using Kernel = MovingSums<through_scratch>;
  const Kernel kernel{to_device("emmsp::bench::series", values), sums.array};
  device::Teams teams(items / access_block, device::is_gpu ? gpu_threads : 1);
  teams.set_scratch_size(
      0, Kokkos::PerTeam(device::Scratch<float>::shmem_size(Kernel::scratch_floats)));
  return sums.trial([=] { Kokkos::parallel_for("emmsp::bench::moving_sums", teams, kernel); });
}

}  // namespace accessing

TimedWork row_sums_trial(Adder adder, Layout layout, int items) {
  return layout == Layout::contiguous ? accessing::row_sums<Layout::contiguous>(adder, items)
                                      : accessing::row_sums<Layout::strided>(adder, items);
}

TimedWork moving_sums_trial(bool through_scratch, int items) {
  return through_scratch ? accessing::moving_sums<true>(items)
                         : accessing::moving_sums<false>(items);
}

}  // namespace emmsp::bench
