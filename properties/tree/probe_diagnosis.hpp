#pragma once

#include <optional>
#include <string>

#include "properties/tree/probe_runner.hpp"

// Determines the kind of a tree's fault from a failed probe.
namespace plumbline::properties::tree {

/// The reference field of one source at `position`.
oracle::Force compute_source_term(const Body& source, const Vec3& position, const ForceLaw& law);

/// The integer k such that `vector` is k times `unit` within 1e-3 |unit|, if there is one.
std::optional<double> find_integer_multiple(const Vec3& vector, const Vec3& unit);

/// May run further probes. Leaves the diagnosis's evidence empty.
Diagnosis diagnose_probe_failure(const ProbeResult& failure, const ProbeRunner& runner);

/// Describes the sources and the worst target.
std::string format_probe_evidence(const ProbeResult& failure);

}  // namespace plumbline::properties::tree
