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

struct Input {
  std::string path;  ///< As it can be opened from here.
  /// The end of the path: what lies below the folder that was named, and more only to tell two
  /// files apart. It stays the same when the files move.
  std::string name;
  std::uint64_t bytes = 0;

  // From the survey:
  std::uint64_t hash = 0;
  std::vector<SeriesEntry> series{};
  std::string error{};  ///< Why the whole file is unusable.
  bool blames_option = false;

  template <class Packer>
  void fields(Packer& packer) {
    packer(path, name, bytes, hash, series, error, blames_option);
  }
};

/// In the order given, each file once. A folder stands for all files below it, sorted by the bytes
/// of their paths, but for hidden ones and those in `output_folder`.
std::vector<Input> list_inputs(const std::vector<std::string>& paths,
                               const std::string& output_folder);

}  // namespace emmsp::batch
