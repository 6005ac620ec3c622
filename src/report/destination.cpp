#include "report/destination.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "core/words.hpp"
#include "emmsp/error.hpp"

namespace emmsp::report {

std::optional<Format> format_of_name(const std::string& path, std::optional<Format> asked) {
  const std::string ending = lowercase(std::filesystem::path(path).extension().string());
  if (ending == ".csv") return Format::csv;
  if (ending == ".json") return Format::json;
  if (ending == ".xlsx") return Format::xlsx;
  if (ending == ".parquet" || ending == ".pq") return Format::parquet;
  constexpr std::string_view other_formats =
      ".xlsm .xlsb .xls .ods .numbers .feather .arrow .ipc .orc .avro .h5 .hdf5 "
      ".nc .npy .npz .pkl .pickle .rds .rdata .mat .dta .sav .db .sqlite .jsonl .ndjson .xml .yaml "
      ".yml .tsv .html .htm .pdf .docx .png .svg .gz .bz2 .xz .zst .zip";
  if (asked || !is_one_of(ending, other_formats)) return std::nullopt;
  throw Error(
      Error::Kind::usage,
      fmt::format("{} is named as a {} file, which emmsp does not write. End the name in .csv, "
                  ".json, .xlsx or .parquet{}.",
                  path, ending, ending.starts_with(".htm") ? ", or use --report for a page" : ""));
}

Format Destination::format_for(const Output& output) const {
  const Format chosen = any_format_for(output);
  if (is_text(chosen)) return chosen;
  throw Error(Error::Kind::usage, "this command writes only CSV, JSON or a table. Choose one.");
}

Format Destination::any_format_for(const Output& output) const {
  if (format) return *format;
  return format_of_name(path, format).value_or(output.is_terminal() ? Format::table : Format::csv);
}

}  // namespace emmsp::report
