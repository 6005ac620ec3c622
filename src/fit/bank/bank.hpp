// The structural member: a bank of Kalman filters, averaged by their likelihoods.
#pragma once

#include <span>
#include <vector>

#include "fit/bank/factor_effects.hpp"
#include "fit/bank/frame.hpp"

namespace emmsp::fit {

class FilterBank {
 public:
  explicit FilterBank(std::span<const Filter, bank_filters> filters);

  /// Requests for one series share a pass if they differ only in their origins, so list those by
  /// ascending origin. `series` is the host's copy of the slot table's.
  void forecast(const SlotTable& slot_table, std::span<const device::StoredSeries> series,
                std::span<const BankRequest> requests);

  /// The effect of a unit of each factor, if the latest call had one request, and that used them.
  [[nodiscard]] const device::Array<double>& latest_effects() const { return latest_effects_; }

 private:
  void forecast_alike(const SlotTable& slot_table, std::span<const device::StoredSeries> series,
                      std::span<const BankRequest> requests);

  device::Array<Filter> filters_;
  device::Array<FilterRates> rates_;
  device::Array<double> latest_effects_;
  GainTable table_;
  GainTable previous_table_;  ///< The members on values and on blocks take turns.
  FactorRegression regression_;
  std::vector<BankRequest> sorted_;
  std::vector<int> first_requests_;
  device::Buffer<BankRequest> requests_{"emmsp::fit::bank_requests"};
  device::Buffer<int> passes_{"emmsp::fit::bank_passes"};
  device::Buffer<BankFrame> frames_{"emmsp::fit::bank_frames"};
  device::Buffer<double> effects_{"emmsp::fit::factor_effects"};
};

}  // namespace emmsp::fit
