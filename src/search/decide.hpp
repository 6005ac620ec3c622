// Scores shortlisted candidates exactly, and keeps each request's best.
#pragma once

#include "search/shortlist.hpp"

namespace emmsp::search {

/// Fills in the exact scores, and the merits that follow from them. No list is longer than
/// `longest`.
void score_nominees(const Shortlists& shortlists, int longest);

/// Writes each request's neighbours to the chunk, a tie going to the more recent window. If a list
/// was too short for its nominees, and those left out could change the result, its entry in
/// `nominated` keeps the length that it needs. Every other entry becomes 0.
void choose_neighbors(const Shortlists& shortlists);

}  // namespace emmsp::search
