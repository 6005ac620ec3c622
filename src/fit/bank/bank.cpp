#include "fit/bank/bank.hpp"

#include <algorithm>
#include <tuple>

#include "device/host_blocks.hpp"
#include "fit/bank/mixture.hpp"

namespace emmsp::fit {
namespace {

KOKKOS_INLINE_FUNCTION int length_of(const BankRequest& request) {
  return (request.target.origin - request.start) / request.block;
}

/// Requests with the same cycles. Pass i serves those from first_requests(i) to the next.
struct BankWork {
  SlotTable slot_table;
  device::Array<BankRequest> requests;
  device::Array<int> first_requests;
  device::Array<BankFrame> frames;

  KOKKOS_FUNCTION BankPoints points(int index) const {
    const BankRequest& request = requests(index);
    return {slot_table.series(request.target.series), request.start, request.block};
  }
};

struct FindFrames {
  BankWork work;

  KOKKOS_FUNCTION void operator()(std::int64_t pass) const {
    FrameFinder finder;
    for (int i = work.first_requests(pass), time = 0; i < work.first_requests(pass + 1); ++i) {
      const BankPoints points = work.points(i);
      for (; time < length_of(work.requests(i)); ++time) finder.see(points.repaired(time));
      work.frames(i) = finder.frame();
    }
  }
};

struct RunBank {
  BankWork work;
  Gains gains;
  device::Array<FilterRates> rates;

  static constexpr device::TeamNeeds needs{
      .threads = device::tiles::bank_team,
      .teams_per_multiprocessor = 3,
      .scratch_bytes = BankPass::scratch_bytes + BankMixture::scratch_bytes,
      .reduces = false};

  KOKKOS_FUNCTION void operator()(const device::Team& team, int item) const {
    const int first = work.first_requests(item);
    BankPass pass(team, gains, rates(0), work.requests(first).cycles.of[0].length);
    const BankMixture mixture(team);
    for (int i = first; i < work.first_requests(item + 1); ++i) {
      const BankRequest& request = work.requests(i);
      const BankPoints points = work.points(i);
      if (i == first || !work.frames(i).equals(pass.frame)) pass.restart(work.frames(i));
      pass.run_to(points, length_of(request));
      mixture.write(pass, work.frames(i), request, points, work.slot_table.slot(request.target));
    }
  }
};

bool continues(const BankRequest& before, const BankRequest& next) {
  return next.target.series == before.target.series && next.start == before.start &&
         next.block == before.block && next.target.origin >= before.target.origin;
}

/// Roughly: a slope counts as if it lasted.
double wander_of(const Filter& filter) {
  const double steps = steps_for_steadiness;
  return noise_in_wander *
             (filter.noise + filter.transient / (1 - filter.persistence * filter.persistence)) +
         steps * (filter.level + steps * filter.slope);
}

/// The passes that start among some requests, and the table that those requests need.
struct Passes {
  std::vector<int> first_requests;
  TableExtent extent;
};

Passes passes_among(std::span<const BankRequest> requests, std::size_t begin, std::size_t end) {
  Passes passes;
  for (std::size_t i = begin; i < end; ++i) {
    const BankRequest& request = requests[i];
    if (i == 0 || !continues(requests[i - 1], request))
      passes.first_requests.push_back(static_cast<int>(i));
    const int length = length_of(request);
    passes.extent.include(
        {length, length, device::divide_up(request.target.horizon, request.block)});
  }
  return passes;
}

auto sort_key(const BankRequest& request) {
  const Cycle* cycles = request.cycles.of;
  return std::tie(cycles[0].length, cycles[0].harmonics, cycles[1].length, cycles[1].harmonics);
}

}  // namespace

FilterBank::FilterBank(std::span<const Filter, bank_filters> filters)
    : filters_(device::Buffer<Filter>("emmsp::fit::filters").copy_of(filters)) {
  FilterRates rates{};
  for (int i = 0; i < bank_filters; ++i) {
    rates.damping[i] = static_cast<float>(filters[i].damping);
    rates.persistence[i] = static_cast<float>(filters[i].persistence);
    rates.patience[i] = filters[i].patience;
    rates.awaits_cycle[i] = filters[i].awaits_cycle ? 1 : 0;
    rates.wander[i] = static_cast<float>(wander_of(filters[i]));
    rates.prior[i] = filters[i].prior;
  }
  rates_ = device::Buffer<FilterRates>("emmsp::fit::filter_rates").copy_of({&rates, 1});
}

void FilterBank::forecast(const SlotTable& slot_table, std::span<const BankRequest> requests) {
  const auto by_cycles = [](const auto& a, const auto& b) { return sort_key(a) < sort_key(b); };
  const auto is_in_order = [&](std::size_t i) {
    return i == 0 || !by_cycles(requests[i], requests[i - 1]);
  };
  if (!device::all_on_host("emmsp::fit::check_bank_order", requests.size(), is_in_order)) {
    sorted_.assign(requests.begin(), requests.end());
    std::stable_sort(sorted_.begin(), sorted_.end(), by_cycles);
    requests = sorted_;
  }
  while (!requests.empty()) {
    const auto end =
        std::upper_bound(requests.begin(), requests.end(), requests.front(), by_cycles);
    forecast_alike(slot_table, requests.first(end - requests.begin()));
    requests = requests.subspan(end - requests.begin());
  }
}

void FilterBank::forecast_alike(const SlotTable& slot_table,
                                std::span<const BankRequest> requests) {
  TableExtent extent;
  first_requests_.clear();
  const auto plan = [&](std::size_t begin, std::size_t end) {
    return passes_among(requests, begin, end);
  };
  for (const Passes& some :
       device::HostBlocks(requests.size()).collect("emmsp::fit::plan_passes", plan)) {
    append(first_requests_, some.first_requests);
    extent.include(some.extent);
  }
  const std::size_t passes = first_requests_.size();
  first_requests_.push_back(static_cast<int>(requests.size()));

  if (!table_.is_for(requests.front().cycles)) std::swap(table_, previous_table_);
  const Gains gains = table_.covering(filters_, requests.front().cycles, extent);
  const BankWork work{slot_table, requests_.mirror_of(requests), passes_.mirror_of(first_requests_),
                      frames_.take(requests.size())};
  Kokkos::parallel_for("emmsp::fit::bank_frames", device::Range(0, passes), FindFrames{work});
  device::launch_teams("emmsp::fit::filter_bank", passes, RunBank{work, gains, rates_});
}

}  // namespace emmsp::fit
