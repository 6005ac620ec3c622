// --overwrite. A new batch keeps its manifest and journals in a subfolder that is named after its
// fingerprint. So an array's tasks find each other without a lock, and the old batch stays whole
// until the merge. The new manifest and journals then take the place of the old ones.
#pragma once

#include <string>

#include "batch/store/folder.hpp"

namespace emmsp::batch {

struct OpenMode {
  Shard shard;
  bool resume = false;
  bool overwrite = false;
};

/// Throws Error unless all that a replacement would remove from `own` was written by a batch.
void require_replaceable(const Folder& own);

/// Where a launch is to work: in `own`, or in a replacement of it. With --overwrite and without
/// --resume, it drops what earlier attempts at the same replacement made of this shard.
Folder choose_folder(const Folder& own, const BatchSpec& spec, const OpenMode& mode);

/// Removes a replacement's manifest and journals.
void discard(const Folder& replacement);

/// Makes a merged replacement the folder's own batch, and removes the old one and any other
/// replacement. Several processes may do so at once, and a later one finishes what a killed one
/// began.
void take_over(const Folder& replacement);

}  // namespace emmsp::batch
