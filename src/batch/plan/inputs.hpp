// The files of a batch.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace emmsp::batch {

struct SeriesEntry {
  std::uint64_t id_hash = 0;
  std::uint64_t rows = 0;
};

struct InputFile {
  std::string path;  ///< As it can be opened from here.
  /// The path below the folder that the user named, with parent folders added where two inputs
  /// would have the same name. It stays the same when the files move.
  std::string name;
  std::uint64_t bytes = 0;

  // Filled in when the catalog surveys the file:
  std::uint64_t hash = 0;
  std::vector<SeriesEntry> series{};
  bool is_unnamed = false;     ///< It holds one series, whose id is only the name of its column.
  std::string error{};         ///< Why the whole file is unusable.
  bool blames_option = false;  ///< Whether `error` is about an option and not about the data.
};

/// 0 if there is no such file.
std::uint64_t size_of_file(const std::string& path);

/// Lists each file once, in the order given. A folder stands for all files below it, sorted by the
/// bytes of their paths. Hidden files, those in `output_folder` and the `side_files` are left out.
std::vector<InputFile> list_inputs(const std::vector<std::string>& paths,
                                   const std::string& output_folder,
                                   const std::vector<std::string>& side_files);

}  // namespace emmsp::batch
