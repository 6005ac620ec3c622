#include "batch/plan/catalog.hpp"

#include <algorithm>
#include <numeric>

#include "batch/cluster/ranks.hpp"
#include "batch/plan/partition.hpp"
#include "batch/plan/unchanged.hpp"
#include "commands/hash.hpp"
#include "device/plain_threads.hpp"
#include "device/runtime.hpp"
#include "emmsp/error.hpp"

namespace emmsp::batch {

// A series is sent as a pair without its members' names, since there may be millions.
void to_json(nlohmann::json& json, const SeriesEntry& series) {
  json = {series.id_hash, series.rows};
}
void from_json(const nlohmann::json& json, SeriesEntry& series) {
  series = {json.at(0), json.at(1)};
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputFile, path, name, bytes, hash, series, is_unnamed, error,
                                   blames_option)

namespace {

void survey_input(InputFile& input, const io::ReadOptions& options) {
  input.bytes = size_of_file(input.path);  // It may have been rewritten since it was listed.
  input.hash = commands::hash_of_file(input.path);
  try {
    for (const io::Listing& listing : io::survey(input.path, options, {device::plain_threads()})) {
      input.series.push_back({commands::hash_of(listing.id), listing.rows});
      input.is_unnamed = !listing.has_own_id && input.series.size() == 1;
    }
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::system) throw;
    input.error = error.what();
    input.blames_option = error.kind() == Error::Kind::usage;
  }
}

void survey_together(Ranks& ranks, std::vector<InputFile>& inputs, const io::ReadOptions& options) {
  constexpr std::uint64_t cost_of_opening = 10'000;
  std::vector<std::size_t> all(inputs.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<std::uint64_t> costs(inputs.size());
  for (const std::size_t i : all) costs[i] = inputs[i].bytes + cost_of_opening;
  const Partition split(all, costs, ranks.size());

  std::vector<std::vector<InputFile>> by_rank = ranks.gather([&] {
    std::vector<InputFile> own;
    for (const std::size_t i : split.part(ranks.rank())) own.push_back(inputs[i]);
    device::for_each_on_host("emmsp::batch::survey", own.size(), [&](std::size_t i) {
      read_unchanged(own[i].path, [&] { survey_input(own[i], options); });
    });
    return own;
  });
  for (int rank = 0; rank < ranks.size(); ++rank) {
    auto surveyed = by_rank[rank].begin();
    for (const std::size_t i : split.part(rank)) inputs[i] = std::move(*surveyed++);
  }
}

/// An option that fits none of the files, such as a misspelled column, is a usage error. Refusing
/// it here keeps it out of the manifest, so the corrected command can use the same folder.
void require_fitting_options(const std::vector<InputFile>& inputs) {
  if (std::all_of(inputs.begin(), inputs.end(), [](auto& input) { return input.blames_option; })) {
    throw Error(Error::Kind::usage, inputs.front().error);
  }
}

/// If the file turns out to be unusable, each of its series fails with that error.
io::Data read_or_fail_each(const std::string& path, const io::ReadOptions& options,
                           const std::vector<std::size_t>& positions) try {
  return io::read_chosen(path, options, positions, {device::plain_threads()});
} catch (const Error& error) {
  if (error.kind() == Error::Kind::system) throw;
  const std::vector<io::Listing> listings = io::survey(path, options);
  io::Data data;
  data.name = path;
  for (const std::size_t position : positions) {
    if (position >= listings.size()) break;
    data.add_failed(listings[position].id, message_of(error));
  }
  return data;
}

}  // namespace

Catalog::Catalog(Ranks& ranks, const std::vector<std::string>& paths,
                 const std::string& output_folder, const std::vector<std::string>& side_files,
                 const io::ReadOptions& options)
    : options_(options),
      inputs_(ranks.from_first([&] { return list_inputs(paths, output_folder, side_files); })) {
  survey_together(ranks, inputs_, options);
  ranks.on_first([&] { require_fitting_options(inputs_); });
  for (const InputFile& input : inputs_) firsts_.push_back(firsts_.back() + input.series.size());
}

std::size_t Catalog::input_of(std::size_t series) const {
  return std::upper_bound(firsts_.begin(), firsts_.end(), series) - firsts_.begin() - 1;
}

std::uint64_t Catalog::rows(std::size_t series) const {
  const std::size_t input = input_of(series);
  return inputs_[input].series[series - firsts_[input]].rows;
}

std::uint64_t Catalog::cost(std::size_t series, Model model) const {
  constexpr std::uint64_t overhead = 64;
  // The automatic model spends most of its time fitting at most 400 windows. Beyond the length that
  // gives that many, only its much cheaper search still grows.
  constexpr std::uint64_t rows_of_a_full_fit = 10'000;
  const std::uint64_t n = rows(series);
  return overhead + (model == Model::automatic ? std::min(n, rows_of_a_full_fit) + n / 16 : n);
}

std::vector<std::uint64_t> Catalog::costs(std::span<const std::size_t> series, Model model) const {
  std::vector<std::uint64_t> all(series.size());
  for (std::size_t i = 0; i < series.size(); ++i) all[i] = cost(series[i], model);
  return all;
}

io::Data Catalog::read(std::size_t input, const std::vector<std::size_t>& positions) const {
  const InputFile& file = inputs_[input];
  io::Data data;
  read_unchanged(file.path, [&] {
    data = read_or_fail_each(file.path, options_, positions);
    if (commands::hash_of_file(file.path) != file.hash) refuse_changed_input(file.path);
  });
  return data;
}

}  // namespace emmsp::batch
