// The interpreter. An instruction of 16 channels is executed as two vectors of 8 lanes, which `half` (0 or 1)
// selects. Bit c of a channel mask is set if channel c is enabled.
#include "simulators/gen/emulator/hardware_thread.hpp"

#include <cstring>

#include "simulators/gen/emulator/initialization_tracker.hpp"
#include "simulators/gen/emulator/lane_arithmetic.hpp"

namespace plumbline::simulators::gen {
namespace {

constexpr unsigned full_lane_mask = 0xFF;
constexpr Lanes lane_bits{1, 2, 4, 8, 16, 32, 64, 128};

class HardwareThread {
 public:
  explicit HardwareThread(const ThreadContext& context)
      : context_(context), initialization_tracker_(context.program, context.thread_index) {
    // The dwords of r0 that hold the group ID.
    constexpr std::array<unsigned, 3> group_id_dword_indices{1, 6, 7};
    for (unsigned axis = 0; axis < 3; ++axis) {
      write_value<std::uint32_t>(4 * group_id_dword_indices[axis], context.group_id[axis]);
    }
    std::ranges::copy(std::as_bytes(context.program.get_curbe_slice(context.thread_index)),
                      &registers_[register_bytes]);
  }

  ExecutionCounts execute_program() {
    const DecodedInstruction* const instructions = context_.program.instructions.data();
    ExecutionCounts counts;
    for (std::size_t index = 0;;) {
      const DecodedInstruction& instruction = instructions[index];
      const unsigned channel_mask = compute_channel_mask(instruction);
      initialization_tracker_.track_instruction(index, channel_mask);
      ++counts.instruction_count;
      if (instruction.opcode == Opcode::jmpi && channel_mask != 0) {
        if (counts.instruction_count > context_.max_instruction_count && instruction.target_index <= index) {
          context_.throw_infinite_loop_fault(index);
        }
        index = instruction.target_index;
        continue;
      }
      if (instruction.opcode == Opcode::send) {
        ++counts.send_count;
        if (instruction.message == nullptr) return counts;
        execute_send(instruction, channel_mask, index);
      } else {
        execute_arithmetic(instruction, channel_mask);
      }
      ++index;
    }
  }

 private:
  template <class Value>
  Value read_value(unsigned address) const {
    Value value;
    std::memcpy(&value, &registers_[address], sizeof value);
    return value;
  }

  template <class Value>
  void write_value(unsigned address, Value value) {
    std::memcpy(&registers_[address], &value, sizeof value);
  }

  unsigned compute_channel_mask(const DecodedInstruction& instruction) const {
    const unsigned full_mask = (1U << instruction.channel_count) - 1;
    if (instruction.predicate == Predicate::none) return full_mask;
    unsigned flags = read_value<std::uint16_t>(get_flag_address(instruction.flag_index));
    if (instruction.predicate == Predicate::any_of_16) flags = flags != 0 ? full_mask : 0;
    return (instruction.is_predicate_inverted ? ~flags : flags) & full_mask;
  }

  /// Reads the element of `type` at `address`, and sign- or zero-extends it to 32 bits.
  std::uint32_t read_element(unsigned address, DataType type) const {
    const unsigned unused_bit_count = 32 - 8 * get_type_size(type);
    const std::uint32_t left_aligned = read_value<std::uint32_t>(address) << unused_bit_count;
    return is_signed_integer(type) ? static_cast<std::int32_t>(left_aligned) >> unused_bit_count
                                   : left_aligned >> unused_bit_count;
  }

  Lanes read_packed_lanes(const DecodedOperand& source, unsigned half) const {
    return read_value<Lanes>(source.addresses[0] + half * register_bytes);
  }

  /// Lanes beyond the execution size have unspecified values.
  Lanes read_lanes(const DecodedOperand& source, unsigned half) const {
    if (source.pattern == AccessPattern::packed) return read_packed_lanes(source, half);
    if (source.pattern == AccessPattern::broadcast)
      return Lanes{} + read_value<std::uint32_t>(source.addresses[0]);
    if (source.pattern == AccessPattern::immediate) return Lanes{} + source.immediate;
    return generate_lanes(
        [&](unsigned lane) { return read_element(source.addresses[half * lane_count + lane], source.type); });
  }

