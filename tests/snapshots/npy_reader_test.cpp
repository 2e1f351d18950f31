#include <cstdint>

#include "tests/snapshots/test_helpers.hpp"

namespace plumbline::test {
namespace {

std::string make_npy_file(const std::string& dictionary, const std::string& data) {
  return std::string("\x93NUMPY\x01\0", 8) +
         encode_values<std::uint16_t>({static_cast<double>(dictionary.size())}) + dictionary + data;
}

const SnapshotOptions four_columns{.columns = {"m", "x", "y", "z"}};
const Bodies expected_bodies{{.position = {2, 3, 4}, .mass = 1}, {.position = {6, 7, 8}, .mass = 5}};

TEST(NpyReader, RejectsOversizedHeader) {
  expect_parse_error(std::string("\x93NUMPY\x02\0", 8) + encode_values<std::uint32_t>({4e9}),
                     "the limit is 1048576");
}

TEST(NpyReader, ReadsEveryLayoutAndNumberTypeAndDetectsTruncation) {
  const std::initializer_list<double> row_major{1, 2, 3, 4, 5, 6, 7, 8};
  const std::initializer_list<double> column_major{1, 5, 2, 6, 3, 7, 4, 8};
  for (const std::string& file : {
           make_npy_file("{'descr': '<f8', 'fortran_order': False, 'shape': (2, 4), }\n",
                         encode_values<double>(row_major)),
           make_npy_file("{'descr': '>f4', 'fortran_order': False, 'shape': (2L, 4L)}",
                         encode_values<float>(row_major, std::endian::big)),
           make_npy_file("{'shape': (2, 4), 'descr': '<i8', 'fortran_order': True}",
                         encode_values<std::int64_t>(column_major)),
           make_npy_file("{'descr': '<f8', 'fortran_order': False, 'shape': (4, 2)}",
                         encode_values<double>(column_major)),
       }) {
    EXPECT_EQ(parse_snapshot(file, four_columns).bodies, expected_bodies);
    expect_truncation_errors(file, 6, four_columns);
  }
}

TEST(NpyReader, UsesFieldNamesOfStructuredArray) {
  const std::string file = make_npy_file(
      "{'descr': [('name', '<U1'), ('mass', '<f4'), ('pos', '<f8', (3,))], 'fortran_order': False, "
      "'shape': (2,), }",
      "abcd" + encode_values<float>({1}) + encode_values<double>({2, 3, 4}) + "efgh" +
          encode_values<float>({5}) + encode_values<double>({6, 7, 8}));

  EXPECT_EQ(parse_snapshot(file).bodies, expected_bodies);
}

TEST(NpyReader, RejectsInvalidArrays) {
  const std::string row = encode_values<double>({1, 2, 3, 4});

  expect_parse_error(make_npy_file("{'descr': '<f8', 'shape': (1, 4)}", row), "--columns");
  expect_parse_error(make_npy_file("{'descr': '<f8', 'shape': (4,)}", row), "1 dimensions", four_columns);
  expect_parse_error(make_npy_file("{'descr': '<f8', 'shape': (1, 4)}", row + row), "inconsistent",
                     four_columns);
  expect_parse_error(make_npy_file("{'descr': '<f8', 'shape': (99999999999, 4)}", row), "truncated",
                     four_columns);
  expect_parse_error(make_npy_file("{'descr': '<c8', 'shape': (1, 4)}", row), "type c8", four_columns);
  expect_parse_error(make_npy_file("{'descr': '|O', 'shape': (1, 4)}", row), "pickled", four_columns);
  expect_parse_error(make_npy_file("{'descr': 8}", row), "cannot parse the .npy header", four_columns);
}

}  // namespace
}  // namespace plumbline::test
