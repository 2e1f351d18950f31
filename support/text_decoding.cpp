#include "support/text_decoding.hpp"

#include <fmt/core.h>

#include "support/errors.hpp"

namespace plumbline {

std::string_view decode_text(std::string_view bytes, std::string_view input_name) {
  constexpr std::string_view utf8_byte_order_mark = "\xEF\xBB\xBF";
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    throw InputError(fmt::format("{} is encoded as UTF-16; save it as UTF-8", input_name));
  }
  if (bytes.starts_with(utf8_byte_order_mark)) bytes.remove_prefix(utf8_byte_order_mark.size());
  return bytes;
}

}  // namespace plumbline
