// The analog members: ridge regressions over the most similar windows of one length.
#include "forecast/members/analog.hpp"

#include "forecast/members/fitter.hpp"

namespace emmsp::forecasting {
namespace {

template <int units>
int window_of_units(const Recipe& recipe, int n) {
  return std::min(units * window_unit(recipe, n), n / 3);
}

int given_window(const Recipe& recipe, int /*n*/) { return recipe.window(); }

bool has_room_for_long(const Recipe& recipe, int n) { return n / 3 > window_unit(recipe, n); }

template <int (*window)(const Recipe&, int)>
void fit_ridge(Fitter& fitter, std::span<const Row> rows, const FitVisitor& visit) {
  fitter.run(engine::Model::ridge, fitter.requests(rows, window), visit);
}

}  // namespace

/// Where the long member's window would equal this one's, this one votes for both.
extern const Member short_analog{
    "short", [](const Recipe& recipe, int n) { return has_room_for_long(recipe, n) ? 1 : 2; },
    fit_ridge<window_of_units<1>>};

extern const Member long_analog{
    "long", [](const Recipe& recipe, int n) { return has_room_for_long(recipe, n) ? 1 : 0; },
    fit_ridge<window_of_units<7>>};

extern const Member window_analog{"window", [](const Recipe&, int) { return 1; },
                                  fit_ridge<given_window>};

}  // namespace emmsp::forecasting
