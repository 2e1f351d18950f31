#include <cstdint>

#include "tests/fixtures/directories.hpp"
#include "tests/snapshots/test_helpers.hpp"

namespace plumbline::test {
namespace {

using std::endian;
using testing::ElementsAre;

/// Stores three_moving_bodies as one gas, one dark matter and one star particle.
template <class Coordinate = float>
std::string make_tipsy_file(endian byte_order, std::initializer_list<double> header_padding = {0}) {
  const auto encode_record = [&](std::size_t body_index, std::initializer_list<double> extra_values) {
    const auto& [position, velocity, mass] = three_moving_bodies[body_index];
    return encode_values<float>({mass}, byte_order) +
           encode_values<Coordinate>({position.x, position.y, position.z, velocity.x, velocity.y, velocity.z},
                                     byte_order) +
           encode_values<float>(extra_values, byte_order);
  };
  return encode_values<double>({0.5}, byte_order) + encode_values<std::int32_t>({3, 3, 1, 1, 1}, byte_order) +
         encode_values<std::int32_t>(header_padding, byte_order) + encode_record(0, {9, 9, 0.125, 9, 9}) +
         encode_record(1, {0.25, 9}) + encode_record(2, {9, 9, 0.5, 9});
}

TEST(TipsyReader, ReadsEveryDialect) {
  for (const std::string& file :
       {make_tipsy_file(endian::little), make_tipsy_file(endian::big), make_tipsy_file(endian::little, {}),
        make_tipsy_file<double>(endian::big)}) {
    const Snapshot snapshot = parse_snapshot(file);

    EXPECT_EQ(snapshot.bodies, three_moving_bodies);
    EXPECT_THAT(snapshot.softening, ElementsAre(0.125, 0.25, 0.5));
    EXPECT_THAT(snapshot.type, ElementsAre(0, 1, 4));
  }
}

TEST(TipsyReader, DoesNotReadBonsaiIdentifiersAsSoftening) {
  EXPECT_TRUE(parse_snapshot(make_tipsy_file(endian::little, {2})).softening.empty());
}

TEST(TipsyReader, RejectsCorruptFiles) {
  std::string file = make_tipsy_file(endian::big);

  expect_truncation_errors(file, 16);
  expect_parse_error(file + "x", "inconsistent");
  file[11] = 4;  // The low byte of the total body count.
  expect_parse_error(file, "do not sum to 4");
}

TEST(TipsyReader, ReadsThirdPartyFile) {
  const auto path = find_shared_path("snapshots/tipsy/model3_child_compact.tipsy");
  if (!path) GTEST_SKIP() << requires_shared_directory;

  const Snapshot snapshot = read_snapshot(*path);

  EXPECT_EQ(std::ranges::count(snapshot.type, 1), 20000);
  EXPECT_EQ(std::ranges::count(snapshot.type, 4), 2000);
}

}  // namespace
}  // namespace plumbline::test
