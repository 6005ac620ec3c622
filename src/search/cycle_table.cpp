#include "search/cycle_table.hpp"

#include <cmath>

namespace emmsp::search {
namespace {

/// A thread takes one column of one sheet.
struct SheetColumns {
  analog::Chunk chunk;
  CycleTable table;
  device::Array<CycleTabulator::Moments> moments;

  struct Column {
    Sheet sheet;
    Request request;
    int index;
    int start;  ///< Of its cycle and its window. Meaningless in the padding.
    int windows;
  };

  KOKKOS_FORCEINLINE_FUNCTION Column at(std::int64_t column) const {
    int low = 0;
    for (auto span = static_cast<int>(table.sheets.size()); span > 1; span -= span / 2) {
      low += table.sheets(low + span / 2).first_column <= column ? span / 2 : 0;
    }
    const Sheet sheet = table.sheets(low);
    const Request request = chunk.requests(sheet.request);
    const auto index = static_cast<int>(column - sheet.first_column);
    const int query = analog::start_of(request, 0);
    const int windows = query / request.step + 1;
    const int cycles_back = windows - 1 - device::smaller(index, windows + sheet.window_cycles);
    return {sheet, request, index, query - cycles_back * request.step, windows};
  }

  /// Products of tiny numbers would be subnormal, on which a CPU is very slow.
  KOKKOS_FORCEINLINE_FUNCTION static float single(double share) {
    return std::fabs(share) > 1e-12 ? static_cast<float>(share) : 0.0F;
  }
};

struct NormalizeCycles : SheetColumns {
  KOKKOS_FUNCTION void operator()(std::int64_t column) const {
    const Column own = at(column);
    const int length = own.sheet.cycle_length;
    float* cell = table.row(own.sheet, 0) + own.index;
    const std::int64_t pitch = own.sheet.columns;
    if (own.index >= own.windows + own.sheet.window_cycles - 1) {
      for (int i = 0; i < length; ++i) cell[i * pitch] = 0;
      return;
    }
    const device::Window cycle =
        device::window_at(chunk.series(own.request.series).values + own.start, length);
    const double squares = device::centred_products(cycle, cycle).squares;
    moments(column) = {cycle.anchor, cycle.offset, squares};
    const double gain = squares > 0 ? 1 / std::sqrt(squares) : 0;
    for (int i = 0; i < length; ++i)
      cell[i * pitch] = single(cycle.centred(cycle.values[i]) * gain);
  }
};

struct ShareWindows : SheetColumns {
  KOKKOS_FUNCTION void operator()(std::int64_t column) const {
    const Column own = at(column);
    const Sheet& sheet = own.sheet;
    if (own.index >= own.windows) {
      for (int row = sheet.within_row(0); row < sheet.rows(); ++row)
        table.row(sheet, row)[own.index] = 0;
      return;
    }
    const CycleTabulator::Moments* cycles = &moments(column);
    const int count = sheet.window_cycles;
    const auto mean_of = [&](int k) {
      return (cycles[k].anchor - cycles[count - 1].anchor) + cycles[k].offset;
    };
    double mean = 0;
    for (int k = 0; k < count; ++k) mean += mean_of(k);
    mean /= count;
    const double root_length = std::sqrt(1.0 * sheet.cycle_length);
    const auto apart = [&](int k) { return (mean_of(k) - mean) * root_length; };
    double squares = 0;
    for (int k = 0; k < count; ++k) squares += cycles[k].squares + apart(k) * apart(k);
    const double norm = device::norm_from(squares);
    const double gain = norm > 0 ? 1 / norm : 0;
    for (int k = 0; k < count; ++k) {
      table.row(sheet, sheet.within_row(k))[own.index] =
          single(std::sqrt(cycles[k].squares) * gain);
      table.row(sheet, sheet.mean_row(k))[own.index] = single(apart(k) * gain);
    }
    const bool is_made_up =
        analog::mostly_filled(chunk.series(own.request.series), own.start, own.request);
    table.row(sheet, sheet.usable_row())[own.index] = is_made_up ? 0 : 1;
  }
};

}  // namespace

CycleTable CycleTabulator::tabulate(const analog::Chunk& chunk, std::span<const Sheet> sheets) {
  const Sheet& last = sheets.back();
  const std::int64_t columns = last.first_column + last.columns;
  CycleTable table{sheets_.copy_of(sheets),
                   cells_.take(last.first_cell + std::int64_t{last.rows()} * last.columns)};
  const SheetColumns work{chunk, table, moments_.take(columns)};
  Kokkos::parallel_for("emmsp::search::normalize_cycles", device::Range(0, columns),
                       NormalizeCycles{work});
  Kokkos::parallel_for("emmsp::search::share_windows", device::Range(0, columns),
                       ShareWindows{work});
  return table;
}

}  // namespace emmsp::search
