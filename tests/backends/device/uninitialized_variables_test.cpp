#include "backends/device/uninitialized_variables.hpp"

#include <gtest/gtest.h>

namespace plumbline::test {
namespace {

TEST(UninitializedVariables, OnlyLocalFloatingPointVariablesArePoisoned) {
  // Each @ marks an expected initializer.
  const std::string annotated_source = R"(struct __attribute__((packed)) S { float a; };
    #define real float
    buffer B { int n; float b; }; float c;
    void f(struct S s, float d) {
      real e@, g = max(1, d), h[2], *p, k@; int i; __local float l;
      float q = d < 1, r@;
      struct { float m; } t;
      for (float u; u < 1; ) { vec3 v@; } if (i) {} else { double w@; }
    })";
  std::string source = annotated_source;
  std::erase(source, '@');
  std::string expected;
  for (const char character : annotated_source)
    expected += character == '@' ? " = NAN" : std::string(1, character);
  SourceEditor editor(source);

  backends::device::poison_uninitialized_variables(TokenSequence(source), "NAN", editor);

  EXPECT_EQ(editor.apply_edits(), expected);
}

}  // namespace
}  // namespace plumbline::test
