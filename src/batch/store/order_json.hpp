// A batch's options and inputs as its manifest records them. The fingerprint is a hash of these, so
// the same order must give the same JSON in every release.
#pragma once

#include <nlohmann/json.hpp>

#include "batch/plan/inputs.hpp"
#include "batch/settings.hpp"

namespace emmsp::batch {

using Json = nlohmann::ordered_json;

/// The options, keyed by their flags' names. Those that were not given are left out, so that a
/// later release with more options can still resume this one's folders.
Json options_json(const Settings& settings);

Json input_json(const Input& input);

}  // namespace emmsp::batch
