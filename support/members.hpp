#pragma once

#include <string_view>
#include <type_traits>
#include <utility>

// The member list of a struct, written once for serialization, cache keys and stored files. Declare it next
// to the struct, in declaration order:
//
//   constexpr auto list_members(std::type_identity<Point>) {
//     return make_member_list(Member{"x", &Point::x}, Member{"y", &Point::y});
//   }
//
// Code that iterates over an incomplete list does not compile.
namespace plumbline {

template <class Record, class Value>
struct Member {
  std::string_view key;  ///< The name in stored files.
  Value Record::* pointer;
};

/// Returns a function that applies its argument to the members. Nearly every source includes a list, and a
/// std::tuple of this size takes far longer to compile.
template <class... Members>
constexpr auto make_member_list(Members... members) {
  return [=](const auto& function) { return function(members...); };
}

template <class Record>
concept HasMemberList = requires { list_members(std::type_identity<Record>{}); };

namespace detail {

/// A list is complete if its members initialize the aggregate and a further initializer is an error.
template <class Record, class... Values>
constexpr bool is_complete_list(const Member<Record, Values>&... /*members*/) {
  return requires { Record{std::declval<Values>()...}; } &&
         !requires { Record{std::declval<Values>()..., {}}; };
}

}  // namespace detail

template <HasMemberList Record>
inline constexpr bool lists_all_members = list_members(std::type_identity<Record>{})(
    [](const auto&... members) { return detail::is_complete_list(members...); });

/// Calls visit(member, value) for each entry of the list. `record` may be const.
template <class Record, class Visitor>
  requires HasMemberList<std::remove_const_t<Record>>
constexpr void for_each_member(Record& record, Visitor&& visit) {
  using Type = std::remove_const_t<Record>;
  static_assert(lists_all_members<Type>, "list_members() must list every member, in declaration order");
  list_members(std::type_identity<Type>{})(
      [&](const auto&... members) { (visit(members, record.*members.pointer), ...); });
}

}  // namespace plumbline
