#include "pages/phrases.hpp"

#include "support/catch.hpp"

using namespace emmsp::pages;

TEST_CASE("A figure that reads as zero has no sign, whatever its unit holds") {
  CHECK(signed_amount(0, "m3") == "0 m3");
  CHECK(signed_amount(-340, "m3") == "−340 m3");
  CHECK(signed_percent(0.0004) == "0%");
  CHECK(signed_percent(0.0005) == "+0.1%");
  CHECK(signed_percent(-0.18) == "−18%");
  CHECK(signed_percent(NAN).empty());
}
