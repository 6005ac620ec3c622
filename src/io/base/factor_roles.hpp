// What --past-exog, --categorical and --exog-fill say about each factor, for files and frames
// alike.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "emmsp/input.hpp"
#include "io/base/options.hpp"

namespace emmsp::io {

/// Members mean what they do in Factor.
struct FactorRole {
  bool is_categorical = false;
  bool is_past = false;
  Factor::Fill fill = Factor::Fill::automatic;
};

/// Splits the words of --exog-fill into columns and fills. A bad one is a usage error.
std::vector<std::pair<std::string, Factor::Fill>> parse_fills(
    const std::vector<std::string>& words);

/// Gives the places among the factors of the columns that one word of a flag names, and -1 for a
/// column that is no factor.
using FindFactors = std::function<std::vector<int>(std::string_view flag, const std::string& word)>;

std::vector<FactorRole> factor_roles(const ReadOptions& options, std::size_t factors,
                                     const FindFactors& find);

}  // namespace emmsp::io
