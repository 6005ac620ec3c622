#pragma once

#include <functional>

#include "commands/dataset.hpp"
#include "pages/pages.hpp"

namespace emmsp::commands {

/// Fills in all but `flagged`. The series that succeeded are ranked by their latest values.
pages::PageBasics page_basics(const Dataset& dataset, Model model, const Caption& caption,
                              const std::function<const Outcome&(std::size_t)>& outcome_of);

}  // namespace emmsp::commands
