// Checks for options. Each throws a usage Error.
#pragma once

#include <string>
#include <string_view>

namespace emmsp::forecasting {

[[noreturn]] void refuse(const std::string& message);

void require_within(std::string_view what, int value, int least, int most);

/// Also lets 0 pass, which asks for the default.
void require_unset_or_within(std::string_view what, int value, int least, int most);

}  // namespace emmsp::forecasting
