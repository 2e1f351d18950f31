#include <fmt/core.h>

#include "model/initial_conditions.hpp"
#include "oracle/numbers/decimal.hpp"
#include "snapshots/snapshot.hpp"
#include "support/text.hpp"
#include "tests/fixtures/directories.hpp"
#include "tests/fixtures/program.hpp"
#include "tests/oracle/fixtures.hpp"

namespace plumbline::oracle {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::StartsWith;
using Strings = std::vector<std::string>;

constexpr const char* pair_table = "m,x,y,z\n1,0,0,0\n4,2,0,0\n";
constexpr const char* circle_table = "m,x,y,z,vx,vy,vz\n1,0,0,0,0,0,0\n0,1,0,0,0,1,0\n";

std::string format_snapshot(const Bodies& bodies) {
  std::string text = "m,x,y,z,vx,vy,vz\n";
  for (const auto& [x, v, mass] : bodies)
    text += fmt::format("{},{},{},{},{},{},{}\n", mass, x.x, x.y, x.z, v.x, v.y, v.z);
  return text;
}

double parse_value_after(const std::string& text, const std::string& label) {
  return std::stod(text.substr(text.find(label) + label.size()));
}

class OracleCommand : public testing::Test {
 protected:
  ProcessResult run_oracle(const std::string& snapshot, Strings flags = {}) {
    directory.write("in.csv", snapshot);
    flags.insert(flags.begin(), {"oracle", "in.csv", "--out", "out.csv"});
    return test::run_plumbline(flags, directory.path());
  }

  /// The cells of the output, without the header and the comments.
  std::vector<Strings> read_rows() const {
    std::vector<Strings> rows;
    for (const std::string& line : split_lines(directory.read("out.csv"))) {
      if (!line.starts_with('#')) rows.push_back(split_text(line, ','));
    }
    return {rows.begin() + 1, rows.end()};
  }

