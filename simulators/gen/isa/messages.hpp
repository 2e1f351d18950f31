#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "simulators/gen/isa/instruction.hpp"

// The messages of the `send` instruction. Its second source is an immediate message descriptor.
namespace plumbline::simulators::gen {

/// A gather or scatter request to the data cache. The payload starts with one address per channel. The data,
/// which is in the response or follows the addresses, contains dword 0 of every channel, then dword 1, etc.
struct Message {
  std::string_view name;
  SharedFunction shared_function;
  std::uint32_t descriptor;  ///< The low byte, which contains the binding index, is zero here.
  unsigned channel_count;
  unsigned dwords_per_channel;  ///< The number of consecutive dwords that each channel reads or writes.
  unsigned address_unit_bytes;

  constexpr unsigned get_payload_register_count() const { return descriptor >> 25U & 0xFU; }
  constexpr unsigned get_response_register_count() const { return descriptor >> 20U & 0x1FU; }
  constexpr bool is_store() const { return get_response_register_count() == 0; }
};

inline constexpr std::array supported_messages = std::to_array<Message>({
    {"DwordLoad8", SharedFunction::data_cache, 0x0210C200, 8, 1, 4},
    {"DwordLoad16", SharedFunction::data_cache, 0x0420C300, 16, 1, 4},
    {"DwordStore8", SharedFunction::data_cache, 0x0402C200, 8, 1, 4},
    {"DwordStore16", SharedFunction::data_cache, 0x0802C300, 16, 1, 4},
    {"UntypedRead8x4", SharedFunction::data_cache_1, 0x02406000, 8, 4, 1},
    {"UntypedRead16x4", SharedFunction::data_cache_1, 0x04805000, 16, 4, 1},
    {"UntypedWrite16x2", SharedFunction::data_cache_1, 0x0C025C00, 16, 2, 1},
});

inline constexpr std::uint32_t end_of_thread_descriptor = 0x82000010;
inline constexpr std::uint32_t binding_index_mask = 0xFF;

/// The binding index of the first buffer of a dispatch.
inline constexpr unsigned first_binding_index = 0x38;

inline unsigned get_binding_index(const Instruction& send) {
  return send.sources[1].immediate & binding_index_mask;
}

inline bool is_end_of_thread(const Instruction& instruction) {
  return instruction.opcode == Opcode::send &&
         instruction.shared_function == SharedFunction::thread_spawner &&
         instruction.sources[1].immediate == end_of_thread_descriptor;
}

/// Returns null unless `instruction` sends one of supported_messages.
inline const Message* find_message(const Instruction& instruction) {
  for (const Message& message : supported_messages) {
    if (instruction.opcode == Opcode::send && message.shared_function == instruction.shared_function &&
        message.descriptor == (instruction.sources[1].immediate & ~binding_index_mask)) {
      return &message;
    }
  }
  return nullptr;
}

}  // namespace plumbline::simulators::gen
