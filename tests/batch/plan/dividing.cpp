// However a batch is divided, it writes what `emmsp forecast` prints.
#include "batch/cluster.hpp"

namespace emmsp::test {

TEST_CASE("one process writes what forecast prints, quietly and in few files") {
  const Cluster cluster(60);
  const Finished finished = cluster.expect("emmsp batch in.csv --out out");
  CHECK(finished.out.empty());
  CHECK(finished.err.empty());
  cluster.check_forecasts();
  CHECK(cluster.read("out/failures.csv") == "input,unique_id,error\n");
  CHECK(cluster.expect("find out -type f | wc -l").out == "4\n");
}

TEST_CASE("MPI ranks share the series evenly") {
  if (!has_mpi()) return skip("built without MPI");
  const Cluster cluster(200);
  cluster.expect("ranks 2 emmsp batch in.csv --out out");
  cluster.check_forecasts();
  REQUIRE(cluster.of_workers("series").size() == 2);
  CHECK(cluster.of_workers("series")[0] == Approx(100).margin(10));
  CHECK(cluster.series_in_journals() == 200);
}

TEST_CASE("three shards that finish together merge whole files") {
  const Cluster cluster(9);
  for (int round = 0; round < 10; ++round) {
    cluster.expect(R"(rm -rf out
        for i in 0 1 2; do emmsp batch in.csv --out out --shard $i/3 & shards+=($!); done
        for shard in "${shards[@]}"; do wait $shard || exit; done)");
    cluster.check_forecasts();
    CHECK(cluster.series_in_journals() == 9);
    CHECK(cluster.expect("ls -A out | xargs").out ==
          "failures.csv forecasts.csv journal manifest.json\n");
  }
}

TEST_CASE("forecasts.csv waits for the last shard, even one without series") {
  const Cluster cluster(2);
  for (const std::string shard : {"1/4", "0/4", "2/4"}) {
    cluster.expect("emmsp batch in.csv --out out --shard " + shard, 0, shard + " is done");
    CHECK_FALSE(cluster.holds("out/forecasts.csv"));
  }
  cluster.expect("emmsp batch in.csv --out out --shard 3/4");
  cluster.check_forecasts();
}

TEST_CASE("each shard may have ranks, and more of them than series") {
  if (!has_mpi()) return skip("built without MPI");
  const Cluster cluster(4);
  cluster.expect("ranks 3 emmsp batch in.csv --out out --shard 1/2");
  CHECK_FALSE(cluster.holds("out/forecasts.csv"));
  cluster.expect("ranks 2 emmsp batch in.csv --out out --shard 0/2");
  cluster.check_forecasts();
  CHECK(cluster.series_in_journals() == 4);
}

TEST_CASE("inputs come in the order given, and a folder's in the order of their paths") {
  const Cluster cluster;
  cluster.expect(R"(mkdir -p in/a in/.hidden
      for id in first a/z b B .hidden/x .y; do printf 'y\n1\n2\n3\n' | sed "1s|.*|v$id|" >in/$id.csv; done
      mv in/first.csv z.csv; mkfifo in/pipe; ln -s .. in/loop)");
  const std::string batch = "emmsp batch z.csv in in/b.csv --out in/out --model naive -H 1";
  cluster.expect(batch + " --shard 0/2 && " + batch + " --shard 1/2");
  CHECK(cluster.expect("cut -d, -f1 in/out/forecasts.csv | xargs").out ==
        "unique_id z.csv:vfirst B.csv:vB a/z.csv:va/z b.csv:vb\n");
}

TEST_CASE("equal ids in different files stay distinct") {
  const Cluster cluster;
  cluster.expect(R"(mkdir north south
      rows() { echo unique_id,y; for id; do printf '%s,1\n%s,2\n%s,3\n' $id $id $id; done; }
      rows a b >north/x.csv; rows a c >south/x.csv; rows b z.csv:b >z.csv)");
  const std::string launcher = has_mpi() ? "ranks 2 " : "";
  cluster.expect(launcher + "emmsp batch north south z.csv --out out --model naive -H 1");
  CHECK(cluster.expect("cut -d, -f1 out/forecasts.csv | xargs").out ==
        "unique_id north/x.csv:a north/x.csv:b south/x.csv:a c z.csv:z.csv:b z.csv:b\n");
}

TEST_CASE("files whose names are not UTF-8 get ids that are") {
  const Cluster cluster;
  cluster.expect(
      R"(mkdir in; for name in $'\xe0' $'\xe1' é; do { echo y; seq 9; } >in/$name; done)");
  // Ranks send each other the paths as they are.
  const std::string launcher = has_mpi() ? "ranks 2 " : "";
  cluster.expect(launcher + "emmsp batch in --out out --model naive -H 1");
  CHECK(cluster.expect("cut -d, -f1 out/forecasts.csv | xargs").out ==
        "unique_id é:y %E0:y %E1:y\n");
}

TEST_CASE("a shard reads dates and numbers as the whole file settles them") {
  const Cluster cluster;
  cluster.expect(R"({ echo 'id;ds;y'
        for i in {01..12}; do echo "a;$i/01/2020;1,1$i"; done
        for i in {10..24}; do echo "b;$i/01/2020;$i,5"; done; } >in.csv
      emmsp forecast in.csv >expected.csv
      for i in 0 1; do emmsp batch in.csv --out out --shard $i/2; done)");
  cluster.check_forecasts();
}

TEST_CASE("wide files, rows and gzip divide like long files") {
  const Cluster cluster;
  cluster.expect(R"(
      { echo 'a,"b,""x",=c'; for i in {1..30}; do echo $i,$((i * i % 7)),$((i % 4)); done; } >wide.csv
      for id in p q r; do echo $id,$(seq -s, 3 40); done | gzip >rows.csv.gz)");
  for (const std::string input : {"wide.csv --value all", "rows.csv.gz --layout rows"}) {
    cluster.expect("rm -rf out; set -e -- " + input + R"(
        emmsp forecast "$@" >expected.csv
        for i in 0 1; do emmsp batch "$@" --out out --shard $i/2; done)");
    cluster.check_forecasts();
  }
}

}  // namespace emmsp::test
