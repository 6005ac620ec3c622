// What emmsp::explain says of members, factors and shifts. The other files cover dates.
#include "forecast/dates/dated.hpp"

namespace samples {

TEST_CASE("the members' weights add up to 1") {
  const Values shapes[] = {seasonal(300, 12, 17), intermittent(200, 18), walk(40, 19), {1, 2, 4}};
  for (const Values& values : shapes) {
    for (const emmsp::Model model : {emmsp::Model::automatic, emmsp::Model::structural}) {
      double sum = 0;
      for (const auto& cause :
           causes_of(view(values), emmsp::Cause::Kind::member, {.model = model})) {
        CHECK(cause.value > 0);
        sum += cause.value;
      }
      CAPTURE(model, values.size());
      CHECK(sum == Approx(1).margin(1e-5));
    }
  }
}

TEST_CASE("a factor's effect is in the units of the series for one of its own") {
  const double unit = GENERATE(1.0, 1e-200, 1e200);
  Values values = seasonal(400, 7, 20);
  Values price = noise(407, 21);
  Values flag(price.size());
  for (std::size_t t = 0; t < values.size(); ++t) {
    flag[t] = t % 45 == 9 ? 2 : 0;
    values[t] = unit * (values[t] - 3 * price[t] + 20 * flag[t]);
  }
  for (double& one : price) one *= 10;
  emmsp::Series series = view(values, {7});
  series.factors = {{"price", price}, {"flag", flag}};
  const auto causes = causes_of(series, emmsp::Cause::Kind::factor);
  REQUIRE(causes.size() == 2);
  CHECK(value_of(causes, "price") / unit == Approx(-0.3).margin(0.03));
  CHECK(value_of(causes, "flag") / unit == Approx(20).margin(3));
}

TEST_CASE("a factor is explained however short the series") {
  const Values factor = noise(20, 22);
  for (const int n : {1, 2, 5}) {
    const Values values = walk(n, 23);
    emmsp::Series series = view(values);
    series.factors = {{"x", factor}};
    CHECK(std::isfinite(value_of(causes_of(series, emmsp::Cause::Kind::factor), "x")));
  }
}

TEST_CASE("a level shift is named by its time") {
  Dated data(Steps::daily, day_of(2021, 1, 4), day_of(2021, 9, 1), 24);
  CHECK(causes_of(data.series(), emmsp::Cause::Kind::shift).empty());
  data.plant([](Day day) { return day >= day_of(2021, 8, 24); }, 30);
  CHECK(value_of(causes_of(data.series(), emmsp::Cause::Kind::shift), "2021-08-24") ==
        Approx(30).margin(3));
}

TEST_CASE("explain refuses a model without parts, and goes on past a bad series") {
  const Values values = walk(50, 25);
  const std::vector<emmsp::Series> series{view({}), view(values)};
  CHECK_THROWS_AS(emmsp::explain(series, {.model = emmsp::Model::classic}), emmsp::Error);
  const auto results = emmsp::explain(series);
  CHECK(mentions(results[0].error, "no values"));
  CHECK_FALSE(results[1].causes.empty());
}

}  // namespace samples
