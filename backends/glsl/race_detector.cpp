#include "backends/glsl/race_detector.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>

namespace plumbline::backends::glsl {
namespace {

using FaultKind = KernelFault::Kind;

/// The bit mask of the components that `selector` selects, or 0 if it is not a swizzle.
unsigned compute_swizzle_mask(std::string_view selector) {
  unsigned mask = 0;
  for (const char character : selector) {
    const std::size_t component = std::string_view("xyzw").find(character);
    if (component == std::string_view::npos) return 0;
    mask |= 1U << component;
  }
  return mask;
}

/// Whether two accesses to the same variable have a component in common.
bool is_overlapping(const AccessEvent& first, const AccessEvent& second, std::span<const AccessSite> sites) {
  std::size_t dimension = 0;
  for (const auto& [first_selector, second_selector] :
       std::views::zip(sites[first.site_index].selectors, sites[second.site_index].selectors)) {
    if (first_selector != second_selector) {
      return (compute_swizzle_mask(first_selector) & compute_swizzle_mask(second_selector)) != 0;
    }
    if (!first_selector.empty()) continue;
    if (first.indices[dimension] != second.indices[dimension]) return false;
    ++dimension;
  }
  return true;
}

bool is_atomic(AccessKind kind) { return kind == AccessKind::atomic || kind == AccessKind::compare_and_swap; }

/// Two non-atomic writes are accepted: it is common and harmless for all invocations to write the same value,
/// and the log does not record values. A read and a compare-and-swap are accepted because the latter detects
/// a stale read.
bool is_conflicting(AccessKind modification, AccessKind access) {
  if (modification == AccessKind::write) return access != AccessKind::write;
  if (modification == AccessKind::compare_and_swap && access == AccessKind::read) return false;
  return !is_atomic(modification) || !is_atomic(access);
}

std::string_view format_access_verb(AccessKind kind) { return kind == AccessKind::read ? "reads" : "writes"; }

/// Whether `invocation` performed the same write itself, so that it reads the same value in any order.
bool has_equal_write(std::span<const AccessEvent> events, const AccessEvent& write,
                     std::uint16_t invocation) {
  return std::ranges::any_of(events, [&](const AccessEvent& event) {
    return event.invocation == invocation && event.site_index == write.site_index &&
           event.indices == write.indices;
  });
}

/// All `events` have the same variable, epoch and first index.
void check_element_accesses(std::span<const AccessEvent> events, std::span<const AccessSite> sites,
                            const device::JoinedSource& source) {
  for (const AccessEvent& modification : events) {
    const AccessSite& modification_site = sites[modification.site_index];
    if (modification_site.kind == AccessKind::read) continue;
    for (const AccessEvent& access : events) {
      const AccessSite& access_site = sites[access.site_index];
      if (access.invocation == modification.invocation) continue;
      if (!is_conflicting(modification_site.kind, access_site.kind) ||
          !is_overlapping(modification, access, sites)) {
        continue;
      }
      if (modification_site.kind == AccessKind::write && access_site.kind == AccessKind::read &&
          has_equal_write(events, modification, access.invocation)) {
        continue;
      }
      throw KernelFault(
          FaultKind::race,
          fmt::format(
              "data race in shared memory: invocation {} writes {}[{}] at {} and invocation {} {} it at {}, "
              "with no barrier() between them",
              modification.invocation, modification_site.variable, modification.indices[0],
              source.format_location(modification_site.line), access.invocation,
              format_access_verb(access_site.kind), source.format_location(access_site.line)));
    }
  }
}

[[noreturn]] void throw_barrier_fault(std::string_view details) {
  throw KernelFault(FaultKind::barrier,
                    fmt::format("not all invocations of a group reach the same barrier(): {}", details));
}

void check_barrier_counts(std::span<AccessEvent> exit_events, const AccessLog& log) {
  // llvmpipe never resumes the invocations that wait at a barrier once the others have returned.
  if (log.is_complete && exit_events.size() < log.invocation_count) {
    throw_barrier_fault(
        fmt::format("{} of {} return while the others wait", exit_events.size(), log.invocation_count));
  }
  std::ranges::sort(exit_events, {}, &AccessEvent::invocation);
  const auto pair = std::ranges::adjacent_find(exit_events, std::not_equal_to{}, &AccessEvent::epoch);
  if (pair == exit_events.end()) return;
  throw_barrier_fault(fmt::format("invocation {} passes {} barriers and invocation {} passes {}",
                                  pair[0].invocation, pair[0].epoch, pair[1].invocation, pair[1].epoch));
}

/// For each site, an integer that identifies its variable.
std::vector<std::size_t> assign_variable_ids(std::span<const AccessSite> sites) {
  std::map<std::string_view, std::size_t> ids_by_name;
  std::vector<std::size_t> ids;
  for (const AccessSite& site : sites)
    ids.push_back(ids_by_name.emplace(site.variable, ids_by_name.size()).first->second);
  return ids;
}

}  // namespace

void check_access_log(AccessLog log, std::span<const AccessSite> sites, const device::JoinedSource& source) {
  std::vector<AccessEvent>& events = log.events;
  const auto exit_events = std::ranges::partition(
      events, [&](const AccessEvent& event) { return event.site_index < sites.size(); });
  check_barrier_counts(exit_events, log);
  events.erase(exit_events.begin(), exit_events.end());

  const std::vector<std::size_t> variable_ids = assign_variable_ids(sites);
  const auto get_element_key = [&](const AccessEvent& event) {
    return std::tuple(event.epoch, variable_ids[event.site_index], event.indices[0]);
  };
  const auto get_sort_key = [&](const AccessEvent& event) {
    return std::tuple(get_element_key(event), event.invocation, event.site_index, event.indices[1]);
  };
  const auto is_same_element = [&](const AccessEvent& first, const AccessEvent& second) {
    return get_element_key(first) == get_element_key(second);
  };
  std::ranges::sort(events, {}, get_sort_key);
  events.erase(std::ranges::unique(events, {}, get_sort_key).begin(), events.end());
  for (const auto element_events : std::views::chunk_by(events, is_same_element)) {
    if (const AccessEvent& event = element_events.front(); event.epoch == AccessEvent::out_of_bounds_epoch) {
      const AccessSite& site = sites[event.site_index];
      throw KernelFault(FaultKind::out_of_bounds,
                        fmt::format("invocation {} {} {}[{}] at {}, which is out of bounds", event.invocation,
                                    format_access_verb(site.kind), site.variable, event.indices[0],
                                    source.format_location(site.line)));
    }
    check_element_accesses(element_events, sites, source);
  }
}

}  // namespace plumbline::backends::glsl
