#include "simulators/cuda/translator/translate.hpp"
#include "tests/simulators/cuda/fixtures/cuda_fixtures.hpp"

namespace plumbline::test {
namespace {

TEST(CudaTranslator, PreservesSystemHeadersStringsAndOperators) {
  const std::string source = R"cu(# 1 "/usr/include/a.h" 1 3 4
void f() { asm("pause"); }
# 3 "user.cu" 2
auto a = "k<<<1, 1>>>()"; auto b = R"x(" __shared__ int c;)x"; auto d = '"', e = "__global__";
friend S& operator<<<T>(S&, A<B<C<T>>>(*)());
)cu";

  EXPECT_EQ(simulators::cuda::translate_source(source), source);
}

TEST(CudaTranslator, RegistersOnlyVariablesAtNamespaceScope) {
  for (const std::string source : {"struct A;",
                                   "struct A { int a; };",
                                   "struct alignas(16) A final : B<1, 2> {};",
                                   "struct A final {};",
                                   "enum class E : int { a, b };",
                                   "enum { a };",
                                   "typedef int a;",
                                   "using a = int;",
                                   "int f(int a);",
                                   "void f() { int a; }",
                                   "extern int a;",
                                   "template <class T = int> T a;",
                                   "int A::a = 1;",
                                   "namespace a = b;",
                                   "static_assert(true);",
                                   "A::A() : a{1}, b{2} { int c; }",
                                   "int (*a)(int);",
                                   "bool operator==(A, A) { int a; };",
                                   "template <class T = int> struct A { int a; };",
                                   ";",
                                   "int& a = b;",
                                   "Handler a[] = {f};",
                                   "static union { int a; };",
                                   "A a = B<int, float>{};",
                                   "struct __attribute__((packed)) A {};"}) {
    EXPECT_EQ(simulators::cuda::translate_source(source), source);
  }
  for (const std::string source :
       {"int a;", "static float b[2] = {1, 2}, *a;", "namespace n { A<1> a{}; }", "void f() {} int a = 1;",
        "extern \"C\" { int a; }", "struct A a;", "struct { int b; } a;", "alignas(16) float a[4];"}) {
    EXPECT_THAT(simulators::cuda::translate_source(source), testing::HasSubstr(" a_plumbline_registered"))
        << source;
  }
}

TEST(CudaTranslator, PreservesLineCountOfTruncatedSource) {
  const std::string source = read_project_file("tests/simulators/cuda/kernels/idioms.cu");

  for (std::size_t length = 0; length < source.size(); length += 37) {
    const std::string_view prefix = std::string_view(source).substr(0, length);
    ASSERT_EQ(std::ranges::count(simulators::cuda::translate_source(prefix), '\n'),
              std::ranges::count(prefix, '\n'))
        << length;
  }
}

}  // namespace
}  // namespace plumbline::test
