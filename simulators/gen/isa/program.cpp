#include "simulators/gen/isa/program.hpp"

#include <bit>

namespace plumbline::simulators::gen {

std::string serialize_machine_code(const Program& program) {
  static_assert(std::endian::native == std::endian::little, "GEN code and registers are little-endian");
  return {reinterpret_cast<const char*>(program.code.data()), program.code.size() * sizeof(Encoding)};
}

}  // namespace plumbline::simulators::gen
