// The stored formats. format-1/ and format-2/ are what the programs that wrote those versions left
// behind: never change them, and add a folder beside them for a new version.
#include "batch/cluster.hpp"

namespace emmsp::test {
namespace {

const std::string first_format = R"(cp -r "$EMMSP_CHECKOUT"/tests/batch/format-1/* . && )";
const std::string configured = "emmsp batch --config batch.toml";

}  // namespace

TEST_CASE("a half-finished folder and a config file of the first format resume") {
  const Cluster cluster;
  cluster.expect(first_format + configured, 3, "resuming after 5 of 7");
  cluster.check_forecasts();
  CHECK(cluster.series_in_journals() == 7 + 1);  // The one that failed is tried again.
  CHECK(has(cluster.read("out/failures.csv"), "inputs/north.csv,broken,"));
}

TEST_CASE("a half-finished folder, a merged one and a config file of the second format resume") {
  const Cluster cluster;
  cluster.expect(R"(cp -r "$EMMSP_CHECKOUT"/tests/batch/format-2/* .)");
  cluster.expect(configured + " --out merged", 3, "complete already");
  cluster.expect(configured, 3, "resuming after 4 of 7");
  cluster.check_forecasts();
  CHECK(cluster.series_in_journals() == 7);
}

TEST_CASE("a folder of the first format refuses another batch's new journal") {
  const Cluster cluster;
  cluster.expect(first_format + configured + " -H 3 --out other", 3);
  cluster.expect("cp other/journal/* out/journal; " + configured, 1, "belongs to another batch");
}

TEST_CASE("results that the first release merged are checked without their hashes") {
  const Cluster cluster;
  cluster.expect(first_format + configured, 3);
  cluster.expect(R"(sed -i '/"results"/,/}/d' out/manifest.json; mv out whole)");
  const auto resumed = [&](const std::string& change, const std::string& words) {
    cluster.expect("rm -rf out; cp -r whole out; " + change + "; " + configured, 3, words);
    cluster.check_forecasts();
  };
  for (const std::string journals : {"true", "rm -r out/journal"}) {
    resumed(journals, journals == "true" ? "trying the 1 that failed" : "complete already");
    resumed(journals + "; truncate -s -1 out/forecasts.csv", "written again");
    resumed(journals + "; sed -i '$d' out/forecasts.csv", "written again");
    resumed(journals + "; sed -i '$d' out/failures.csv", "written again");
  }
  resumed("sed -i s/105/106/ out/forecasts.csv", "written again");
}

TEST_CASE("a folder resumes under another release, and with its inputs moved") {
  const Cluster cluster;
  cluster.expect(first_format + R"(mv inputs moved
      sed -i 's/"version": "0.1.0"/"version": "0.0.9", "unknown": 1/' out/manifest.json
      )" + configured +
                     " \"$PWD/moved\"",
                 3,
                 "emmsp 0.0.9 began this batch, and its finished series are kept. So "
                 "out/forecasts.csv will be a mix");
  cluster.check_forecasts();
  CHECK_FALSE(has(cluster.expect("rm -r out/journal; " + configured + " moved", 3).err, "mix"));
}

TEST_CASE("a folder that was begun before there were pools goes on without one") {
  const Cluster cluster;
  const std::string options = " in.csv --value y --exog deal -H 2";
  cluster.expect(
      R"(awk 'BEGIN { print "unique_id,ds,y,deal"; for (s = 1; s <= 6; s++) for (t = 1; t <= 42; t++) {
        deal = (t * 7 + s) % 5 == 0 || t > 40
        print s "," t "," (t > 40 ? "" : s * (50 + 30 * deal + (t * t * s) % 11)) "," deal } }' >in.csv)");
  cluster.expect("emmsp forecast" + options + " --pool none >expected.csv; emmsp batch --out out" +
                 options);
  cluster.expect("cmp -s expected.csv out/forecasts.csv", 1);
  cluster.expect(
      "rm out/forecasts.csv out/journal/*; sed -i /pooled/d out/manifest.json; emmsp batch --out "
      "out --resume" +
      options);
  cluster.check_forecasts();
}

TEST_CASE("newer and broken formats are refused") {
  const Cluster cluster;
  const auto refused = [&](const std::string& change, int status, const std::string& words) {
    cluster.expect(first_format + change + " && " + configured, status, words);
    CHECK_FALSE(cluster.holds("out/forecasts.csv"));
  };
  const std::string newer = " has format version 3, and this emmsp reads up to 2";
  refused("sed -i '/format_version/s/1/3/' out/manifest.json", 1, "manifest.json" + newer);
  refused("sed -i 1s/1/3/ out/journal/*.done", 1, ".done" + newer);
  refused("sed -i '/format_version/s/1/3/;1inovelty = 1' batch.toml", 2, "batch.toml" + newer);
  refused("truncate -s 99 out/manifest.json", 1, "cannot be read as a batch's manifest");
  refused("sed -i s/xxh64/x/ out/manifest.json", 1, "cannot be read as a batch's manifest");
}

}  // namespace emmsp::test
