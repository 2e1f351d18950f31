#include "workflows/oracle/table_output.hpp"

#include <fmt/core.h>

#include <ostream>

#include "support/files.hpp"

namespace plumbline::oracle {

void append_invariant_comments(const BasicInvariants<std::string>& invariants, CsvTable& table) {
  table.comments.push_back("energy = " + invariants.energy);
  const auto append_vector = [&](const char* name, const Vector3<std::string>& a) {
    table.comments.push_back(fmt::format("{} = ({}, {}, {})", name, a.x, a.y, a.z));
  };
  append_vector("momentum", invariants.momentum);
  append_vector("angular momentum", invariants.angular_momentum);
  append_vector("centre of mass", invariants.center_of_mass);
}

void write_table(const std::filesystem::path& path, const CsvTable& table) {
  write_file(path, [&](std::ostream& stream) {
    stream << table.header << '\n';
    for (const std::string& comment : table.comments) stream << "# " << comment << '\n';
    for (const std::string& row : table.rows) stream << row << '\n';
  });
}

}  // namespace plumbline::oracle
