// Config files, each checked against the flags that it should equal.
#include <CLI/Version.hpp>

#include "batch/cluster.hpp"

namespace emmsp::test {
namespace {

const std::string with_config = "emmsp batch --config batch.toml";

/// Compares the options in the two batches' manifests.
void check_equal(const Cluster& cluster, const std::string& config, const std::string& flags) {
  INFO(config);
  cluster.write("batch.toml", config);
  cluster.expect("rm -rf a b; " + with_config + " in.csv --out a && emmsp batch in.csv --out b " +
                 flags);
  const auto options = [&](const std::string& folder) {
    return cluster.expect(R"(sed -n '/"options"/,/"inputs"/p' )" + folder + "/manifest.json").out;
  };
  CHECK(options("a") == options("b"));
}

}  // namespace

TEST_CASE("config files of format 2 are TOML") {
  const Cluster cluster(1);
  const auto equals = [&](const std::string& config, const std::string& flags) {
    check_equal(cluster, "\ufeffformat_version = 2\r\n" + config, flags);
  };
  equals("[ batch ] # all\nhorizon = 1_0\nlevel = [\n 50 , # inner\n 99.5,\n]",
         "-H 10 --level 50,99.5");
  equals(R"(na = ["a\"#", 'C:\n', "\t", """x""", "\u00e9", -999, "1.50"])",
         R"(--na 'a"#' --na 'C:\n' --na $'\t' --na x --na é --na=-999 --na 1.50)");
  equals("batch = { floor = 0.1, cutoff = 2014-01-01 }", "--floor 0.1 --cutoff 2014-01-01");
  equals("batch.cutoff = 2014-01-01 00:00:00\nresume = false", "--cutoff 2014-01-01T00:00:00");
}

TEST_CASE(
    "a batch's quantiles, point and ceiling come from flags or a config file, as forecast's") {
  const Cluster cluster(3);
  const std::string flags = "--model structural --quantiles 2.5,50 --point mean --ceiling 20.5";
  check_equal(cluster,
              "format_version = 2\nmodel = 'structural'\nquantiles = [2.5, 50]\npoint = 'mean'\n"
              "ceiling = 20.5\n",
              flags);
  cluster.expect("emmsp forecast in.csv " + flags + " >own.csv && cmp own.csv a/forecasts.csv");
  CHECK(has(cluster.read("a/forecasts.csv"), "emmsp-hi-95,emmsp-q-2.5,emmsp-q-50\n"));
  CHECK(has(cluster.read("a/forecasts.csv"), ",20.5"));
}

TEST_CASE("mistakes in a config file of format 2 are named with their line") {
  const Cluster cluster(1);
  const auto refused = [&](const std::string& config, const std::string& words) {
    cluster.write("batch.toml", "format_version = 2\n" + config + "\n");
    cluster.expect(with_config + " in.csv --out out", 2, "batch.toml: line " + words);
  };
  refused("model = naive", "2: this is not TOML");
  refused("horizon = 1\nhorizon = 2", "3: this is not TOML");
  refused("\nhorizn = 5", "3: 'horizn' is not an option of batch. Did you mean horizon?");
  refused("[tune]\nhorizon = 5", "3: 'tune.horizon' is not an option");
  refused("horizon = 0", "2: --horizon");
  refused("level = []", "2: 'level' is empty");
  refused("level = [[80]]", "2: a list may hold only");
  CHECK_FALSE(cluster.holds("out"));
}

TEST_CASE("config files of format 1 mean what they meant to the first release") {
  const Cluster cluster(1);
  for (const std::string version : {"", "format_version = 1\n"}) {
    const auto equals = [&](const std::string& config, const std::string& flags) {
      check_equal(cluster, version + config, flags);
    };
    // These are not TOML.
    equals("; a comment\nmodel = naive # bare\nHorizon=007\nresume", "--model naive -H 7");
    equals("level = 50,90\nperiod = 4 12", "--level 50,90 --period 4,12");
    equals("na = x\nna = \"#gap\"\n[default]\nsep = ','", "--na x --na '#gap' --sep ,");
    equals("[[batch]]\nlevel = [\n 50,\n 90\n]\nmodel = naive", "--level 50,90 --model naive");
    equals("horizon = 3\nmodel = naive\nhorizon = 4", "-H 3 --model naive");
    // These are, but a TOML parser would not keep their spelling.
    equals("na = [1.50, +5, 0x10, 1_000]", "--na 1.50 --na +5 --na 0x10 --na 1_000");
    equals("cutoff = 2014-01-01", "--cutoff 2014-01-01");
#if CLI11_VERSION_MAJOR == 2 && CLI11_VERSION_MINOR < 4  // Later ones read escapes.
    equals(R"(na = ["\N", "a\\b", "\t"])", R"(--na '\N' --na 'a\\b' --na '\t')");
#endif
  }
}

TEST_CASE("the command line overrides a config file, whose slips are named") {
  const Cluster cluster(2);
  cluster.write(
      "batch.toml",
      "\ufeff[batch]\r\nhorizon = 5\nlevel = [\n  50, # inner\n  90,\n]\nsep = \",\"\nout = 'x'\n");
  cluster.expect("emmsp forecast in.csv -H 2 --level 50,90 >expected.csv");
  cluster.expect(with_config + " in.csv -H 2 --out out");
  cluster.check_forecasts();

  cluster.write("batch.toml", "horizn = 5\n");
  cluster.expect(with_config, 2, "Did you mean horizon?");
  cluster.write("batch.toml", "model = \"best\"\n");
  cluster.expect(with_config, 2, "batch.toml: --model");
  cluster.expect("emmsp batch --config missing.toml", 2, "missing.toml");
}

}  // namespace emmsp::test
