#include <cstdint>

#include "tests/fixtures/directories.hpp"
#include "tests/snapshots/test_helpers.hpp"

namespace plumbline::test {
namespace {

using std::endian;
using testing::ElementsAre;

/// Stores three_moving_bodies with the types 0, 1 and 4. The mass of type 1 is in the header.
struct GadgetWriter {
  endian byte_order = endian::little;
  bool has_labels = false;
  bool is_double_precision = false;
  bool has_gadget4_header = false;
  double part_count = 1;
  double redshift = 0;
  double box_size = 0;
  double declared_type1_count = 1;

  std::string encode_record(const std::string& bytes) const {
    const std::string length = encode_values<std::uint32_t>({static_cast<double>(bytes.size())}, byte_order);
    return length + bytes + length;
  }

  std::string encode_block(const std::string& label, const std::string& bytes) const {
    const std::string label_record =
        encode_record(label + encode_values<std::uint32_t>({bytes.size() + 8.0}, byte_order));
    return (has_labels ? label_record : "") + encode_record(bytes);
  }

  std::string encode_floats(std::initializer_list<double> values) const {
    return is_double_precision ? encode_values<double>(values, byte_order)
                               : encode_values<float>(values, byte_order);
  }

  std::string encode_header() const {
    const std::initializer_list<double> counts{1, declared_type1_count, 0, 0, 1, 0};
    const std::initializer_list<double> total_counts{part_count, part_count, 0, 0, part_count, 0};
    const std::string masses_and_time = encode_values<double>({0, 0.25, 0, 0, 0, 0, 1, redshift}, byte_order);
    const std::string box = encode_values<double>({box_size}, byte_order);
    if (has_gadget4_header) {
      return encode_values<std::int64_t>(counts, byte_order) +
             encode_values<std::int64_t>(total_counts, byte_order) + masses_and_time + box +
             encode_values<std::int32_t>({part_count, 0, 0, 0, 0, 0}, byte_order);
    }
    return encode_values<std::int32_t>(counts, byte_order) + masses_and_time + std::string(8, '\0') +
           encode_values<std::int32_t>(total_counts, byte_order) +
           encode_values<std::int32_t>({0, part_count}, byte_order) + box + std::string(120, '\0');
  }

  std::string encode_file() const {
    return encode_block("HEAD", encode_header()) +
           encode_block("POS ", encode_floats({1, 2, 3, -1, -2, -3, 7, 8, 9})) +
           encode_block("VEL ", encode_floats({4, 5, 6, -4, -5, -6, 0, 1, 0})) +
           encode_block("ID  ", encode_values<std::uint32_t>({3, 2, 1}, byte_order)) +
           encode_block("MASS", encode_floats({0.5, 2}));
  }
};

TEST(GadgetBinaryReader, ReadsEveryDialectAndDetectsTruncation) {
  for (int dialect_bits = 0; dialect_bits < 16; ++dialect_bits) {
    const GadgetWriter writer{.byte_order = (dialect_bits & 1) != 0 ? endian::big : endian::little,
                              .has_labels = (dialect_bits & 2) != 0,
                              .is_double_precision = (dialect_bits & 4) != 0,
                              .has_gadget4_header = (dialect_bits & 8) != 0};
    const std::string file = writer.encode_file();

    const Snapshot snapshot = parse_snapshot(file);

    EXPECT_EQ(snapshot.bodies, three_moving_bodies) << dialect_bits;
    EXPECT_THAT(snapshot.type, ElementsAre(0, 1, 4));
    expect_truncation_errors(file, 8);
  }
}

TEST(GadgetBinaryReader, ReadsGadget4HeaderWithTwoParticleTypes) {
  const GadgetWriter writer;
  const std::string header = encode_values<std::int64_t>({0, 1, 0, 1}) +
                             encode_values<double>({0, 0.5, 0, 0, 0}) + std::string(24, '\0');

  const Snapshot snapshot =
      parse_snapshot(writer.encode_record(header) + writer.encode_record(writer.encode_floats({1, 2, 3})) +
                     writer.encode_record(writer.encode_floats({4, 5, 6})) +
                     writer.encode_record(encode_values<std::uint32_t>({1})));

  EXPECT_THAT(snapshot.bodies, ElementsAre(three_moving_bodies[0]));
}

TEST(GadgetBinaryReader, FindsAccelerationsWithAndWithoutLabels) {
  for (const GadgetWriter& writer : {GadgetWriter{}, GadgetWriter{.has_labels = true}}) {
    const std::string file = writer.encode_file() + writer.encode_block("U   ", writer.encode_floats({9})) +
                             writer.encode_block("POT ", writer.encode_floats({-1, -2, -3})) +
                             writer.encode_block("ACCE", writer.encode_floats({0, 0, 0, 0, 0, 0, 1, 2, 4}));

    const Field field = parse_snapshot(file, {.stored_field = true}).stored_field;

    EXPECT_EQ(field.acceleration.at(2), (Vec3{1, 2, 4}));
    EXPECT_EQ(field.potential.size(), writer.has_labels ? 3 : 0);
    EXPECT_TRUE(parse_snapshot(file).stored_field.acceleration.empty());
  }
}

TEST(GadgetBinaryReader, RejectsPeriodicAndComovingSnapshotsUnlessIsolated) {
  expect_parse_error(GadgetWriter{.box_size = 100}.encode_file(), "periodic");
  expect_parse_error(GadgetWriter{.redshift = 3}.encode_file(), "comoving");
  EXPECT_EQ(
      parse_snapshot(GadgetWriter{.redshift = 3, .box_size = 100}.encode_file(), {.isolated = true}).bodies,
      three_moving_bodies);
}

TEST(GadgetBinaryReader, RejectsInconsistentCounts) {
  expect_parse_error(GadgetWriter{.declared_type1_count = 2}.encode_file(), "POS block has 36 bytes");
  expect_parse_error(GadgetWriter{.declared_type1_count = 2e9}.encode_file(), "do not fit");
  expect_parse_error(GadgetWriter{.part_count = 2}.encode_file(), "one of 2 parts");
}

TEST(GadgetBinaryReader, ReadsAllPartsOfMultiFileSnapshot) {
  const TemporaryDirectory directory;
  const std::string valid_part = GadgetWriter{.part_count = 2}.encode_file();
  const auto second_part_path = directory.write("snap_003.1", valid_part);

  expect_read_error(second_part_path, "snap_003.0 is missing");
  directory.write("snap_003.0", valid_part.substr(0, 300));
  expect_read_error(second_part_path, "part snap_003.0: truncated");
  directory.write("snap_003.0", GadgetWriter{.part_count = 3}.encode_file());
  expect_read_error(second_part_path, "belong to different snapshots");
  directory.write("snap_003.0", valid_part);
  EXPECT_THAT(read_snapshot(second_part_path).type, ElementsAre(0, 1, 4, 0, 1, 4));
}

TEST(GadgetBinaryReader, ReadsThirdPartyFile) {
  const auto path = find_shared_path("snapshots/gadget-binary/gassphere_littleendian.gadget2");
  if (!path) GTEST_SKIP() << requires_shared_directory;

  EXPECT_EQ(read_snapshot(*path).type, std::vector<std::uint8_t>(1472, 0));
}

}  // namespace
}  // namespace plumbline::test
