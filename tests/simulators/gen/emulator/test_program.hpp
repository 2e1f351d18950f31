#pragma once

#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "simulators/gen/assembler/assembler.hpp"
#include "simulators/gen/emulator/emulator.hpp"

namespace plumbline::simulators::gen {

using Dwords = std::vector<std::uint32_t>;

/// Assembles `statements` from line 2. Before them, register I contains 0 to 15 and every element of `out` is
/// 99. After them, `out` is stored in the first 16 dwords of buffer B.
inline Program make_test_program(const std::string& statements) {
  return assemble_source(
      "curbe I[2] = {{0,1,2,3,4,5,6,7}, {8,9,10,11,12,13,14,15}} reg address[2] reg out[2] reg a[8] reg b[2] "
      "bind B 0x38 begin: mov(16) address.u, I.u mov(16) out.u, 99\n" +
          statements + "\nsend DwordStore16(B), null.u, address.u end",
      "k.gen");
}

/// Runs `program` on one buffer that initially contains 100 to 163, and returns the buffer.
inline Dwords run_program(const Program& program, Dispatch dispatch = {}) {
  Dwords memory(64);
  std::ranges::iota(memory, 100);
  dispatch.buffers = {{"data", memory}};
  Emulator(program).run_dispatch(dispatch);
  return memory;
}

/// Returns the first `element_count` elements of `out`.
inline Dwords run_statements(const std::string& statements, std::size_t element_count = 4,
                             const FloatModel& float_model = {}) {
  Dwords memory = run_program(make_test_program(statements), {.float_model = float_model});
  memory.resize(element_count);
  return memory;
}

}  // namespace plumbline::simulators::gen
