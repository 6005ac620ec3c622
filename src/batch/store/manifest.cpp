#include "batch/store/manifest.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "batch/cluster/placement.hpp"
#include "batch/store/versions.hpp"
#include "commands/hash.hpp"
#include "commands/options/table.hpp"
#include "device/runtime.hpp"
#include "emmsp/emmsp.hpp"
#include "report/output.hpp"

namespace emmsp::batch {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* format_name = "emmsp-batch";

// Options and host names need not be UTF-8.
std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string now_text() {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", ::gmtime_r(&now, &utc));
  return text.data();
}

double rounded(double seconds) { return std::round(1000 * seconds) / 1000; }

// The fingerprint is a hash of the next two, so they must give the same JSON in every release.
Json options_json(const Settings& settings) {
  Json json;
  for (const auto& [name, value] : commands::recorded_options(settings)) {
    Json& entry = json[std::string(name)];
    const auto store = [&]<class Value>(const Value& held) {
      if constexpr (!std::is_same_v<Value, std::monostate>) entry = held;
    };
    std::visit(store, value);
  }
  return json;
}

Json input_json(const InputFile& input) {
  using commands::hash_text;
  std::uint64_t ids = 0;
  for (const SeriesEntry& series : input.series)
    ids = commands::hash_of(hash_text(series.id_hash), ids);
  return {{"name", input.name},
          {"bytes", input.bytes},
          {"xxh64", hash_text(input.hash)},
          {"series", input.series.size()},
          {"ids", hash_text(ids)}};
}

Json spec_json(const BatchSpec& spec) {
  Json json = {{"options", options_json(spec.settings)}};
  for (const InputFile& input : spec.inputs) json["inputs"].push_back(input_json(input));
  return json;
}

/// Journals store this hash, so what goes into it must never change. It ignores the order of keys.
std::string fingerprint_in(const Json& manifest) {
  commands::Hasher hasher;
  for (const auto& [flag, value] : manifest.at("options").get<std::map<std::string, Json>>()) {
    hasher.add(flag + '=' + dump(value) + '\n');
  }
  for (const Json& input : manifest.at("inputs")) {
    for (const char* key : {"name", "xxh64", "ids"}) hasher.add(dump(input.at(key)) + '\n');
  }
  return commands::hash_text(hasher.hash());
}

std::string results_name_in(const Json& manifest) {
  return results_name(manifest.at("options").contains("backtest"));
}

[[noreturn]] void refuse_manifest(const std::string& path) {
  throw Error(Error::Kind::data,
              path + " cannot be read as a batch's manifest. Restore it, or choose another --out.");
}

/// Calls `use` on the parsed manifest. Bad JSON or a missing key becomes an Error that names the
/// file.
template <class Use>
auto with_manifest(const std::string& path, const Use& use) try {
  Json manifest = Json::parse(std::ifstream(path));
  if (manifest.at("format") != format_name) refuse_manifest(path);
  refuse_newer(path, manifest.at("format_version"), manifest_version, Error::Kind::data);
  return use(manifest);
} catch (const Json::exception&) {
  refuse_manifest(path);
}

[[noreturn]] void refuse_change(const std::string& path, const std::string& change) {
  throw Error(Error::Kind::data,
              fmt::format("{} is for another batch: {}. Go back to the same inputs and options, "
                          "add --overwrite to replace it, or choose another --out.",
                          path, change));
}

std::string option_text(const Json& options, const std::string& flag) {
  return options.contains(flag) ? dump(options.at(flag)) : "not given";
}

void require_same_options(const std::string& path, const Json& then, const Json& now) {
  for (const Json* options : {&then, &now}) {
    for (const auto& option : options->items()) {
      const std::string before = option_text(then, option.key());
      const std::string after = option_text(now, option.key());
      if (before == after) continue;
      refuse_change(path, fmt::format("--{} was {} and is now {}", option.key(), before, after));
    }
  }
}

void require_same_inputs(const std::string& path, const Json& then,
                         const std::vector<InputFile>& now) {
  for (std::size_t i = 0; i < now.size(); ++i) {
    const std::string& file = now[i].path;
    if (i == then.size()) refuse_change(path, file + " is a new input");
    const Json input = input_json(now[i]);
    const auto differs = [&](const char* key) {
      return dump(then.at(i).at(key)) != dump(input[key]);
    };
    if (differs("name")) {
      refuse_change(path, fmt::format("input {} was {} and is now {}", i + 1,
                                      dump(then[i].at("name")), dump(input["name"])));
    }
    if (differs("bytes") || differs("xxh64")) refuse_change(path, file + " has changed");
    if (differs("series") || differs("ids")) {
      refuse_change(path, "the emmsp that began it found other series in " + file);
    }
  }
  if (then.size() > now.size()) {
    refuse_change(path, "the input " + dump(then.at(now.size()).at("name")) + " is gone");
  }
}

Json worker_json(const JournalSummary& journal) {
  Json worker = Json::parse(journal.worker);
  worker["journal"] = journal.name.file_name();
  worker["series"] = journal.series;
  worker["work_seconds"] = rounded(journal.seconds);
  return worker;
}

}  // namespace

