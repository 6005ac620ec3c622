#include "cli/fixtures.hpp"

using namespace emmsp::test;

namespace {

const std::string find_browser =
    R"(browser=${EMMSP_BROWSER:-$(command -v chromium chromium-browser google-chrome | head -1)})"
    "\n[ -n \"$browser\" ] || exit 1\n";

// Prints the page's document once its scripts have run, and its console on standard error.
const std::string open_page = find_browser + R"(
    [ "$EUID" = 0 ] && as_root=--no-sandbox
    timeout 120 "$browser" $as_root --headless --disable-gpu --disable-quic --no-first-run --window-size=500,800 \
      --disable-background-networking --disable-component-update --disable-sync \
      --user-data-dir="$PWD/profile" --enable-logging=stderr --dump-dom "file://$PWD/r.html")";

// Uses the page as a reader would, and says on the console what it saw.
const std::string reader_script = R"(<script>
  const background = () => getComputedStyle(document.body).backgroundColor, before = background();
  document.getElementById("theme").click();
  document.querySelector(".hover rect").dispatchEvent(new PointerEvent("pointermove", {bubbles: true}));
  const shown = document.getElementById("tip");
  console.log([document.querySelector("h1").textContent, "images " + document.images.length,
    "requests " + performance.getEntriesByType("resource").length, "themes " + (before !== background()),
    "hover " + (!shown.hidden && /History: 1\d\d/.test(shown.textContent)),
    "fits " + (document.documentElement.scrollWidth <= innerWidth && innerWidth <= 500)].join("; "));
</script>)";

}  // namespace

TEST_CASE_METHOD(Workplace, "each report has its charts") {
  const auto expect = [&](const std::string& command, const Lines& parts) {
    INFO(command);
    CHECK(run("emmsp " + command + " --report r.html").out == run("emmsp " + command).out);
    const std::string page = read("r.html");
    for (const std::string& part : parts) CHECK(has(page, part));
    CHECK(has(page, "How the file was read"));
    CHECK_FALSE(has(page, "nan"));
  };
  expect("forecast wave.csv", {"95% range", "closest past windows", "whole history"});
  expect("forecast shops.csv --model naive", {"Series that failed", "closed", "The whole history"});
  expect("matches wave.csv --model classic", {"closest past windows"});
  expect("backtest wave.csv", {"over the actual values", "Error by horizon", "Error over time",
                               "Coverage", "seasonal-naive"});
  expect("backtest shops.csv --level none", {"Means over the series"});
  expect("tune wave.csv", {"Error against window length"});
}

TEST_CASE_METHOD(Workplace, "a report stays under 2 MB") {
  const auto page_size = [&](const std::string& awk, const std::string& options) {
    CHECK(lines("awk 'BEGIN { " + awk + " }' | emmsp forecast - --report r.html -o /dev/null " +
                options)
              .empty());
    return read("r.html").size();
  };
  CHECK(page_size("for (i = 0; i < 1000000; i++) print rand()", "--model naive --period 24") <
        2'000'000);
  // Long names of the characters that grow most when escaped.
  CHECK(page_size(R"(name = "s"; for (i = 0; i < 200; i++) name = name "<"
                     for (s = 0; s < 1000; s++) {
                       printf "%s%d", name, s
                       for (i = 0; i < (s < 20 ? 3000 : 60); i++) printf ",%f", rand()
                       print ""
                     })",
                  "--layout rows --model classic --period none -H 100 --level 50,60,70,80,90,95") <
        2'000'000);
  CHECK(has(read("r.html"), "of the 1,000 series. The command"));
}

TEST_CASE_METHOD(Workplace, "a browser shows markup in a name as text") {
  if (run(find_browser).status != 0) return skip("no Chromium; set EMMSP_BROWSER");
  const std::string name = "<img src=x onerror=alert(1)>";
  CHECK(lines("sed '1s/.*/" + name + "/' wave.csv | emmsp forecast - --report r.html").size() ==
        13);
  write("r.html", read("r.html") + reader_script);
  const Finished browser = run(open_page);
  INFO(browser.err);
  REQUIRE(browser.status == 0);
  // The page's policy forbids every request, so an attempt would show on the console as well.
  Lines console = split(browser.err, '\n');
  std::erase_if(console, [](const std::string& line) { return !has(line, ":CONSOLE"); });
  REQUIRE(console.size() == 1);
  CHECK(has(console[0],
            "Forecast of " + name + "; images 0; requests 0; themes true; hover true; fits true"));
}
