// Files in a batch's folder that are another batch's, or are no longer whole.
#include "batch/cluster.hpp"

namespace emmsp::test {

TEST_CASE("another batch's journal or manifest is refused, and the folder left as it was") {
  const Cluster cluster(6);
  const std::string batch = "emmsp batch in.csv --out out --resume";
  cluster.expect("mkdir new; sed '2s/,1/,2/' in.csv >new/in.csv; ! cmp -s in.csv new/in.csv");
  const auto refused = [&](const std::string& set_up) {
    cluster.expect("rm -rf out before; " + set_up + " && cp -r out before");
    cluster.expect(batch, 1, "belongs to another batch");
    cluster.expect("diff -r before out");
  };
  cluster.expect(batch + " && mv out whole && " + batch + " --shard 0/2 && mv out half");
  // Both have the same series as this batch, so every record fits it.
  for (const std::string other : {"in.csv --model naive", "new/in.csv"}) {
    cluster.expect("rm -rf other; emmsp batch --out other " + other);
    refused("cp -r half out; cp other/journal/* out/journal");
    refused("cp -r whole out; cp other/journal/* out/journal");
    refused("cp -r other out; cp half/manifest.json out");
    refused("cp -r other out; cp whole/manifest.json out");
    refused("cp -r other out; rm -r out/journal; cp half/manifest.json out");
  }
  refused(R"(cp -r half out; cp "$EMMSP_CHECKOUT"/tests/batch/format-1/out/journal/* out/journal)");

  // A shard reads the other shards' journals only when it merges.
  cluster.expect("rm -r out other; emmsp batch in.csv --model naive --out other --shard 0/2");
  cluster.expect("cp -r other out; cp half/manifest.json out");
  cluster.expect(batch + " --shard 1/2", 1, "belongs to another batch");
  CHECK_FALSE(cluster.holds("out/forecasts.csv"));
  cluster.expect("rm out/journal/shard-0-*; " + batch, 0, "resuming after");
  cluster.check_forecasts();
}

TEST_CASE("the journals of an equal batch in another folder are accepted") {
  const Cluster cluster(6);
  cluster.expect(R"(for i in 0 1; do emmsp batch in.csv --out out$i --shard $i/2; done
      mv out0 out; cp out1/journal/* out/journal; emmsp batch in.csv --out out --resume)",
                 0, "resuming after 6 of 6");
  cluster.check_forecasts();
}

TEST_CASE("results that are cut short or changed are written again") {
  const Cluster cluster(6);
  const std::string batch = "emmsp batch in.csv --out out --resume";
  cluster.expect(batch + " && mv out whole");
  for (const std::string damage :
       {"truncate -s -1 out/forecasts.csv", ": >out/forecasts.csv", "sed -i '$d' out/forecasts.csv",
        "sed -i 2s/s/z/ out/forecasts.csv", ": >out/failures.csv", "rm out/failures.csv",
        "rm -r out/journal; truncate -s 99 out/forecasts.csv"}) {
    cluster.expect(("rm -rf out; cp -r whole out; " + damage).append("; " + batch), 0,
                   "written again");
    cluster.check_forecasts();
    CHECK(cluster.read("out/failures.csv") == "input,unique_id,error\n");
    CHECK(cluster.series_in_journals() == 6);
    cluster.expect("rm -r out/journal; " + batch, 0, "complete already");
  }
}

TEST_CASE("a merge that cannot replace damaged results is an error") {
  const Cluster cluster(100);
  const std::string batch = "emmsp batch in.csv --out out --resume";
  cluster.expect(batch + " && truncate -s 99 out/forecasts.csv");
  cluster.expect("ulimit -f 40; " + batch, 1, "cannot write out/forecasts.csv");
}

}  // namespace emmsp::test
