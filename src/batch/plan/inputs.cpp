#include "batch/plan/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <unordered_map>
#include <unordered_set>

#include "core/words.hpp"
#include "emmsp/error.hpp"
#include "io/formats/parquet_parts.hpp"
#include "report/text.hpp"

namespace emmsp::batch {
namespace {

namespace fs = std::filesystem;

InputFile input_at(const std::string& path, const std::string& name) {
  return {path, name, size_of_file(path)};
}

void add_folder(const fs::path& folder, const fs::path& name, const std::string& output_folder,
                std::vector<InputFile>& found) {
  std::error_code error;
  if (fs::equivalent(folder, output_folder, error)) {
    if (!name.empty()) return;
    throw Error(Error::Kind::usage,
                output_folder + " is both an input and --out. Give --out another folder.");
  }
  const fs::directory_iterator entries(folder, error);
  if (error) {
    throw Error(Error::Kind::data, fmt::format("cannot list {}: {}. Allow it, or name the files.",
                                               folder.string(), error.message()));
  }
  for (const fs::directory_entry& entry : entries) {
    const std::string leaf = entry.path().filename();
    // Excel keeps a file named like ~$sales.xlsx beside a workbook that is open.
    if (leaf.starts_with('.') || leaf.starts_with("~$")) continue;
    if (entry.is_directory(error) && !io::is_parquet_table(entry.path())) {
      if (!entry.is_symlink(error)) add_folder(entry.path(), name / leaf, output_folder, found);
    } else if (!entry.is_other(error)) {
      found.push_back(input_at(entry.path(), name / leaf));
    }
  }
}

std::vector<InputFile> files_at(const std::string& path, const std::string& output_folder) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (path == "-" || fs::is_other(status)) {
    throw Error(Error::Kind::usage,
                fmt::format("a batch reads its inputs more than once, so it cannot use '{}'. Save "
                            "the data in a file.",
                            path));
  }
  if (error) {
    throw Error(Error::Kind::data,
                fmt::format("cannot read {}: {}. Check the path.", path, error.message()));
  }
  if (!fs::is_directory(status)) return {input_at(path, fs::path(path).filename())};
  if (io::is_parquet_table(path))
    return {input_at(path, (fs::absolute(path) / "").lexically_normal().parent_path().filename())};
  std::vector<InputFile> found;
  add_folder(path, "", output_folder, found);
  std::sort(found.begin(), found.end(), [](auto& a, auto& b) { return a.name < b.name; });
  return found;
}

std::string full_path(const InputFile& input) {
  return fs::absolute(input.path).lexically_normal();
}

/// Where inputs have the same name, puts each one's parent folder in front of it. Returns false if
/// all names were distinct already.
bool lengthen_equal_names(std::vector<InputFile>& inputs) {
  std::unordered_map<std::string, int> uses;
  for (const InputFile& input : inputs) ++uses[input.name];
  for (InputFile& input : inputs) {
    if (uses.at(input.name) == 1) continue;
    const std::string path = full_path(input);
    const std::size_t start = path.size() - input.name.size();
    input.name = start < 2 ? path : path.substr(path.rfind('/', start - 2) + 1);
  }
  return uses.size() < inputs.size();
}

/// Names go into ids and the manifest, which must be UTF-8, so any other name is percent-encoded.
std::string legible(const std::string& name) {
  std::string json;
  report::append_json_text(name, json);
  if (json.find("\ufffd") == std::string::npos) return report::printable(name);
  std::string spelled;
  for (const char byte : name) {
    spelled += is_ascii(byte) ? std::string{byte} : fmt::format("%{:02X}", byte & 0xFF);
  }
  return report::printable(spelled);
}

}  // namespace

std::uint64_t size_of_file(const std::string& path) {
  std::error_code error;
  std::uint64_t all = 0;
  for (const std::string& file : io::files_of_table(path)) {
    const std::uintmax_t bytes = fs::file_size(file, error);
    all += error ? 0 : bytes;
  }
  return all;
}

std::vector<InputFile> list_inputs(const std::vector<std::string>& paths,
                                   const std::string& output_folder,
                                   const std::vector<std::string>& side_files) {
  const auto is_side_file = [&](const InputFile& input) {
    std::error_code ignored;
    return std::ranges::any_of(side_files, [&](const std::string& path) {
      return fs::equivalent(path, input.path, ignored);
    });
  };
  std::vector<InputFile> inputs;
  std::unordered_set<std::string> seen;
  for (const std::string& path : paths) {
    for (InputFile& input : files_at(path, output_folder)) {
      // A shell's *.csv may match side files, so they are skipped, unless one is the only input.
      if ((paths.size() > 1 || input.path != path) && is_side_file(input)) continue;
      if (seen.insert(full_path(input)).second) inputs.push_back(std::move(input));
    }
  }
  if (inputs.empty()) {
    throw Error(Error::Kind::data,
                paths.front() + " holds no files. Name the data files, or their folder.");
  }
  while (lengthen_equal_names(inputs)) {
  }
  for (InputFile& input : inputs) input.name = legible(input.name);
  return inputs;
}

}  // namespace emmsp::batch
