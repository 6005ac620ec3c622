#pragma once

#include "search/shortlist.hpp"
#include "search/summary.hpp"

namespace emmsp::search {

/// Lists every candidate that, by the summaries and their error, could be among its request's best.
/// The summaries start at request `first_request`. `shortlists.merits` serves as working memory.
void nominate(const Summaries& summaries, int first_request, const Shortlists& shortlists);

}  // namespace emmsp::search
