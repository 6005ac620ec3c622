// Runs the fuzzer's checks without libFuzzer, on seeded damage.
#include <random>

#include "io/reading.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size);

namespace emmsp::test {
namespace {

/// `flags` holds the fuzzer's first byte, and above it the second.
void check_promises(int flags, const std::string& file) {
  const std::string input =
      std::string{static_cast<char>(flags), static_cast<char>(flags >> 8)} + file;
  CAPTURE(flags, file);
  REQUIRE_NOTHROW(
      LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(input.data()), input.size()));
}

}  // namespace

TEST_CASE("damaged files are read or refused") {
  const std::vector<std::string> files{
      "ds,y,x\n" + rows("%FT%R+01:00,{0}.5,{1}", 9),
      "Title\nDate;Hour;Load\n" + rows("%d.%m.%Y;{1};1.00{0},5", 9) + "Total;;9\n",
      "unique_id,ds,y\n" + rows("a,%F,{0}%nb,%b %Y,\"{0}\"", 5, 31 * day),
      "Year Mo Dy Hr T\n" + rows("%Y %m %d %H {0}", 9, day),
      "id,2020,2021,2022\na,1,2,3\nb,,5\n",
      rows("{2},{0}", 9, 7 * day),
      "Year,Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec\n" +
          rows("202{0},1,2,3,4,5,6,7,8,9,1,2", 3),
      "id,ds,y\n" + rows("a,%F,{0}%nb,%F %R,1%na,%F,2", 12, 55 * hour),
      "y\n1\n\n3\nNA\n5\n"};
  const std::string letters = "0123456789,;.-:/ \t\n\"#eTZ";
  std::mt19937 random(3);
  for (int i = 0; i < 5000; ++i) {
    std::string file = files[i % files.size()];
    for (unsigned edits = 1 + random() % 4; edits > 0 && !file.empty(); --edits) {
      const std::size_t at = random() % file.size(),
                        removed = random() % 8 == 0 ? random() % 40 : random() % 2;
      file.replace(at, removed, random() % 2, letters[random() % letters.size()]);
    }
    check_promises(static_cast<int>(random() % 2 * (random() % 65536)), file);
  }
}

}  // namespace emmsp::test