  test::TemporaryDirectory directory;
};

TEST_F(OracleCommand, WritesFieldAndPrintsLaw) {
  const ProcessResult result = run_oracle(pair_table, {"--G", "2"});

  ASSERT_EQ(result.exit_status, 0) << result.standard_error;
  EXPECT_THAT(directory.read("out.csv"), StartsWith("ax,ay,az,potential\n"));
  EXPECT_THAT(result.standard_output, HasSubstr("G = 2 (from --G), eps = 0 (by default)"));
  EXPECT_EQ(read_rows()[0],
            (Strings{"2.000000000000000000000000000e+00", "0", "0", "-4.000000000000000000000000000e+00"}));
}

TEST_F(OracleCommand, NearlyCancelingComponentHas24Digits) {
  // 1 / (1 + d)^2 - 1 with d = 2^-40.
  ASSERT_EQ(run_oracle(format_snapshot({{.mass = 1}, {{-1, 0, 0}, {}, 1}, {{1 + 0x1p-40, 0, 0}, {}, 1}}))
                .exit_status,
            0);

  EXPECT_THAT(read_rows()[0][0], StartsWith("-1.81898940354337493399242"));
}

TEST_F(OracleCommand, InputsAreNearestDoubleUnlessExact) {
  const std::string table = "m,x,y,z\n1,0,0,0\n1,0.1,0,0\n";

  ASSERT_EQ(run_oracle(table).exit_status, 0);
  EXPECT_THAT(read_rows()[0][3], StartsWith("-9.9999999999999994448884876"));
  ASSERT_EQ(run_oracle(table, {"--exact"}).exit_status, 0);
  EXPECT_THAT(read_rows()[0][3], StartsWith("-1.00000000000000000000000"));
}

TEST_F(OracleCommand, DigitsFlagRaisesPrecisionOfForcesAndMotion) {
  ASSERT_EQ(run_oracle("m,x,y,z\n1,0,0,0\n1,1,1,0\n", {"--digits", "60"}).exit_status, 0);
  EXPECT_THAT(read_rows()[0][3],
              StartsWith("-7.07106781186547524400844362104849039284835937688474036588339"));

  ASSERT_EQ(run_oracle(circle_table, {"--until", "1", "--digits", "60"}).exit_status, 0);
  EXPECT_THAT(read_rows()[1][2], StartsWith("8.41470984807896506652502321630298999622563060798371065672751"));
}

TEST_F(OracleCommand, MasslessBodiesAreTargetsAtAnyPrecisionAndMayNotCoincide) {
  const std::string table = "m,x,y,z\n4,0,0,0\n0,2,0,0\n0,0,1,0\n";
  for (const Strings& flags : {Strings{}, Strings{"--digits", "40"}}) {
    ASSERT_EQ(run_oracle(table, flags).exit_status, 0);
    EXPECT_EQ(read_rows()[0], (Strings{"0", "0", "0", "0"}));
    EXPECT_THAT(read_rows()[2][1], StartsWith("-4.000000000000000000000000"));
    EXPECT_THAT(run_oracle(table + "0,2,0,0\n", flags).standard_error, HasSubstr("bodies 1 and 3 coincide"));
  }
}

TEST_F(OracleCommand, ExactFigureEightIsPeriodicTo50Digits) {
  const std::string outer_velocity =
      "0.347116888118926938242776920320300866247407337170783353439887,"
      "0.532724945388030229262027987691926270354911090188219655821614";
  const std::string middle_velocity =
      "-0.694233776237853876485553840640601732494814674341566706879774,"
      "-1.065449890776060458524055975383852540709822180376439311643228";
  const std::string period = "6.32591398292621167758900033396704706329264990989414709217424";
  const std::string table = fmt::format("m,x,y,z,vx,vy,vz\n1,-1,0,0,{0},0\n1,1,0,0,{0},0\n1,0,0,0,{1},0\n",
                                        outer_velocity, middle_velocity);

  ASSERT_EQ(run_oracle(table, {"--exact", "--until", period}).exit_status, 0);

  const std::vector<Strings> rows = read_rows();
  EXPECT_THAT(rows[1][1], testing::ContainsRegex("^(1\\.0{50}|9\\.9{50})"));
  for (const std::string& cell : {rows[0][2], rows[1][2], rows[2][1], rows[2][2]})
    EXPECT_LT(std::abs(std::stod(cell)), 1e-50);
  EXPECT_THAT((Strings{rows[0][4], rows[1][4]}), Each(StartsWith("3." + outer_velocity.substr(3, 50))));
}

TEST_F(OracleCommand, FinalStateIsSnapshotWithSameLaw) {
  const Strings flags{"--scheme", "kick-drift", "--dt", "0.5", "--steps", "1", "--G", "3", "--eps", "0"};
  ASSERT_EQ(run_oracle(pair_table, flags).exit_status, 0);

  const Snapshot snapshot = read_snapshot(directory.path() / "out.csv");

  EXPECT_EQ(snapshot.bodies[0], (Body{{0.75, 0, 0}, {1.5, 0, 0}, 1}));
  EXPECT_EQ(snapshot.g->value, 3);
}

TEST_F(OracleCommand, EveryFlagWritesEachStateOnceWithInvariants) {
  for (Strings flags :
       {Strings{"--until", "0.3"}, Strings{"--scheme", "leapfrog", "--dt", "0.05", "--steps", "6"}}) {
    flags.insert(flags.begin(), {"--every", "0.1"});

    ASSERT_EQ(run_oracle(pair_table, flags).exit_status, 0);

    const std::vector<Strings> rows = read_rows();
    ASSERT_EQ(rows.size(), 8);
    for (std::size_t frame = 0; frame < 4; ++frame) {
      EXPECT_NEAR(std::stod(rows[2 * frame][0]), 0.1 * frame, 1e-15);
      EXPECT_NEAR(std::stod(rows[2 * frame][9]), -2, 1e-3);
    }
  }
}

TEST_F(OracleCommand, PrintsOnlyCertifiedDigits) {
  const ProcessResult result =
      run_oracle(format_snapshot(get_bundled_config("burrau").bodies), {"--until", "70"});

  const double digit_count = parse_value_after(result.standard_output, "certified digits: ");
  EXPECT_LT(digit_count, 17);
  for (const Strings& row : read_rows()) {
    for (const std::string& cell : row) EXPECT_LE(count_significant_digits(cell), digit_count);
  }
}

TEST_F(OracleCommand, InvalidRequestReportsCauseAndPreservesOutputFile) {
  const std::vector<std::pair<Strings, std::string>> cases{
      {{"--until", "5"}, "bodies 0 and 1 collide at t = 1.4049629462081"},
      {{"--until", "soon"}, "--until = 'soon'"},
      {{"--until", "1", "--steps", "2"}, "--until cannot be combined with"},
      {{"--until", "1e300"}, "|t| = 1e+300"},
      {{"--eps", "1e-200"}, "eps = 1e-200"},
      {{"--dt", "1"}, "must be given together"},
      {{"--every", "1"}, "--every requires"},
      {{"--until", "1", "--every", "0"}, "--every = 0"},
      {{"--until", "1", "--every", "1e-12"}, "the limit is 4000000 rows"},
      {{"--scheme", "leapfrog", "--dt", "0.3", "--steps", "2", "--every", "0.5"}, "integer multiple of --dt"},
      {{"--scheme", "leapfrog", "--dt", "0", "--steps", "2"}, "--dt = 0"},
      {{"--digits", "0"}, "--digits = 0"}};
  directory.write("out.csv", "old");

  for (const auto& [flags, message] : cases) {
    const ProcessResult result = run_oracle(pair_table, flags);

    EXPECT_EQ(result.exit_status, 2) << message;
    EXPECT_THAT(result.standard_error, HasSubstr(message));
    EXPECT_EQ(directory.read("out.csv"), "old");
  }
}

TEST_F(OracleCommand, DoesNotOverwriteInputSnapshot) {
  directory.write("in.csv", pair_table);

  EXPECT_EQ(test::run_plumbline({"oracle", "in.csv", "--out", "./in.csv"}, directory.path()).exit_status, 2);
  EXPECT_EQ(directory.read("in.csv"), pair_table);
}

TEST_F(OracleCommand, TableOnStandardOutputIsNotFollowedByComments) {
  ASSERT_EQ(run_oracle(pair_table).exit_status, 0);

  run_process(
      {{"sh", "-c", "\"$0\" oracle in.csv --out /dev/stdout > redirected.csv", test::get_program_path()},
       {},
       directory.path()});

  EXPECT_EQ(directory.read("redirected.csv"), directory.read("out.csv"));
}

TEST_F(OracleCommand, ComputesEnergyOfNBabelCluster) {
  const auto path = test::find_shared_path("snapshots/nbabel/input1k");
  if (!path) GTEST_SKIP() << test::requires_shared_directory;

  const ProcessResult result = test::run_plumbline({"oracle", *path, "--out", directory.path() / "out.csv"});

  EXPECT_NEAR(parse_value_after(result.standard_output, "energy = "), -0.25, 5e-16);
}

class OracleMpiCommand : public OracleCommand {
 protected:
  /// The environment lets Open MPI run as root, on few cores and on the local machine only. Leak detection is
  /// disabled because Open MPI does not free all its allocations.
  ProcessResult run_on_two_ranks() const {
    const std::filesystem::path executable = test::get_program_path().parent_path() / "plumbline-mpi";
    return run_process(
        {{"mpirun", "-n", "2", executable, "oracle", "in.csv", "--out", "mpi.csv", "--G", "0.3"},
         {{"OMPI_ALLOW_RUN_AS_ROOT", "1"},
          {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
          {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
          {"OMPI_MCA_plm_rsh_agent", ""},
          {"OMPI_MCA_btl", "self,vader"},
          {"ASAN_OPTIONS", "detect_leaks=0"}},
         directory.path()});
  }
};

TEST_F(OracleMpiCommand, TwoRanksMatchOneThreadByteForByte) {
  for (const std::size_t body_count : {1, 1501}) {
    Random random(5);
    ASSERT_EQ(
        run_oracle(format_snapshot(plummer_sphere(body_count, random)), {"--G", "0.3", "--threads", "1"})
            .exit_status,
        0);

    const ProcessResult result = run_on_two_ranks();

    ASSERT_EQ(result.exit_status, 0) << result.standard_error;
    EXPECT_TRUE(directory.read("mpi.csv") == directory.read("out.csv"));
  }
}

TEST_F(OracleMpiCommand, ReportsErrorFromSecondRank) {
  directory.write("in.csv", std::string(pair_table) + "1,5,5,5\n1,5,5,5\n");

  const ProcessResult result = run_on_two_ranks();

  EXPECT_EQ(result.exit_status, 2);
  EXPECT_THAT(result.standard_error, HasSubstr("bodies 2 and 3 coincide"));
}

}  // namespace
}  // namespace plumbline::oracle
