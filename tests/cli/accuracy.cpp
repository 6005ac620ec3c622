// Ceilings on the errors of the shipped series' forecasts.
#include "cli/fixtures.hpp"

using namespace emmsp::test;

TEST_CASE_METHOD(Workplace, "the shipped series' errors stay under their ceilings") {
  // Each is about 3% above what was measured. Lower it when the model improves.
  const struct {
    std::string flags;
    double mae;
    double crps;
  } ceilings[] = {{"--origins 60", 43.8, 0.187},
                  {"--origins 60 --model analog", 43.5, 0.185},
                  {"--origins 60 --model structural", 55.5, 0.241},
                  {"--origins 60 --exog 3,4,5,6,7,8,9", 33.3, 0.144},
                  {"--origins 40 --stride 9 -H 14 --freq D --agg sum", 953, 0.136}};
  for (const auto& ceiling : ceilings) {
    const std::string row = lines(
                                "emmsp backtest \"$EMMSP_CHECKOUT/data/bike_sharing.csv\" "
                                "--baselines none --scores crps " +
                                ceiling.flags)
                                .at(1);
    CAPTURE(ceiling.flags, row);
    CHECK(number(row, 3) < ceiling.mae);
    CHECK(number(row, 9) < ceiling.crps);
    CHECK(number(row, 7) == Approx(80).margin(6));
    CHECK(number(row, 8) == Approx(95).margin(4));
  }
}
