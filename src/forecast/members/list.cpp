// The one list of the members.
#include "forecast/members/member.hpp"

namespace emmsp::forecasting {

#define EMMSP_MEMBER(name)    \
  [] {                        \
    extern const Member name; \
    return &name;             \
  }()

std::span<const Member* const> members_of(const Recipe& recipe) {
  static const Member* const automatic[] = {
      EMMSP_MEMBER(short_analog),
      EMMSP_MEMBER(long_analog),
      EMMSP_MEMBER(adjusted_analog),
  };
  static const Member* const given_window[] = {EMMSP_MEMBER(window_analog)};
  static const Member* const classic[] = {EMMSP_MEMBER(classic_member)};
  static const Member* const naive[] = {EMMSP_MEMBER(naive_member)};

  if (recipe.model() == Model::classic) return classic;
  if (!recipe.is_automatic()) return naive;
  if (recipe.window() != 0) return given_window;
  return automatic;
}

}  // namespace emmsp::forecasting
