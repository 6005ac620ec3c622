// Scores shortlisted candidates exactly, and keeps each request's best.
#pragma once

#include "search/shortlist.hpp"

namespace emmsp::search {

/// Fills in the scores and merits. No list is longer than `longest`.
void score_nominees(const Shortlists& shortlists, int longest);

/// Writes each request's neighbours to the batch, a tie going to the more recent window. Where
/// candidates were nominated, a request's count becomes 0 unless those that did not fit in its list
/// could still change the result.
void choose_neighbors(const Shortlists& shortlists);

}  // namespace emmsp::search
