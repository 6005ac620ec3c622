// The filters of the bank: evenly spread draws from one prior over their variances.
#pragma once

#include <array>

#include "core/member_requests.hpp"

namespace emmsp::forecasting {

const std::array<Filter, bank_filters>& bank_of_filters();

}  // namespace emmsp::forecasting
