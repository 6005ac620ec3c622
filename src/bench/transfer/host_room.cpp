#include "bench/transfer/host_room.hpp"

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>

namespace emmsp::bench {
namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// The number that follows the word `key` in a file, or that starts the file if `key` is empty.
std::optional<std::size_t> read_number(const std::string& path, const std::string& key = "") {
  std::ifstream file(path);
  std::string word;
  while (word != key && file) file >> word;
  std::size_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

/// Where each version of control groups keeps its figures.
struct GroupFiles {
  const char* mark;  ///< Precedes the group's path in /proc/self/cgroup.
  const char* mount;
  const char* limit;
  const char* used;  ///< In memory.stat. Cached files do not count: they are dropped on demand.
};
constexpr GroupFiles group_versions[] = {
    {"0::", "/sys/fs/cgroup", "/memory.max", "anon"},
    {":memory:", "/sys/fs/cgroup/memory", "/memory.limit_in_bytes", "total_rss"}};

std::size_t room_in_group_and_parents(const std::string& root, const GroupFiles& files,
                                      const std::string& group) {
  const std::string folder = root + files.mount + group;
  const std::size_t limit = read_number(folder + files.limit).value_or(unlimited);
  const std::size_t used = read_number(folder + "/memory.stat", files.used).value_or(0);
  const std::size_t room = limit - std::min(limit, used);
  const std::size_t slash = group.rfind('/');
  if (slash == std::string::npos) return room;
  return std::min(room, room_in_group_and_parents(root, files, group.substr(0, slash)));
}

}  // namespace

std::size_t host_bytes_available(const std::string& root) {
  const auto kibibytes = read_number(root + "/proc/meminfo", "MemAvailable:");
  std::size_t room = kibibytes ? *kibibytes * 1024 : unlimited;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    for (const GroupFiles& files : group_versions) {
      const std::string mark = files.mark;
      const std::size_t at = line.find(mark);
      if (at == std::string::npos) continue;
      room = std::min(room, room_in_group_and_parents(root, files, line.substr(at + mark.size())));
    }
  }
  return room;
}

}  // namespace emmsp::bench
