#include <fmt/core.h>

#include <cmath>

#include "plumbline/core/random.hpp"
#include "tests/fixtures/directories.hpp"
#include "tests/snapshots/test_helpers.hpp"

namespace plumbline::test {
namespace {

const Bodies expected_bodies{{.position = {0.5, -2, 3}, .mass = 1.5}, {.position = {4, 5e-3, -6}, .mass = 0}};

TEST(TableReader, ReadsCommonDialects) {
  for (const char* text : {
           "m,x,y,z\n1.5,0.5,-2,3\n0,4,5e-3,-6\n",
           "z,y,x,Mass\r\n3,-2,.5,+1.5\r\n-6,0.005,4,0",
           "m,x,y,z\r1.5,0.5,-2,3\r0,4,5e-3,-6\r",
           "\xEF\xBB\xBF\"M\";\"X\";\"Y\";\"Z\"\n1,5;0,5;-2;3\n;;;\n0;4;5,0E-3;-6\n",
           "m,x,y,z\n\"1,5\",\"0,5\",-2,3\n0,4,\"0,005\",-6\n",
           "# m,x,y,z\n1.5 0.5 -2 3\n\n0 4 5e-3 -6 # the light one # really\n#####\n",
           "# x y z in kpc, at rest\n# m x y z\n# made by hand\n 1.5\t0.5\t\t-2 3\n0 4 5e-3 -6\n# the end\n",
           "Run 7 of 9\n\nmass [kg]\tx (m)\ty (m)\tz (m)\tname\n1.5\t0.5\t-2\t3\tthe Sun\n0\t4\t5e-3\t-6\t\n",
           ",name,m,pos_x,pos_y,pos_z,\n0,\"Sun, \"\"the\"\"\",1.5,0.5,-2,3,\n1,Probe #2,0,4,5e-3,-6,\n",
           "m x y z\nkg m m m\n 0.15D+01 0.50d+00-0.20D+01 3.\n 0.0-100 4 0.5D-02-6.0\n",
           "|m|x|y|z|\n|---|---|---|---|\n| 1.5 | 0.5 | \u22122 | 3 |\n| 0 | 4 | 0.005 | -6 |\n",
           "t, type, m, x, y, z\n2, star, 1.5, 0.5, -2, 3\n2.0, gas, 0, 4, 5e-3, -6\n",
       }) {
    SCOPED_TRACE(text);
    EXPECT_NO_THROW(EXPECT_EQ(parse_snapshot(text).bodies, expected_bodies));
  }
}

TEST(TableReader, RejectsInvalidText) {
  for (const auto& [text, expected_message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"", "empty"},
           {"hello\n", "no rows of numbers"},
           {"m,x,y,z\n", "no rows"},
           {"1 2 3 4 5 6 7\n", "--columns"},
           {"0 1 2 3 4 5 6 7\n", "--columns"},
           {"-1 1 2 3 4 5 6 7\n3 1 2 3 4 5 6 7\n", "NBabel"},
           {"x,y,z\n1,2,3\n", "column m is missing; the columns are 'x', 'y', 'z'"},
           {"m,x,y,z,vx,vy\n1,2,3,4,5,6\n", "column vz is missing"},
           {"m,x,y,z,mass\n1,2,3,4,5\n", "two columns contain m"},
           {"m,x,y,z\n1,2,3,4\n\n1,2,3\n", "line 4: the row has 3 values, but the table has 4 columns"},
           {"m,x,y,z\n1,5,2,3,4\n", "line 2: the row has 5 values"},
           {"m,x,y,z\n#DIV/0!,2,3,4\n1,2,3,4\n", "line 2: m = '#DIV/0!'"},
           {"m,x,y,z\n#N/A,#N/A,#N/A,#N/A\n1,2,3,4\n", "line 2: m = '#N/A'"},
           {"m;x;y;z\n1;2;3;4\n#####;2;3;4\n", "line 3: m = '#####'"},
           {"m,x,y,z\n1,,3,4\n", "line 2: x = ''"},
           {"m,x,y,z\n1,2,3,4\n1,2,3x,4\n", "line 3: y = '3x'"},
           {"m,x,y,z\n1,2,nan,4\n", "body 0 has y = nan"},
           {"m,x,y,z\n1,2,1e999,4\n", "body 0 has y = inf"},
           {"m,x,y,z\n-1,2,3,4\n", "body 0 has mass = -1"},
           {"m;x;y;z\n1,234;2;3;4\n", "a decimal or a thousands separator"},
           {"m;x;y;z\n1.234;2,5;3;4\n", "one decimal separator"},
           {"t,m,x,y,z\n0,1,2,3,4\n1,1,2,3,4\n", "the time changes from 0 to 1"},
           {"# G = 1\n# G = 2\nm,x,y,z\n1,2,3,4\n", "both 1 and 2"},
           {"\xFF\xFEm", "UTF-16"},
           {"\x1F\x8B", "gzip"},
       }) {
    SCOPED_TRACE(text);
    expect_parse_error(text, expected_message);
  }
}

TEST(TableReader, ColumnsOptionNamesColumnsAndOverridesHeader) {
  const SnapshotOptions options{.columns = {"_", "x", "y", "z", "m"}};

  EXPECT_EQ(parse_snapshot("2\n7 0.5 -2 3 1.5\n8 4 5e-3 -6 0\n", options).bodies, expected_bodies);
  EXPECT_EQ(parse_snapshot("i m x y z\n7 0.5 -2 3 1.5\n8 4 5e-3 -6 0\n", options).bodies, expected_bodies);
  expect_parse_error("1 2 3 4\n", "names 5", options);
}

TEST(TableReader, ReadsGAndEpsFromComments) {
  for (const char* comments :
       {"# G = 2.5\n# eps = 0.05\n", "# G = 2.5 (from --G), eps = 0.05 (from the file)\n",
        "#G=2.5,eps=5e-2\n# steps = 3, eps2 = 7\n", "# G: 2,5; softening: 0,05\n"}) {
    const Snapshot snapshot = parse_snapshot(std::string(comments) + "m,x,y,z\n1,2,3,4\n");

    ASSERT_TRUE(snapshot.g && snapshot.eps) << comments;
    EXPECT_EQ(snapshot.g->value, 2.5);
    EXPECT_EQ(snapshot.eps->value, 0.05);
  }
}

TEST(TableReader, IgnoresFormulaForG) { EXPECT_FALSE(parse_snapshot("# G = 4 pi^2\nm,x,y,z\n1,2,3,4\n").g); }

TEST(TableReader, DoesNotReadGramUnitAsG) {
  EXPECT_FALSE(parse_snapshot("# mass unit in g = 1.989e43\nm,x,y,z\n1,2,3,4\n").g);
}

TEST(TableReader, LimitsLineLengthToOneMebibyte) {
  const std::string longest_line = "0,4,5e-3,-6" + std::string((1U << 20U) - 11, ' ');
  const std::string first_lines = "m,x,y,z\n1.5,0.5,-2,3\n";

  EXPECT_EQ(parse_snapshot(first_lines + longest_line + "\n").bodies, expected_bodies);
  expect_parse_error(first_lines + longest_line + " \n", "the line at byte 21 is longer than the limit");
  expect_parse_error(longest_line + "\n" + first_lines, "no row of numbers ends within");
}

TEST(TableReader, ExactOptionKeepsEveryDigit) {
  const std::string digits = "0.970004356697345678901234567890123456789012345678901234567890123";

  const Snapshot snapshot = parse_snapshot("m x y z\n+1D0 " + digits + " 0 0\n", {.exact = true});

  EXPECT_EQ(snapshot.exact_bodies.at(0).position.x, digits);
  EXPECT_EQ(snapshot.exact_bodies.at(0).mass, "1e0");
  EXPECT_EQ(snapshot.exact_bodies.at(0).velocity.z, "0");
  EXPECT_EQ(snapshot.bodies.at(0).position.x, 0.970004356697345678901234567890123456789);
}

TEST(TableReader, SetsEpsOnlyIfAllSofteningLengthsAreEqual) {
  const Snapshot uniform = parse_snapshot("m,x,y,z,eps\n1,0,0,0,0.25\n1,1,0,0,0.25\n");
  const Snapshot nonuniform = parse_snapshot("m,x,y,z,eps\n1,0,0,0,0.25\n1,1,0,0,0.5\n");

  EXPECT_EQ(uniform.eps.value().value, 0.25);
  EXPECT_TRUE(uniform.softening.empty());
  EXPECT_FALSE(nonuniform.eps);
  EXPECT_EQ(nonuniform.softening, (std::vector{0.25, 0.5}));
}

TEST(TableReader, PreservesOrderValuesAndLineNumbersAcrossChunks) {
  Random random(1);
  Bodies bodies(30000);
  std::string text = "m,x,y,z,vx,vy,vz\n";
  for (auto& [position, velocity, mass] : bodies) {
    position = random.sample_log_uniform(-300, 300) * random.sample_unit_vector();
    velocity = random.sample_unit_vector();
    mass = random.sample_uniform();
    text += fmt::format("{},{},{},{},{},{},{}\n", mass, position.x, position.y, position.z, velocity.x,
                        velocity.y, velocity.z);
  }
  const TemporaryDirectory directory;

  EXPECT_TRUE(read_snapshot(directory.write("large.csv", text)).bodies == bodies);
  expect_read_error(directory.write("truncated.csv", text + "1,2"), "truncated.csv: line 30002");
}

TEST(TableReader, ReadsResultsWithNanAndWithoutBodies) {
  const TemporaryDirectory directory;

  const Field with_header = read_results(directory.write("a.csv", "id,ax,ay,az,potential\n0,1,NaN,3,-4\n"));
  const Field without_header = read_results(directory.write("b.txt", "1 2 3\n"));

  EXPECT_TRUE(std::isnan(with_header.acceleration.at(0).y));
  EXPECT_EQ(with_header.potential, std::vector{-4.0});
  EXPECT_EQ(without_header.acceleration, (std::vector<Vec3>{{1, 2, 3}}));
}

TEST(TableReader, ReadsThirdPartyNbabelFiles) {
  const auto directory = find_shared_path("snapshots/nbabel");
  if (!directory) GTEST_SKIP() << requires_shared_directory;

  EXPECT_EQ(read_snapshot(*directory / "input128").bodies.size(), 128);
  EXPECT_EQ(read_snapshot(*directory / "input1k").bodies.size(), 1024);
}

TEST(ReadSnapshot, RejectsMissingFileDirectoryAndDevice) {
  const TemporaryDirectory directory;

  expect_read_error(directory.path() / "missing", "missing: cannot read");
  expect_read_error(directory.path(), "directory");
  expect_read_error("/dev/zero", "a device");
}

}  // namespace
}  // namespace plumbline::test
