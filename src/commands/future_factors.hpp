// Continues a series' factors with the rows of --future.
#pragma once

#include <cstddef>
#include <vector>

#include "io/read.hpp"
#include "io/side/future.hpp"

namespace emmsp::commands {

/// Each factor of series i, from its first point to the end of the horizon. Past the series' last
/// value, `future` wins over the input's own rows; before that, it is ignored. Throws Error,
/// naming the rows, unless every factor is known at every step.
std::vector<std::vector<double>> factors_with_future(const io::Data& data, std::size_t i,
                                                     const io::Future& file, int horizon,
                                                     bool keeps_sentinels);

}  // namespace emmsp::commands