  void write_lanes(const DecodedOperand& destination, unsigned half, Lanes values, unsigned lane_mask) {
    if (destination.pattern == AccessPattern::packed) {
      const unsigned address = destination.addresses[0] + half * register_bytes;
      if (lane_mask == full_lane_mask) return write_value(address, values);
      const auto blend_mask = Lanes((lane_bits & lane_mask) != 0);
      write_value(address, (values & blend_mask) | (read_value<Lanes>(address) & ~blend_mask));
    } else if (destination.pattern == AccessPattern::scattered) {
      scatter_lanes(destination, half, std::bit_cast<std::array<std::uint32_t, lane_count>>(values),
                    lane_mask);
    }
  }

  [[gnu::noinline]] void scatter_lanes(const DecodedOperand& destination, unsigned half,
                                       const std::array<std::uint32_t, lane_count>& values,
                                       unsigned lane_mask) {
    for (unsigned lane = 0; lane < lane_count; ++lane) {
      if ((lane_mask >> lane & 1U) == 0) continue;
      std::memcpy(&registers_[destination.addresses[half * lane_count + lane]], &values[lane],
                  get_type_size(destination.type));
    }
  }

  /// Computes both halves before it writes either, because the destination may overlap a source.
  template <class Operation>
  void apply_operation(const DecodedInstruction& instruction, unsigned channel_mask,
                       const Operation& compute_half) {
    const Lanes lower_half = compute_half(0);
    if (instruction.channel_count > lane_count) {
      write_lanes(instruction.destination, 1, compute_half(1), channel_mask >> lane_count);
    }
    write_lanes(instruction.destination, 0, lower_half, channel_mask & full_lane_mask);
  }

  template <class Operation>
  void apply_binary_operation(const DecodedInstruction& instruction, unsigned channel_mask,
                              const Operation& compute_result) {
    apply_operation(instruction, channel_mask, [&](unsigned half) {
      return compute_result(read_lanes(instruction.sources[0], half),
                            read_lanes(instruction.sources[1], half));
    });
  }

  void execute_arithmetic(const DecodedInstruction& instruction, unsigned channel_mask) {
    const std::array<DecodedOperand, 3>& sources = instruction.sources;
    const FloatModel& float_model = context_.dispatch.float_model;
    const bool is_float = sources[0].type == DataType::f;
    if (instruction.opcode == Opcode::mad) {
      apply_operation(instruction, channel_mask, [&](unsigned half) {
        return multiply_add(read_packed_lanes(sources[0], half), read_packed_lanes(sources[1], half),
                            read_packed_lanes(sources[2], half), float_model);
      });
    } else if (instruction.opcode == Opcode::add && is_float) {
      const auto unpack_term = [](Lanes bits, const DecodedOperand& source) {
        return unpack_floats(bits ^ (source.is_negated ? sign_bit : 0));
      };
      apply_binary_operation(instruction, channel_mask, [&](Lanes a, Lanes b) {
        return pack_floats(unpack_term(a, sources[0]) + unpack_term(b, sources[1]));
      });
    } else if (instruction.opcode == Opcode::mul && is_float) {
      apply_binary_operation(instruction, channel_mask, [](Lanes a, Lanes b) {
        return pack_floats(unpack_floats(a) * unpack_floats(b));
      });
    } else if (instruction.opcode == Opcode::math) {
      apply_operation(instruction, channel_mask, [&](unsigned half) {
        return evaluate_math_function(instruction.math_function, read_lanes(sources[0], half), float_model);
      });
    } else if (instruction.opcode == Opcode::cmp) {
      execute_comparison(instruction, channel_mask);
    } else if (instruction.opcode != Opcode::jmpi) {
      apply_operation(instruction, channel_mask,
                      [&](unsigned half) { return compute_move_or_integer_result(instruction, half); });
    }
  }

  void execute_comparison(const DecodedInstruction& instruction, unsigned channel_mask) {
    const std::array<DecodedOperand, 3>& sources = instruction.sources;
    unsigned flags = 0;
    apply_operation(instruction, channel_mask, [&](unsigned half) {
      const Lanes result = compare_lanes(instruction.condition, read_lanes(sources[0], half), sources[0].type,
                                         read_lanes(sources[1], half), sources[1].type);
      const Lanes flag_bits = (result & lane_bits) << half * lane_count;
      for (unsigned lane = 0; lane < lane_count; ++lane) flags |= flag_bits[lane];
      return result;
    });
    const unsigned address = get_flag_address(instruction.flag_index);
    write_value<std::uint16_t>(address,
                               (read_value<std::uint16_t>(address) & ~channel_mask) | (flags & channel_mask));
  }