bool create_manifest(const std::string& path, const BatchSpec& spec) {
  Json manifest = {{"format", format_name}, {"format_version", manifest_version},
                   {"version", version()},  {"backend", device::describe().backend},
                   {"started", now_text()}, {"shards", spec.shards}};
  manifest.update(spec_json(spec));
  manifest["pooled"] = spec.settings.pools;
  Json& prefixed = manifest["prefixed_ids"] = Json::array();
  for (const std::uint64_t id : spec.prefixed_ids) prefixed.push_back(commands::hash_text(id));
  report::Output output(path);
  output.write(dump(manifest, 2) + '\n');
  return output.commit_if_new();
}

void require_same_spec(const std::string& path, const BatchSpec& spec) {
  with_manifest(path, [&](const Json& manifest) {
    require_same_options(path, manifest.at("options"), options_json(spec.settings));
    require_same_inputs(path, manifest.at("inputs"), spec.inputs);
  });
}

void record_completion(const std::string& path, const Completion& completion) {
  with_manifest(path, [&](Json& manifest) {
    Json workers = Json::array();
    for (const JournalSummary& journal : completion.journals) {
      if (!journal.worker.empty()) workers.push_back(worker_json(journal));
    }
    manifest["finished"] = now_text();
    manifest["failures"] = completion.outcome.failures;
    manifest["results"] = {{results_name_in(manifest), completion.outcome.results_hash},
                           {"failures.csv", completion.outcome.failures_hash}};
    manifest["timings"] = {{"merge_seconds", rounded(completion.merge_seconds)},
                           {"workers", workers}};
    report::Output output(path);
    output.write(dump(manifest, 2) + '\n');
    output.commit();
  });
}

int recorded_shards(const std::string& path) {
  return with_manifest(path, [](const Json& manifest) -> int { return manifest.at("shards"); });
}

bool recorded_pooling(const std::string& path) {
  return with_manifest(path, [](const Json& manifest) { return manifest.value("pooled", false); });
}

std::optional<IdHashes> recorded_prefixed_ids(const std::string& path) {
  return with_manifest(path, [](const Json& manifest) -> std::optional<IdHashes> {
    if (!manifest.contains("prefixed_ids")) return std::nullopt;
    IdHashes ids;
    for (const Json& id : manifest.at("prefixed_ids"))
      ids.insert(std::strtoull(id.get<std::string>().c_str(), nullptr, 16));
    return ids;
  });
}

BatchIdentity recorded_identity(const std::string& path) {
  return with_manifest(path, [](const Json& manifest) {
    return BatchIdentity{fingerprint_in(manifest), manifest.at("format_version") == 1};
  });
}

std::string fingerprint_of(const BatchSpec& spec) { return fingerprint_in(spec_json(spec)); }

std::string recorded_results_name(const std::string& path) {
  return with_manifest(path, results_name_in);
}

std::optional<std::string> other_release(const std::string& path) {
  return with_manifest(path, [](const Json& manifest) -> std::optional<std::string> {
    const std::string begun_by = manifest.at("version");
    if (begun_by == version() && manifest.at("format_version") == manifest_version)
      return std::nullopt;
    return begun_by;
  });
}

std::optional<MergeRecord> recorded_merge(const std::string& path) {
  return with_manifest(path, [](const Json& manifest) -> std::optional<MergeRecord> {
    if (!manifest.contains("finished")) return std::nullopt;
    const Json results = manifest.value("results", Json::object());
    return MergeRecord{manifest.at("failures"), results.value(results_name_in(manifest), ""),
                       results.value("failures.csv", "")};
  });
}

std::string options_text(const Settings& settings) { return dump(options_json(settings)); }

std::string describe_worker(double setup_seconds) {
  const device::Description machine = device::describe();
  return dump({{"host", host_name()},
               {"version", machine.version},
               {"backend", machine.backend},
               {"device", machine.device},
               {"instruction_set", machine.instruction_set},
               {"threads", machine.threads},
               {"started", now_text()},
               {"setup_seconds", rounded(setup_seconds)}});
}

}  // namespace emmsp::batch
