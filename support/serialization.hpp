#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <type_traits>

#include "support/members.hpp"

// A binary encoding of trivially copyable values, structs with a member list, strings and vectors. It uses
// the native representation, so it is valid only between programs of one build.
namespace plumbline {

/// Passes the encoding of `value` to sink.write_bytes(span). A vector of trivially copyable elements is
/// passed without a copy.
template <class Sink, class Value>
void serialize(Sink& sink, const Value& value) {
  if constexpr (HasMemberList<Value>) {
    for_each_member(value, [&](const auto& /*member*/, const auto& field) { serialize(sink, field); });
  } else if constexpr (std::is_trivially_copyable_v<Value>) {
    sink.write_bytes(std::as_bytes(std::span(&value, 1)));
  } else {
    serialize(sink, value.size());
    if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
      sink.write_bytes(std::as_bytes(std::span(value)));
    } else {
      for (const auto& element : value) serialize(sink, element);
    }
  }
}

/// Decodes from source.read_bytes(span) into `value`, reusing its capacity. source.read_size() reads an
/// element count and rejects an implausible one.
template <class Source, class Value>
void deserialize(Source& source, Value& value) {
  if constexpr (HasMemberList<Value>) {
    for_each_member(value, [&](const auto& /*member*/, auto& field) { deserialize(source, field); });
  } else if constexpr (std::is_trivially_copyable_v<Value>) {
    source.read_bytes(std::as_writable_bytes(std::span(&value, 1)));
  } else {
    value.resize(source.read_size());
    if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
      source.read_bytes(std::as_writable_bytes(std::span(value)));
    } else {
      for (auto& element : value) deserialize(source, element);
    }
  }
}

/// The encodings of the values, concatenated. Suitable as a cache key.
template <class... Values>
std::string serialize_to_string(const Values&... values) {
  struct StringSink {
    std::string text;
    void write_bytes(std::span<const std::byte> bytes) {
      text.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    }
  } sink;
  (serialize(sink, values), ...);
  return std::move(sink.text);
}

}  // namespace plumbline
