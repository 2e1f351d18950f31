#include "backends/manifest/source_files.hpp"
#include "tests/backends/manifest/manifest_fixture.hpp"

namespace plumbline::backends {
namespace {

using testing::ElementsAre;

class ManifestParser : public ManifestFixture {
 protected:
  ManifestParser() { directory.write("k.c", "#include \"k.h\"\n"); }

  auto make_read_call(const std::string& top_level_lines, const std::string& contract_lines = "") const {
    return [=, this] { write_manifest(top_level_lines, contract_lines); };
  }

  auto make_parse_call(const std::string& text) const {
    return [=, this] { parse_manifest(text, directory.path() / "kernel.toml"); };
  }
};

TEST_F(ManifestParser, ResolvesRelativePathsAndReadsContractKeys) {
  const Manifest manifest =
      write_manifest("source = 'k.c'\ndefines = {B = 2, A = 0.5, C = true}\nlibraries = 'm'",
                     "rsqrt_ulps = 3\nfixed_eps = 0.5\nn_multiple = 256\nscheme = 'Kick_Drift'");

  EXPECT_THAT(manifest.sources.files, ElementsAre(canonical(directory.path() / "k.c")));
  EXPECT_THAT(manifest.sources.defines, ElementsAre("B=2", "A=0.5", "C=1"));
  EXPECT_THAT(manifest.sources.libraries, ElementsAre("m"));
  EXPECT_EQ(manifest.contract,
            (Contract{.rsqrt_ulps = 3, .n_multiple = 256, .fixed_eps2 = 0.25, .scheme = Scheme::kick_drift}));
}

TEST_F(ManifestParser, AcceptsByteOrderMarkAndCrLf) {
  const std::string text =
      "\xEF\xBB\xBFname='k'\r\nkind='plugin'\r\nsource='k.c'\r\n[contract]\r\nprecision='F32'\r\n";

  EXPECT_EQ(parse_manifest(text, directory.path() / "m.toml").contract.precision, Precision::f32);
}

TEST_F(ManifestParser, UnknownKeyReportsLocationAndSuggestion) {
  EXPECT_THAT(make_read_call("sorce = 'k.c'"),
              throws_error<InputError>("kernel.toml:3: unknown key 'sorce'; did you mean 'source'?"));
  EXPECT_THAT(make_read_call("source = 'k.c'", "potentail = true"),
              throws_error<InputError>("kernel.toml:6: unknown key 'potentail'; did you mean 'potential'?"));
  EXPECT_THAT(make_parse_call("nmae = 'k'"), throws_error<InputError>("'nmae'; did you mean 'name'?"));
}

TEST_F(ManifestParser, MisplacedKeyReportsCorrectTable) {
  EXPECT_THAT(make_read_call("source = 'k.c'\npotential = true"),
              throws_error<InputError>("it belongs in [contract]"));
  EXPECT_THAT(make_read_call("", "source = 'k.c'"),
              throws_error<InputError>("it belongs at the top of the file"));
}

TEST_F(ManifestParser, InvalidValueReportsValueAndRule) {
  const std::string source = "source = 'k.c'";

  EXPECT_THAT(make_read_call(source, "potential = 'yes'"),
              throws_error<InputError>(":6: potential = \"yes\"; expected true or false"));
  EXPECT_THAT(make_read_call(source, "n_multiple = -1"),
              throws_error<InputError>("n_multiple = -1; expected an integer >= 0"));
  EXPECT_THAT(make_read_call(source, "rsqrt_ulps = nan"), throws_error<InputError>(":6: rsqrt_ulps = nan"));
  EXPECT_THAT(make_read_call(source, "method = 'fmm'"), throws_error<InputError>("\"direct\" or \"tree\""));
  EXPECT_THAT(make_read_call(source + "\ntimeout = 0"),
              throws_error<InputError>("timeout = 0; expected a finite number of seconds > 0"));
  EXPECT_THAT(make_read_call("source = 'missing.c'"), throws_error<InputError>(":3: there is no file"));
}

TEST_F(ManifestParser, RequiresCodeAndPrecision) {
  EXPECT_THAT(make_read_call(""), throws_error<InputError>("either library or source"));
  EXPECT_THAT(make_read_call("source = 'k.c'\nlibrary = 'k.c'"), throws_error<InputError>("not both"));
  EXPECT_THAT(make_parse_call("name='k'\nkind='plugin'\nsource='k.c'\n[contract]"),
              throws_error<InputError>("requires precision"));
}

TEST_F(ManifestParser, NewerVersionIsReportedBeforeUnknownKeys) {
  EXPECT_THAT(make_read_call("version = 2\nfuture_key = 1"), throws_error<InputError>("version = 2"));
}

TEST_F(ManifestParser, RejectsMalformedAndDeeplyNestedText) {
  std::string dotted_key = "a";
  for (int part = 0; part < 100'000; ++part) dotted_key += ".'a,'";

  EXPECT_THAT(make_parse_call("\nname = "), throws_error<InputError>("kernel.toml:2:"));
  EXPECT_THAT(make_parse_call(dotted_key + " = 1"), throws_error<InputError>("at most 16 parts"));
  EXPECT_THAT(make_parse_call("a = " + std::string(100'000, '[')), throws_error<InputError>("depth"));
  EXPECT_THAT(make_parse_call("\xFF\xFEn"), throws_error<InputError>("UTF-16"));
}

// The TOML library's parse time is quadratic in the number of tables.
TEST_F(ManifestParser, RejectsExcessiveTableCount) {
  for (const std::string line : {"a.b = 1\n", "[[a]]\n"}) {
    std::string text;
    for (int count = 0; count <= 100'000; ++count) text += line;

    EXPECT_THAT(make_parse_call(text), throws_error<InputError>("at most 100000 tables"));
  }
}

TEST_F(ManifestParser, NestedArraysDoNotCountAsTables) {
  std::string rows;
  for (int count = 0; count <= 100'000; ++count) rows += "[0.5],\n";

  EXPECT_THAT(make_parse_call("a = [\n" + rows + "]"), throws_error<InputError>("'name' is missing"));
}

TEST_F(ManifestParser, DotsInStringsAndCommentsDoNotCountAsKeyParts) {
  const std::string dots(50, '.');

  const Manifest manifest = write_manifest("source = 'k.c' # " + dots + "\ndescription = '''" + dots + "'''");

  EXPECT_EQ(manifest.description, dots);
}

using SourceHash = ManifestParser;

TEST_F(SourceHash, DependsOnIncludedHeaders) {
  directory.write("k.h", "// original");
  const std::string original_hash = compute_source_hash(write_manifest("source = 'k.c'"));

  directory.write("k.h", "// modified");

  EXPECT_NE(compute_source_hash(write_manifest("source = 'k.c'")), original_hash);
}

using BackendSelection = ManifestParser;

TEST_F(BackendSelection, PluginWithCudaSourceSelectsCuda) {
  directory.write("k.cu", "");

  EXPECT_EQ(select_backend(write_manifest("source = 'k.c'")), BackendKind::plugin);
  EXPECT_EQ(select_backend(write_manifest("source = ['k.c', 'k.cu']")), BackendKind::cuda);
}

TEST(BackendTable, RowsAreInEnumeratorOrder) {
  using enum BackendKind;

  EXPECT_EQ(fmt::format("{} {} {} {} {}", plugin, opencl, glsl, cuda, gen), "plugin opencl glsl cuda gen");
  EXPECT_THAT(list_backend_kinds(), ElementsAre(plugin, opencl, glsl, cuda, gen));
}

TEST(FindManifest, NameAndDirectoryGiveSameSourceHash) {
  EXPECT_EQ(compute_source_hash(find_manifest("cpu-reference")),
            compute_source_hash(find_manifest(test::get_source_path("impls/cpu-reference"))));
}

TEST(FindManifest, RejectsUnknownNameAndCodeFile) {
  EXPECT_THAT([] { find_manifest("cpu-refrence"); },
              throws_error<InputError>("did you mean 'cpu-reference'?"));
  EXPECT_THAT([] { find_manifest("kernel.cu"); }, throws_error<InputError>("is code, not a manifest"));
}

TEST(BundledKernels, NamesMatchDirectoryNames) {
  const std::vector<Manifest> manifests = list_bundled_manifests();

  ASSERT_FALSE(manifests.empty());
  for (const Manifest& manifest : manifests) EXPECT_EQ(manifest.name, manifest.get_directory().filename());
}

}  // namespace
}  // namespace plumbline::backends
