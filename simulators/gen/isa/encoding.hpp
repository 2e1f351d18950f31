#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "simulators/gen/isa/instruction.hpp"

namespace plumbline::simulators::gen {

/// A 128-bit machine instruction, with the least significant dword first.
using Encoding = std::array<std::uint32_t, 4>;

Encoding encode_instruction(const Instruction& instruction);

/// Returns nothing if `encoding` uses a feature that Instruction cannot represent.
std::optional<Instruction> decode_instruction(const Encoding& encoding);

}  // namespace plumbline::simulators::gen
