// Range checks for options. Each throws a usage Error that names `what`.
#pragma once

#include <string_view>

namespace emmsp::forecasting {

void require_within(std::string_view what, int value, int least, int most);

/// Also lets 0 pass, which asks for the default.
void require_unset_or_within(std::string_view what, int value, int least, int most);

}  // namespace emmsp::forecasting
