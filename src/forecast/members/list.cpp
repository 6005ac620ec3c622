// The one list of the members.
#include "forecast/members/member.hpp"

namespace emmsp::forecasting {

// Declares a member that its own file defines, and gives its address.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name that it declares.
#define EMMSP_MEMBER(name)    \
  [] {                        \
    extern const Member name; \
    return &name;             \
  }()
// NOLINTEND(bugprone-macro-parentheses)

MemberList members_for(const Options& options) {
  const Member* const all[] = {
      EMMSP_MEMBER(structural_member),    //
      EMMSP_MEMBER(coarse_member),        //
      EMMSP_MEMBER(coarse_cycle_member),  //
      EMMSP_MEMBER(short_member),         //
      EMMSP_MEMBER(long_member),          //
      EMMSP_MEMBER(recent_member),        //
      EMMSP_MEMBER(cycle_member),         //
      EMMSP_MEMBER(long_cycle_member),    //
      EMMSP_MEMBER(year_ago_member),      //
      EMMSP_MEMBER(long_run_member),      //
      EMMSP_MEMBER(last_member),          //
  };

  const bool has_window = options.window != 0 && options.model != Model::structural;
  const Model model = has_window ? Model::analog : options.model;
  MemberList list;
  for (const Member* member : all) {
    if (model == Model::automatic || member->family == model) list.members.push_back(member);
  }
  if (has_window) list.members = {EMMSP_MEMBER(window_member)};
  list.first_stand_in = list.members.size();
  for (const Member* member : all) {
    if (model == Model::analog && member->family == Model::structural)
      list.members.push_back(member);
  }
  return list;
}

}  // namespace emmsp::forecasting
