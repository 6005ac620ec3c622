#include "device/staged_copy.hpp"

#include <algorithm>
#include <vector>

#include "device/runtime.hpp"
#include "support/catch.hpp"

using namespace emmsp;

// Host memory stands in for the device's here. On a GPU, the test of every route covers staging.
TEST_CASE("staged copies take any alignment and length, and write nothing else") {
  device::start();
  std::vector<std::byte> source(70'001);
  for (std::size_t i = 0; i < source.size(); ++i) source[i] = std::byte(i % 251 + 1);
  for (const std::size_t offset : {0, 1, 15, 16}) {
    for (const std::size_t bytes : {0, 1, 63, 64, 130, 65'537, 70'000}) {
      CAPTURE(offset, bytes);
      const auto part = std::span(source).subspan(1, bytes);
      std::vector<std::byte> expected(offset + bytes + 32);
      std::vector<std::byte> up = expected;
      std::vector<std::byte> down = expected;
      std::copy(part.begin(), part.end(), &expected[offset]);
      device::staged_upload(&up[offset], part);
      device::staged_download({&down[offset], bytes}, part.data());
      CHECK((up == expected));
      CHECK((down == expected));
    }
  }
}
