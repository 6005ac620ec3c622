// Which ids get their file's name in front, as in "north.csv:load". Ids are known by their hashes.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#include "batch/plan/inputs.hpp"

namespace emmsp::batch {

using IdHashes = std::set<std::uint64_t>;

/// Those that several inputs have.
IdHashes shared_ids(const std::vector<InputFile>& inputs);

/// Those of the inputs that have one series and no column of ids. Any other file may have the same.
IdHashes unnamed_ids(const std::vector<InputFile>& inputs);

class IdPrefixes {
 public:
  IdPrefixes(const std::vector<InputFile>& inputs, IdHashes prefixed, bool prefixes_all);

  void apply(const InputFile& input, std::string& id) const;

 private:
  IdHashes prefixed_;
  bool prefixes_all_;
  std::unordered_set<std::uint64_t> taken_;  ///< Every input's own ids, if any is prefixed.
};

}  // namespace emmsp::batch
