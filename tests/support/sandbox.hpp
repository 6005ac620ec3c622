// A temporary folder in which a test runs the real programs through the shell.
#pragma once

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/folders.hpp"

namespace emmsp::test {

inline std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

inline bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

struct Finished {
  int status = 0;
  std::string out;
  std::string err;
};

class Sandbox {
 public:
  Sandbox() {
    std::string pattern = std::filesystem::temp_directory_path() / "emmsp-test-XXXXXX";
    if (::mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
    root_ = pattern;
    std::filesystem::create_directory(path(""));
  }
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
  }

  [[nodiscard]] std::string path(const std::string& name) const { return root_ / "work" / name; }

  void write(const std::string& name, const std::string& text) const {
    std::ofstream(path(name), std::ios::binary) << text;
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(path(name), std::ios::binary).rdbuf();
    return text.str();
  }

  /// The sorted names of the folder's files, hidden ones too.
  [[nodiscard]] std::vector<std::string> files() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(path(""))) {
      names.push_back(entry.path().filename());
    }
    std::sort(names.begin(), names.end());
    return names;
  }

  /// Runs a bash script in the folder. The programs are on its PATH, from $EMMSP_BIN or else from
  /// this test program's build folder, and $EMMSP_CHECKOUT is the folder that holds data/.
  Finished run(const std::string& script) const {
    ::setenv("EMMSP_BIN", (build_folder() / "bin").c_str(), 0);
    ::setenv("EMMSP_CHECKOUT", checkout_folder().c_str(), 0);
    ::setenv("SANDBOX", path("").c_str(), 1);
    write("../script", "PATH=$EMMSP_BIN:$PATH\n" + script);
    const int status =
        std::system(R"(cd "$SANDBOX" && bash ../script </dev/null >../out 2>../err)");
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("../out"), read("../err")};
  }

 private:
  std::filesystem::path root_;
};

}  // namespace emmsp::test
