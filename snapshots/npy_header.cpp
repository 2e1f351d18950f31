#include "snapshots/npy_header.hpp"

#include <fmt/core.h>

#include <cstdint>

#include "snapshots/column_layout.hpp"
#include "support/errors.hpp"
#include "support/text_decoding.hpp"

namespace plumbline::snapshots {
namespace {

constexpr std::size_t max_dictionary_bytes = std::size_t{1} << 20;
constexpr std::size_t max_extent = std::size_t{1} << 40;
constexpr std::size_t max_type_size = 65536;

/// Parses the subset of Python literals that occurs in a header. Commas count as whitespace.
class LiteralParser {
 public:
  explicit LiteralParser(std::string_view text) : text_(text) {}

  bool accept_token(std::string_view token) {
    text_.remove_prefix(std::min(text_.find_first_not_of(" ,\n"), text_.size()));
    if (!text_.starts_with(token)) return false;
    text_.remove_prefix(token.size());
    return true;
  }

  void expect_token(std::string_view token) {
    if (!accept_token(token)) throw_syntax_error();
  }

  std::string parse_string() {
    const bool is_single_quoted = accept_token("'");
    if (!is_single_quoted) expect_token("\"");
    const std::size_t length = text_.find(is_single_quoted ? '\'' : '"');
    if (length == std::string_view::npos) throw_syntax_error();
    std::string content(text_.substr(0, length));
    text_.remove_prefix(length + 1);
    return content;
  }

  /// Parses a tuple of integers whose opening parenthesis has been consumed.
  std::vector<std::size_t> parse_extents() {
    std::vector<std::size_t> extents;
    while (!accept_token(")")) {
      const std::optional<std::size_t> extent = consume_number<std::size_t>(text_);
      if (!extent || *extent > max_extent || extents.size() == max_column_count) throw_syntax_error();
      accept_token("L");  // Python 2's suffix for long integers.
      extents.push_back(*extent);
    }
    return extents;
  }

  [[noreturn]] void throw_syntax_error() const {
    throw InputError(fmt::format("cannot parse the .npy header at \"{:.30}\"", text_));
  }

 private:
  std::string_view text_;
};

/// Parses a descriptor such as "<f8". Text after the size, such as the unit in "<M8[s]", is ignored.
NumberType parse_type_descriptor(std::string_view descriptor) {
  NumberType type{.kind = descriptor.size() > 1 ? descriptor[1] : '?'};
  if (type.kind == 'O') throw InputError("the array contains pickled Python objects; expected numbers");
  std::string_view size_text = descriptor.size() > 2 ? descriptor.substr(2) : "";
  type.size = consume_number<std::size_t>(size_text).value_or(0);
  if (type.size == 0 || type.size > max_type_size) {
    throw InputError(fmt::format("unknown NumPy type '{:.20}'", descriptor));
  }
  if (type.kind == 'U') type.size *= 4;  // The size of a Unicode string counts UTF-32 code points.
  type.byte_order = descriptor[0] == '>' ? std::endian::big : std::endian::little;
  return type;
}

/// Appends the columns of one field. A vector such as ('pos', '<f8', (3,)) becomes pos_x, pos_y and pos_z.
void parse_structured_field(LiteralParser& parser, NpyHeader& header) {
  parser.expect_token("(");
  const std::string name = parser.parse_string();
  const NumberType type = parse_type_descriptor(parser.parse_string());
  std::size_t component_count = 1;
  if (parser.accept_token("(")) {
    for (const std::size_t extent : parser.parse_extents()) {
      component_count = std::min(component_count * extent, max_column_count + 1);
    }
  }
  parser.expect_token(")");
  if (header.column_names.size() + component_count > max_column_count) {
    throw InputError(fmt::format("field '{:.20}' exceeds the limit of {} columns", name, max_column_count));
  }
  const std::string_view stem = name == "x" ? "pos" : std::string_view(name);
  for (std::size_t index = 0; index < component_count; ++index) {
    header.column_names.push_back(component_count == 1   ? name
                                  : component_count == 3 ? fmt::format("{}_{}", stem, "xyz"[index])
                                                         : "_");
    header.column_types.push_back(type);
  }
}

NpyHeader parse_dictionary(std::string_view text) {
  LiteralParser parser(text);
  NpyHeader header;
  parser.expect_token("{");
  while (!parser.accept_token("}")) {
    const std::string key = parser.parse_string();
    parser.expect_token(":");
    if (key == "shape") {
      parser.expect_token("(");
      header.shape = parser.parse_extents();
    } else if (key == "fortran_order") {
      header.is_fortran_order = parser.accept_token("True");
      if (!header.is_fortran_order) parser.expect_token("False");
    } else if (key != "descr" || !header.column_types.empty()) {
      parser.throw_syntax_error();
    } else if (parser.accept_token("[")) {
      while (!parser.accept_token("]")) parse_structured_field(parser, header);
    } else {
      header.column_types.push_back(parse_type_descriptor(parser.parse_string()));
    }
  }
  if (header.column_types.empty()) parser.throw_syntax_error();
  return header;
}

}  // namespace

NpyHeader consume_npy_header(std::string_view& bytes) {
  const auto require_size = [&](std::size_t min_size) {
    if (bytes.size() >= min_size) return;
    throw InputError(fmt::format("truncated .npy header: the file has {} bytes; expected at least {}",
                                 bytes.size(), min_size));
  };
  require_size(12);
  const int version = static_cast<unsigned char>(bytes[6]);
  if (version < 1 || version > 3)
    throw InputError(fmt::format(".npy version = {}; expected 1 to 3", version));
  const std::size_t offset = version == 1 ? 10 : 12;
  const std::size_t length = version == 1 ? load_value<std::uint16_t>(bytes, 8, std::endian::little)
                                          : load_value<std::uint32_t>(bytes, 8, std::endian::little);
  if (length > max_dictionary_bytes) {
    throw InputError(
        fmt::format("the .npy header has {} bytes; the limit is {}", length, max_dictionary_bytes));
  }
  require_size(offset + length);
  const std::string_view dictionary = bytes.substr(offset, length);
  bytes.remove_prefix(offset + length);
  return parse_dictionary(dictionary);
}

}  // namespace plumbline::snapshots
