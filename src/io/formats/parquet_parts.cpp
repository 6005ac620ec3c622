#include "io/formats/parquet_parts.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace emmsp::io {
namespace {

namespace fs = std::filesystem;

bool is_parquet_file(const fs::path& path) {
  std::array<char, 4> magic{};
  std::ifstream(path, std::ios::binary).read(magic.data(), magic.size());
  // A part that is damaged still counts, so that the error names it.
  return std::string_view(magic.data(), magic.size()) == "PAR1" || path.extension() == ".parquet";
}

std::string without_percent_codes(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char code = 0;
    const bool is_coded =
        text[at] == '%' && at + 2 < text.size() &&
        std::from_chars(&text[at + 1], &text[at + 1] + 2, code, 16).ptr == &text[at + 1] + 2;
    plain += is_coded ? static_cast<char>(code) : text[at];
    if (is_coded) at += 2;
  }
  return plain;
}

}  // namespace

std::vector<std::string> parquet_parts(const std::string& folder) {
  std::vector<std::string> parts;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    std::error_code ignored;
    if (name.starts_with('.') || (name.starts_with('_') && name.find('=') == std::string::npos)) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory(ignored)) {
      if (!entry->is_regular_file(ignored) || !is_parquet_file(entry->path())) return {};
      parts.push_back(entry->path());
    }
  }
  if (error) return {};
  std::ranges::sort(parts, [](const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
  return parts;
}

std::vector<std::string> files_of_table(const std::string& path) {
  std::vector<std::string> files = parquet_parts(path);
  if (files.empty()) files.push_back(path);
  return files;
}

bool is_parquet_table(const std::string& folder) {
  std::error_code error;
  bool has_sign = (fs::path(folder) / "").parent_path().extension() == ".parquet";
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    has_sign |= name == "_SUCCESS" || name.starts_with("part-") || name.starts_with("part.") ||
                (name.find('=') != std::string::npos && entry.is_directory(error));
  }
  return has_sign && !parquet_parts(folder).empty();
}

std::vector<std::pair<std::string, std::string>> partition_keys(const std::string& folder,
                                                                const std::string& part) {
  std::vector<std::pair<std::string, std::string>> keys;
  for (const fs::path& step : fs::path(part.substr(folder.size())).parent_path()) {
    const std::string name = step;
    const std::size_t equals = name.find('=');
    if (equals == std::string::npos) continue;
    const std::string cell = without_percent_codes(name.substr(equals + 1));
    keys.emplace_back(without_percent_codes(name.substr(0, equals)),
                      cell == "__HIVE_DEFAULT_PARTITION__" ? "" : cell);
  }
  return keys;
}

}  // namespace emmsp::io
