#pragma once

#include "plumbline/core/problem.hpp"
#include "support/members.hpp"

// The member lists of the public input and output types. The keys of Problem and ForceLaw are those of replay
// files.
namespace plumbline {

constexpr auto list_members(std::type_identity<ForceLaw>) {
  return make_member_list(Member{"G", &ForceLaw::g}, Member{"eps2", &ForceLaw::eps2});
}

constexpr auto list_members(std::type_identity<Problem>) {
  return make_member_list(Member{"bodies", &Problem::bodies}, Member{"law", &Problem::law},
                          Member{"theta", &Problem::theta},
                          Member{"potential", &Problem::potential_requested});
}

constexpr auto list_members(std::type_identity<Counter>) {
  return make_member_list(Member{"name", &Counter::name}, Member{"value", &Counter::value});
}

constexpr auto list_members(std::type_identity<Timing>) {
  return make_member_list(Member{"seconds", &Timing::seconds},
                          Member{"device_seconds", &Timing::device_seconds},
                          Member{"counters", &Timing::counters});
}

constexpr auto list_members(std::type_identity<Field>) {
  return make_member_list(Member{"acceleration", &Field::acceleration},
                          Member{"potential", &Field::potential}, Member{"timing", &Field::timing});
}

static_assert(lists_all_members<ForceLaw> && lists_all_members<Problem> && lists_all_members<Field>,
              "list_members() must list every member, in declaration order");

}  // namespace plumbline
