// Whether a folder's results and failures.csv are still as the merge wrote them. A copy that
// was interrupted, or a full disk, can leave either cut short.
#pragma once

#include "batch/plan/catalog.hpp"
#include "batch/store/folder.hpp"

namespace emmsp::batch {

/// False if either file is missing or has changed.
bool results_are_whole(const Folder& folder, const Catalog& catalog, const Settings& settings);

}  // namespace emmsp::batch
