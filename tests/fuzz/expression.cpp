#include "backends/device/expression.hpp"

#include "fuzz.hpp"
#include "support/source/include_scanner.hpp"
#include "support/source/lexer.hpp"

void plumbline::test::fuzz(std::string_view bytes) {
  using namespace backends::device;
  tokenize_source(bytes);
  scan_directives(bytes);
  const Expression expression = Expression::parse_text(bytes, "fuzz");
  VariableValues values;
  values.elements.fill(257);
  std::array<std::byte, sizeof(double)> storage{};
  expression.store_value(values, expression.infer_type(Scalar::f32), storage.data());
  expression.compute_count(values);
}
