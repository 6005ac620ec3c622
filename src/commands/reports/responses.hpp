// How a forecast answers to its factors, by forecasting again under other coming values.
#pragma once

#include <vector>

#include "pages/pages.hpp"

namespace emmsp::commands {

/// For the factors of numbers among `detail.causes`, in their order. The first `curves` of them get
/// a whole curve, unless the series is too long for so many runs.
std::vector<pages::FactorResponse> factor_responses(const Series& series, Options options,
                                                    const pages::SeriesDetail& detail,
                                                    std::size_t curves);

}  // namespace emmsp::commands
