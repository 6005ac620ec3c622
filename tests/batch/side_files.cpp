// --holidays, --future and a horizon in time reach a batch, and are part of what it was asked to
// do.
#include "batch/cluster.hpp"

namespace emmsp::test {

TEST_CASE("a batch takes side files, and resumes only with the same content") {
  const Cluster cluster;
  std::string table = "unique_id,ds,y,price\n";
  std::string future = "unique_id,ds,price\n";
  for (const int shop : {1, 2, 3}) {
    for (int day = 1; day <= 31; ++day) {
      const int price = (day * day + shop * day) % 7;
      const std::string start = std::to_string(shop) + ",2024/1/" + std::to_string(day) + ',';
      if (day < 30) table += start + std::to_string(50 - 3 * price + day % 2) + ',';
      (day < 30 ? table : future += start) += std::to_string(price) + '\n';
    }
  }
  cluster.expect("mkdir in");
  cluster.write("in/sales.csv", table);
  cluster.write("in/next.csv", future);
  cluster.write("in/days.csv", "2024-01-06,Sale\n");
  cluster.write("batch.toml",
                "format_version = 2\nhorizon = '2d'\nfuture = 'in/next.csv'\n"
                "holidays = ['de-by', 'in/days.csv']\n");
  const std::string batch = "emmsp batch in --out out --config batch.toml --resume";
  cluster.expect(
      "emmsp forecast in/sales.csv -H 2 --future in/next.csv --holidays DE-BY "
      "--holidays in/days.csv >expected.csv");
  cluster.expect(batch + " --shard 0/2");

  cluster.expect(batch + " -H 2w", 1, R"(--horizon was "2D" and is now "2W")");
  cluster.expect("cp -r in kept");
  cluster.expect(batch + " --holidays DE --holidays in/days.csv", 1, R"(--holidays was ["DE-BY",)");
  cluster.expect("sed -i s/06/07/ in/days.csv; " + batch, 1, "--holidays was");
  cluster.expect("cp kept/days.csv in; sed -i '$s/$/.5/' in/next.csv; " + batch, 1, "--future was");

  cluster.expect("mv kept/next.csv moved.csv; rm in/next.csv; " + batch +
                 " --future moved.csv --shard 1/2");
  cluster.check_forecasts();
  CHECK(cluster.read("out/failures.csv") == "input,unique_id,error\n");
}

}  // namespace emmsp::test
