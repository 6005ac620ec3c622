#include "report/output.hpp"

#include <filesystem>

#include "emmsp/error.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

namespace fs = std::filesystem;
using emmsp::report::Output;
using emmsp::test::Sandbox;

namespace {

void write_whole(const std::string& path, const std::string& text) {
  Output output(path);
  output.write(text);
  output.commit();
}

}  // namespace

TEST_CASE("A file changes only at the commit, and keeps its permissions") {
  const Sandbox box;
  box.write("out", "old");
  const auto private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(box.path("out"), private_file);
  {
    Output abandoned(box.path("out"));
    abandoned.write("new");
    abandoned.close();
    CHECK(box.files().size() == 2);
  }
  CHECK(box.read("out") == "old");
  CHECK(box.files().size() == 1);
  write_whole(box.path("out"), "new");
  CHECK(box.read("out") == "new");
  CHECK(box.files().size() == 1);
  CHECK(fs::status(box.path("out")).permissions() == private_file);
}

TEST_CASE("A symbolic link stays a link, even to a file that is not there yet") {
  const Sandbox box;
  fs::create_directory(box.path("folder"));
  fs::create_symlink("folder/real", box.path("link"));
  for (const std::string text : {"first", "second"}) {
    write_whole(box.path("link"), text);
    CHECK(fs::is_symlink(box.path("link")));
    CHECK(box.read("folder/real") == text);
  }
}

TEST_CASE("The longest file name can be written") {
  const Sandbox box;
  const std::string name(255, 'x');
  write_whole(box.path(name), "text");
  CHECK(box.read(name) == "text");
}

TEST_CASE("A path that cannot be written is refused on opening") {
  const Sandbox box;
  fs::create_symlink("loop", box.path("loop"));
  for (const std::string name : {"missing/out", ".", "loop", "missing/"}) {
    INFO(name);
    CHECK_THROWS_AS(Output(box.path(name)), emmsp::Error);
  }
  CHECK(box.files().size() == 1);
}

TEST_CASE("Temporary files can be removed from outside") {
  const Sandbox box;
  // More files than the table of names has slots, to show that the slots are given back.
  for (int i = 0; i < 40; ++i) write_whole(box.path("done"), "");
  const Output first(box.path("a"));
  const Output second(box.path("b"));
  emmsp::report::remove_temporary_files();
  CHECK(box.files() == std::vector<std::string>{"done"});
}
