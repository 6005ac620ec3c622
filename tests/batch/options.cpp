// No flag can escape the check on resuming.
#include <map>
#include <set>

#include "batch/cluster.hpp"

namespace emmsp::test {

TEST_CASE("a batch refuses to resume with any flag changed that shapes its results") {
  const std::set<std::string> harmless{"help",      "config", "out",     "shard",   "resume",
                                       "overwrite", "quiet",  "verbose", "threads", "device"};
  // Any other flag is tried with its last choice, or else with the word 3.
  const std::map<std::string, std::string> words{{"summarize", "sum"},
                                                 {"holidays", "US"},
                                                 {"future", "in.csv"},
                                                 {"sep", ","},
                                                 {"decimal", "."},
                                                 {"encoding", "utf-8"},
                                                 {"freq", "M"},
                                                 {"tz", "UTC"},
                                                 {"origins", "3"},
                                                 {"floor", "3"},
                                                 {"scores", "bias"},
                                                 {"cutoff", "2030-01-01"},
                                                 {"above", "3"},
                                                 {"below", "3"},
                                                 {"exog-fill", "price:last"},
                                                 {"categorical", "price"},
                                                 {"past-exog", "price"}};
  const Cluster cluster(1);
  const std::string batch = "emmsp batch in.csv --out out --resume ";
  cluster.expect(batch);
  cluster.expect(batch + "--backtest", 1, "--backtest was not given");
  // These mean nothing to a backtest, which the other flags are tried with.
  const std::map<std::string, std::string> of_forecasts{
      {"pivot", ""}, {"scenario", "a:price=3"}, {"until", "2030-01-01"}, {"since", "2020-01-01"}};
  for (const auto& [flag, word] : of_forecasts) {
    const std::string start = "--" + flag + ' ';
    cluster.expect(std::string(batch).append(start).append(word), 1, start + "was ");
  }
  cluster.expect("rm -r out; " + batch + "--backtest");
  const Finished help = cluster.expect(
      R"(emmsp batch --help | sed -nE 's/^ +(-\w, ?)?--([a-z-]+)( [^ ]+)?.*/\2\3/p')");
  std::size_t tried = 0;
  for (const std::string& line : split(help.out, '\n')) {
    const std::string flag = line.substr(0, line.find(' '));
    if (harmless.contains(flag) || flag == "backtest" || of_forecasts.contains(flag)) continue;
    std::string word = line == flag ? "" : "3";
    if (has(line, "|")) word = line.substr(line.rfind('|') + 1);
    if (words.contains(flag)) word = words.at(flag);
    const std::string start = "--" + flag + ' ';
    cluster.expect(std::string(batch).append("--backtest ").append(start).append(word), 1,
                   start + "was ");
    ++tried;
  }
  CHECK(tried > 30);
}

}  // namespace emmsp::test
