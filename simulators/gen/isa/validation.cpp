#include "simulators/gen/isa/validation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "simulators/gen/isa/encoding.hpp"
#include "simulators/gen/isa/messages.hpp"
#include "simulators/gen/isa/regions.hpp"

namespace plumbline::simulators::gen {
namespace {

using Part = InstructionPart;
using enum Opcode;

constexpr unsigned oword_bytes = 16;

void check_register_operand(const Operand& operand, unsigned channel_count, Part part) {
  const unsigned type_size = get_type_size(operand.type);
  require_rule(operand.byte_offset % type_size == 0, part,
               "an operand must be aligned to the size of its type");
  if (operand.is_flag()) {
    require_rule(
        channel_count == 1 && operand.byte_offset < 4 && operand.type != DataType::f && type_size > 1, part,
        "a flag register is one 32-bit or two 16-bit integers, and requires execution size 1");
    require_rule(part != Part::second_source, part, "a flag register cannot be the second source");
    return;
  }
  require_rule(operand.file == RegisterFile::general, part, "this operand must be a general register");
  const bool has_second_register = spans_multiple_registers(operand, channel_count);
  require_rule(
      !has_second_register || is_split_evenly(operand, channel_count), part,
      "an operand must lie in one register, or in two with half of its channels at the same offsets in each");
  require_rule(operand.register_number + (has_second_register ? 1 : 0) < general_register_count, part,
               "the operand extends past the last register");
}

/// The hardware executes an instruction that spans two registers as two halves, and advances each operand by
/// one register between them.
void check_register_spans(const Instruction& instruction, unsigned source_index) {
  const unsigned channel_count = instruction.channel_count;
  const Operand& destination = instruction.destination;
  const Operand& source = instruction.sources[source_index];
  const bool is_wide_source = spans_multiple_registers(source, channel_count);
  if (spans_multiple_registers(destination, channel_count)) {
    const bool is_word_to_dword = source_index == 0 && get_type_size(source.type) == 2 &&
                                  get_type_size(destination.type) == 4 && source.is_packed(channel_count) &&
                                  destination.is_packed(channel_count);
    require_rule(is_wide_source || source.is_broadcast() || is_word_to_dword, get_source_part(source_index),
                 "if the destination spans two registers, a source must also span two or be a scalar");
  } else if (is_wide_source) {
    const auto get_oword_index = [&](unsigned channel) {
      return destination.get_channel_offset(channel) / oword_bytes;
    };
    require_rule(
        get_oword_index(0) == get_oword_index(channel_count - 1) ||
            get_oword_index(channel_count / 2 - 1) != get_oword_index(channel_count / 2),
        Part::destination,
        "if a source spans two registers, the destination must lie in half a register or be split evenly "
        "between both halves");
  }
}

void check_source(const Instruction& instruction, unsigned source_index) {
  const Operand& source = instruction.sources[source_index];
  const Part part = get_source_part(source_index);
  if (source.file == RegisterFile::immediate) {
    require_rule(instruction.opcode != mad && instruction.opcode != math, part,
                 "fma, sqrt, rcp and rsq accept no literal; mov it to a register first");
    require_rule(source_index + 1 == get_source_count(instruction.opcode), part,
                 "a literal may only be the last source");
    require_rule(get_type_size(source.type) > 1, part, "vector literals are not supported");
    return;
  }
  require_rule(!source.is_negated || instruction.opcode == add, part, "only add may negate a source");
  if (!has_legal_region(source, instruction.channel_count)) {
    const auto [vertical_stride, width, horizontal_stride] = source.region;
    throw IllegalInstructionError(
        part, fmt::format("the region <{},{},{}> has no legal equivalent at execution size {}",
                          vertical_stride, width, horizontal_stride, instruction.channel_count));
  }
  check_register_operand(source, instruction.channel_count, part);
  check_register_spans(instruction, source_index);
}

void check_destination(const Instruction& instruction) {
  const Operand& destination = instruction.destination;
  const unsigned stride = destination.region.vertical_stride;
  if (stride != 1 && stride != 2 && stride != 4) {
    throw IllegalInstructionError(Part::destination,
                                  fmt::format("destination stride = {}; expected 1, 2 or 4", stride));
  }
  if (instruction.opcode != cmp || !destination.is_null()) {
    check_register_operand(destination, instruction.channel_count, Part::destination);
  }

  unsigned execution_type_size = 2;  // The hardware promotes bytes to words.
  for (unsigned index = 0; index < get_source_count(instruction.opcode); ++index) {
    execution_type_size = std::max(execution_type_size, get_type_size(instruction.sources[index].type));
  }
  const unsigned type_size = get_type_size(destination.type);
  const bool is_byte_copy = type_size == 1 && destination.type == instruction.sources[0].type;
  if (type_size >= execution_type_size || is_byte_copy || instruction.channel_count == 1) return;
  require_rule(
      stride * type_size == execution_type_size && destination.byte_offset % execution_type_size == 0,
      Part::destination,
      fmt::format("a destination narrower than its sources requires the stride <{}> and {}-byte alignment",
                  execution_type_size / type_size, execution_type_size));
}

void check_types(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  if (opcode == mov) return;
  const auto& sources = instruction.sources;
  const bool is_float = sources[0].type == DataType::f;
  if (opcode == mad || opcode == math) {
    require_rule(is_float, Part::first_source, "fma, sqrt, rcp and rsq accept only floats");
  } else {
    const bool accepts_floats = opcode == add || opcode == mul || opcode == sel || opcode == cmp;
    require_rule(accepts_floats || !is_float, Part::first_source,
                 "logic and shift instructions accept only integers");
  }
  for (unsigned index = 0; index < get_source_count(opcode); ++index) {
    require_rule(get_type_size(sources[index].type) > 1, get_source_part(index),
                 "only mov accepts byte operands");
    require_rule((sources[index].type == DataType::f) == is_float, get_source_part(index),
                 "integers and floats cannot be mixed; convert with mov, and write a float literal as 1.0f");
  }
  const DataType result_type = instruction.destination.type;
  require_rule(get_type_size(result_type) > 1, Part::destination, "only mov accepts byte operands");
  require_rule(opcode == cmp || (result_type == DataType::f) == is_float, Part::destination,
               "only mov converts between integers and floats");
  require_rule(opcode != mul || get_type_size(sources[1].type) <= get_type_size(sources[0].type),
               Part::second_source, "the second source of mul must not be wider than the first");
}

void check_mad_operands(const Instruction& instruction) {
  const Operand& destination = instruction.destination;
  require_rule(instruction.channel_count >= 8, Part::opcode, "fma requires execution size 8 or 16");
  require_rule(destination.byte_offset == 0 && destination.region.vertical_stride == 1, Part::destination,
               "fma requires complete registers, without a stride");
  for (unsigned index = 0; index < 3; ++index) {
    const Operand& source = instruction.sources[index];
    require_rule(source.byte_offset == 0 && source.is_packed(instruction.channel_count),
                 get_source_part(index),
                 "fma requires complete registers, without a region; mov the value to a register first");
  }
}

void check_opcode_restrictions(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  const Condition condition = instruction.condition;
  require_rule(instruction.predicate != Predicate::any_of_16, Part::opcode,
               "only a jump may use the any-of-16 predicate");
  require_rule((condition != Condition::none) == (opcode == cmp || opcode == sel), Part::opcode,
               "cmp, min and max require a condition, and no other instruction may have one");
  if (opcode == sel) {
    require_rule(condition == Condition::le || condition == Condition::ge, Part::opcode,
                 "sel is supported only as min and max");
    require_rule(instruction.predicate == Predicate::none, Part::opcode, "min and max cannot be predicated");
  } else if (opcode == cmp) {
    require_rule(!instruction.destination.is_flag(), Part::destination,
                 "the destination of cmp must be null or a general register");
  } else if (opcode == math) {
    const Operand& source = instruction.sources[0];
    require_rule(instruction.destination.region.vertical_stride == 1, Part::destination,
                 "sqrt, rcp and rsq require destination stride 1");
    require_rule(source.is_broadcast() || source.is_packed(instruction.channel_count), Part::first_source,
                 "the source of sqrt, rcp and rsq must be a scalar or consecutive elements");
  } else if (opcode == mad) {
    check_mad_operands(instruction);
  }
}

void check_send(const Instruction& instruction) {
  require_rule(instruction.sources[1].file == RegisterFile::immediate, Part::opcode,
               "a message descriptor must be a literal");
  if (is_end_of_thread(instruction)) {
    return require_rule(instruction.predicate == Predicate::none, Part::opcode, "end cannot be predicated");
  }
  const Message* message = find_message(instruction);
  if (message == nullptr || message->channel_count != instruction.channel_count ||
      instruction.predicate == Predicate::any_of_16) {
    throw IllegalInstructionError(
        Part::opcode,
        fmt::format("message descriptor {:#x} is not supported with this execution size and predicate",
                    instruction.sources[1].immediate));
  }
  const auto check_register_range = [&](const Operand& operand, unsigned register_count, Part part) {
    require_rule(operand.file == RegisterFile::general && operand.byte_offset == 0 &&
                     operand.register_number + register_count <= general_register_count,
                 part,
                 fmt::format("this operand of {} must be {} complete general registers", message->name,
                             register_count));
  };
  check_register_range(instruction.sources[0], message->get_payload_register_count(), Part::first_source);
  if (message->is_store()) {
    require_rule(instruction.destination.is_null(), Part::destination,
                 "the destination of a store must be null");
  } else {
    check_register_range(instruction.destination, message->get_response_register_count(), Part::destination);
  }
}

void check_jump(const Instruction& instruction) {
  const Operand& distance = instruction.sources[1];
  require_rule(instruction.channel_count == 1 && distance.file == RegisterFile::immediate &&
                   distance.immediate % sizeof(Encoding) == 0,
               Part::opcode,
               "a jump requires execution size 1 and a literal distance that is a multiple of 16 bytes");
}

}  // namespace

void require_rule(bool condition, InstructionPart part, std::string_view message) {
  if (!condition) throw IllegalInstructionError(part, std::string(message));
}

void validate_instruction(const Instruction& instruction) {
  require_rule(!instruction.is_predicate_inverted || instruction.predicate != Predicate::none, Part::opcode,
               "predicate inversion requires a predicate");
  if (instruction.opcode == send) return check_send(instruction);
  if (instruction.opcode == jmpi) return check_jump(instruction);
  check_types(instruction);
  for (unsigned index = 0; index < get_source_count(instruction.opcode); ++index)
    check_source(instruction, index);
  check_opcode_restrictions(instruction);
  check_destination(instruction);
}

}  // namespace plumbline::simulators::gen
