#pragma once

#include <array>
#include <string_view>

#include "simulators/gen/isa/instruction.hpp"

namespace plumbline::simulators::gen {

struct Mnemonic {
  std::string_view name;
  Opcode opcode;
  Condition condition = Condition::none;
  MathFunction math_function = MathFunction::inv;
  bool negates_second_source = false;
};

/// The instructions that have the form `name(n) destination, sources`.
inline constexpr auto supported_mnemonics = std::to_array<Mnemonic>({
    {"mov", Opcode::mov},
    {"add", Opcode::add},
    {.name = "sub", .opcode = Opcode::add, .negates_second_source = true},
    {"mul", Opcode::mul},
    {"fma", Opcode::mad},
    {"not", Opcode::bit_not},
    {"and", Opcode::bit_and},
    {"or", Opcode::bit_or},
    {"xor", Opcode::bit_xor},
    {"shl", Opcode::shl},
    {"shr", Opcode::shr},
    {"asr", Opcode::asr},
    {"min", Opcode::sel, Condition::le},
    {"max", Opcode::sel, Condition::ge},
    {"cmpeq", Opcode::cmp, Condition::eq},
    {"cmpne", Opcode::cmp, Condition::ne},
    {"cmplt", Opcode::cmp, Condition::lt},
    {"cmple", Opcode::cmp, Condition::le},
    {"cmpgt", Opcode::cmp, Condition::gt},
    {"cmpge", Opcode::cmp, Condition::ge},
    {"rcp", Opcode::math, Condition::none, MathFunction::inv},
    {"sqrt", Opcode::math, Condition::none, MathFunction::sqrt},
    {"rsq", Opcode::math, Condition::none, MathFunction::rsq},
});

/// The other HAXWell instructions. They are reported as unsupported instead of unknown.
inline constexpr auto unsupported_mnemonics = std::to_array<std::string_view>(
    {"movi",  "frc",     "rndu",    "rndd", "rnde", "rndz", "lzd",   "fbh",     "fbl", "cbit",
     "bfrev", "f32to16", "f16to32", "dim",  "log",  "exp",  "sin",   "cos",     "avg", "addc",
     "subb",  "cmp",     "cmpn",    "bfi1", "bfi2", "sad2", "sada2", "dp2",     "dp3", "dp4",
     "dph",   "line",    "pln",     "pow",  "fdiv", "idiv", "imod",  "idivmod", "lrp", "bfe"});

/// Statements that are not allowed inside a `pred` block.
inline constexpr auto control_flow_keywords =
    std::to_array<std::string_view>({"pred", "jmp", "jmpif", "end"});

}  // namespace plumbline::simulators::gen
