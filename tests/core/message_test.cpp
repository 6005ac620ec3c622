#include "core/message.hpp"

#include "support/catch.hpp"

using emmsp::Message;

TEST_CASE("a message names options in the reader's terms, and leaves users' text alone") {
  const std::string cell = "{} {--id} --sep x";
  const Message message =
      Message("{} needs {--time} or {}{}", cell, Message::option("na", "-9"), ", or {--freq D}")
          .in_file("{--id}.csv");
  CHECK(message.text() == "{--id}.csv: {} {--id} --sep x needs --time or --na=-9, or --freq D");
  const auto keyword = [](std::string_view name, std::string_view value) {
    return std::string(name).append(":").append(value);
  };
  CHECK(message.in_file("").text({keyword}) == "{} {--id} --sep x needs time: or na:-9, or freq:D");
}

TEST_CASE("a topic follows the patterns and subjects, and no other field") {
  const auto gaps = [](int count, const std::string& factor, const char* advice) {
    return Message("{} gaps in {}{}", count, Message::subject(factor), advice).topic();
  };
  CHECK(gaps(1, "price", "") == gaps(20, "price", ""));
  CHECK(gaps(1, "x1", "") != gaps(1, "x2", ""));
  CHECK(gaps(1, "price", "") != gaps(1, "price", "; add {--fill zero}"));
}