  /// Implements mov and sel for every type, and all integer arithmetic.
  Lanes compute_move_or_integer_result(const DecodedInstruction& instruction, unsigned half) const {
    using enum Opcode;
    const Opcode opcode = instruction.opcode;
    const std::array<DecodedOperand, 3>& sources = instruction.sources;
    const Lanes a = read_lanes(sources[0], half);
    if (opcode == bit_not) return ~a;
    if (opcode == mov) {
      const DataType result_type = instruction.destination.type;
      if ((sources[0].type == DataType::f) == (result_type == DataType::f)) return a;
      return generate_lanes(
          [&](unsigned lane) { return convert_element(a[lane], sources[0].type, result_type); });
    }
    const Lanes b = read_lanes(sources[1], half);
    if (opcode == add) return (sources[0].is_negated ? -a : a) + (sources[1].is_negated ? -b : b);
    if (opcode == mul) return a * (get_type_size(sources[1].type) == 4 ? b & 0xFFFFU : b);
    if (opcode == bit_and) return a & b;
    if (opcode == bit_or) return a | b;
    if (opcode == bit_xor) return a ^ b;
    if (opcode == shl) return a << (b & 31U);
    if (opcode != sel) return shift_lanes_right(opcode, a, sources[0].type, b);
    const Lanes b_is_nan = compare_lanes(Condition::ne, b, sources[1].type, b, sources[1].type);
    return (compare_lanes(instruction.condition, a, sources[0].type, b, sources[1].type) | b_is_nan) != 0 ? a
                                                                                                          : b;
  }

  [[gnu::noinline]] void execute_send(const DecodedInstruction& send, unsigned channel_mask,
                                      std::size_t instruction_index) {
    const Message& message = *send.message;
    const std::span<std::uint32_t> buffer = context_.dispatch.buffers[send.buffer_index].dwords;
    const unsigned payload_address = send.sources[0].addresses[0];
    const unsigned row_bytes = 4 * message.channel_count;
    const bool is_store = message.is_store();
    const unsigned data_address = is_store ? payload_address + row_bytes : send.destination.addresses[0];
    // The offsets are copied, because the response may overwrite the payload.
    const auto buffer_offsets = read_value<std::array<std::uint32_t, max_channel_count>>(payload_address);
    for (unsigned remaining_mask = channel_mask; remaining_mask != 0; remaining_mask &= remaining_mask - 1) {
      const unsigned channel = std::countr_zero(remaining_mask);
      const std::uint64_t byte_offset = std::uint64_t{buffer_offsets[channel]} * message.address_unit_bytes;
      if (byte_offset % 4 != 0 || byte_offset / 4 + message.dwords_per_channel > buffer.size()) {
        context_.throw_access_fault(instruction_index, channel, byte_offset);
      }
      for (unsigned row = 0; row < message.dwords_per_channel; ++row) {
        std::uint32_t& dword = buffer[byte_offset / 4 + row];
        const unsigned address = data_address + row * row_bytes + 4 * channel;
        // A store that leaves the value unchanged does not count as a race.
        if (is_store && dword == read_value<std::uint32_t>(address)) continue;
        if (context_.race_detector != nullptr) context_.check_data_race(instruction_index, dword);
        if (is_store) {
          dword = read_value<std::uint32_t>(address);
        } else {
          write_value(address, dword);
        }
      }
    }
  }

  const ThreadContext& context_;
  InitializationTracker initialization_tracker_;
  /// Padded so that a full vector can be read at the last address.
  alignas(register_bytes) std::array<std::byte, flag_registers_address + 2 * register_bytes> registers_{};
};

#ifdef __x86_64__
[[gnu::target("avx2,fma"), gnu::flatten]] ExecutionCounts run_with_avx2(const ThreadContext& context) {
  return HardwareThread(context).execute_program();
}
#endif

}  // namespace

ExecutionCounts run_hardware_thread(const ThreadContext& context) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return run_with_avx2(context);
#endif
  return HardwareThread(context).execute_program();
}

}  // namespace plumbline::simulators::gen
