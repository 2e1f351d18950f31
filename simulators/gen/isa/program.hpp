#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "simulators/gen/isa/encoding.hpp"

namespace plumbline::simulators::gen {

/// Machine code, its dispatch parameters and its debug information.
struct Program {
  std::vector<Encoding> code;
  unsigned threads_per_group = 1;

  /// The constant buffer. Thread t of a group receives slice t of it, in the registers from r1.
  std::vector<std::uint32_t> curbe;
  unsigned curbe_register_count = 0;  ///< The size of one thread's slice of `curbe`, in registers.

  // The remaining members are debug information, which is used only in error messages.
  std::string file_name;
  std::vector<unsigned> line_numbers;  ///< The source line of each instruction in `code`.
  std::array<std::string, general_register_count> register_names;
};

/// The instructions in the byte order that the hardware reads.
std::string serialize_machine_code(const Program& program);

}  // namespace plumbline::simulators::gen
