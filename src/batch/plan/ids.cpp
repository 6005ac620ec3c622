#include "batch/plan/ids.hpp"

#include <unordered_map>
#include <utility>

#include "commands/hash.hpp"

namespace emmsp::batch {

IdHashes shared_ids(const std::vector<InputFile>& inputs) {
  IdHashes shared;
  if (inputs.size() < 2) return shared;
  std::unordered_map<std::uint64_t, const InputFile*> first_owners;
  for (const InputFile& input : inputs) {
    for (const SeriesEntry& series : input.series) {
      if (first_owners.try_emplace(series.id_hash, &input).first->second != &input)
        shared.insert(series.id_hash);
    }
  }
  return shared;
}

IdHashes unnamed_ids(const std::vector<InputFile>& inputs) {
  IdHashes unnamed;
  for (const InputFile& input : inputs) {
    if (input.is_unnamed) unnamed.insert(input.series.front().id_hash);
  }
  return unnamed;
}

IdPrefixes::IdPrefixes(const std::vector<InputFile>& inputs, IdHashes prefixed, bool prefixes_all)
    : prefixed_(std::move(prefixed)), prefixes_all_(prefixes_all) {
  if (prefixed_.empty()) return;
  for (const InputFile& input : inputs) {
    for (const SeriesEntry& series : input.series) taken_.insert(series.id_hash);
  }
}

void IdPrefixes::apply(const InputFile& input, std::string& id) const {
  if (!prefixes_all_ && !prefixed_.contains(commands::hash_of(id))) return;
  do {  // Repeat the prefix if another series already has the prefixed id.
    id.insert(0, input.name + ':');
  } while (taken_.contains(commands::hash_of(id)));
}

}  // namespace emmsp::batch
