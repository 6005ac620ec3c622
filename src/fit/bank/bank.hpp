// The structural member: a bank of Kalman filters, averaged by their likelihoods.
#pragma once

#include <span>
#include <vector>

#include "fit/bank/filter_lanes.hpp"
#include "fit/bank/frame.hpp"

namespace emmsp::fit {

class FilterBank {
 public:
  explicit FilterBank(std::span<const Filter, bank_filters> filters);

  /// Requests for one series share a pass if they differ only in their origins, so list those by
  /// ascending origin.
  void forecast(const SlotTable& slot_table, std::span<const BankRequest> requests);

 private:
  void forecast_alike(const SlotTable& slot_table, std::span<const BankRequest> requests);

  device::Array<Filter> filters_;
  device::Array<FilterRates> rates_;
  GainTable table_;
  GainTable previous_table_;  ///< The members on values and on blocks take turns.
  std::vector<BankRequest> sorted_;
  std::vector<int> first_requests_;
  device::Buffer<BankRequest> requests_{"emmsp::fit::bank_requests"};
  device::Buffer<int> passes_{"emmsp::fit::bank_passes"};
  device::Buffer<BankFrame> frames_{"emmsp::fit::bank_frames"};
};

}  // namespace emmsp::fit
