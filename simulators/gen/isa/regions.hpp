#pragma once

#include "simulators/gen/isa/instruction.hpp"

// The hardware's restrictions on register regions.
namespace plumbline::simulators::gen {

bool has_legal_region(const Operand& source, unsigned channel_count);

/// Returns a legal region that reads the same elements as `source`. Returns source.region if that is legal,
/// or if no equivalent region is.
Region legalize_region(const Operand& source, unsigned channel_count);

/// Whether any channel's element lies beyond the operand's first register.
bool spans_multiple_registers(const Operand& operand, unsigned channel_count);

/// Whether the lower half of the channels is in one register, and the upper half is at the same offsets in
/// the next.
bool is_split_evenly(const Operand& operand, unsigned channel_count);

}  // namespace plumbline::simulators::gen
