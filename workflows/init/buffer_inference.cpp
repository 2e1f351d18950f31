#include "workflows/init/buffer_inference.hpp"

#include <fmt/core.h>

#include "workflows/init/name_heuristics.hpp"

namespace plumbline::workflows {
namespace {

using backends::Language;
using backends::device::round_up;
using backends::device::VectorType;
using FieldList = std::vector<std::string>;

/// Pads `quantities` to `field_count` fields. The fourth component of a position is assumed to be the mass.
FieldList complete_vector_fields(FieldList quantities, const VectorType& type, std::size_t field_count) {
  if (quantities.empty()) quantities.assign(type.component_count, placeholder_value);
  if (type.component_count == 4 && quantities == FieldList{"x", "y", "z"}) quantities.emplace_back("m");
  quantities.resize(std::max(field_count, quantities.size()), "_");
  return quantities;
}

/// Sizes and alignments are counted in fields, which assumes that all members have the same scalar type.
FieldList infer_struct_fields(std::span<const DeclaredVariable> members, const Language& language) {
  FieldList fields;
  std::size_t struct_alignment = 1;
  for (const DeclaredVariable& member : members) {
    const VectorType type = member.type.value_or(VectorType{});
    const bool is_packed = member.is_array || (type.component_count == 3 && !language.pads_vector3);
    const std::size_t alignment = is_packed ? 1 : type.get_padded_component_count(language);
    const std::size_t field_count =
        is_packed || language.reuses_vector3_padding ? type.component_count : alignment;
    struct_alignment = std::max(struct_alignment, alignment);
    FieldList quantities = infer_body_quantities(member.name);
    if (quantities.size() > type.component_count) quantities.clear();
    if (quantities.empty() && member.type) quantities.emplace_back("_");
    fields.resize(round_up(fields.size(), alignment), "_");
    fields.append_range(complete_vector_fields(quantities, type, field_count));
  }
  fields.resize(round_up(fields.size(), struct_alignment), "_");
  return fields;
}

FieldList infer_values(std::span<const DeclaredVariable> members) {
  FieldList values;
  for (const DeclaredVariable& member : members) {
    const std::string quantity = infer_parameter_quantity(member.name);
    const bool needs_cast = member.type && quantity != placeholder_value;
    values.push_back(needs_cast ? fmt::format("{}({})", member.type->scalar, quantity) : quantity);
  }
  return values;
}

/// For a buffer whose elements are scalars or vectors.
void infer_element_fields(InferredBuffer& buffer, const Language& language) {
  FieldList quantities = infer_body_quantities(buffer.parameter.array_name);
  if (quantities.empty()) quantities = infer_body_quantities(buffer.parameter.name);
  // An unknown element type is usually a template parameter that stands for a four-component vector.
  const VectorType type =
      buffer.parameter.type.value_or(VectorType{.component_count = quantities.size() == 3 ? 4U : 1U});
  if (quantities.size() == 1) {
    buffer.bodies_per_element = type.component_count;
    buffer.fields = quantities;
  } else {
    buffer.fields = complete_vector_fields(quantities, type, type.get_padded_component_count(language));
  }
}

InferredBuffer infer_buffer(const DeclaredParameter& parameter, const Language& language) {
  InferredBuffer buffer{.parameter = parameter,
                        .values = infer_values(parameter.header_members),
                        .fields = infer_struct_fields(parameter.struct_members, language)};
  if (parameter.struct_members.empty()) {
    if (parameter.header_members.empty() || !parameter.array_name.empty())
      infer_element_fields(buffer, language);
  } else if (parameter.kind == DeclaredParameter::Kind::value || !buffer.has_any_field({"x", "vx", "ax"})) {
    // The struct contains parameters rather than a body.
    buffer.fields.clear();
    buffer.values = infer_values(parameter.struct_members);
  }
  return buffer;
}

void add_buffer(std::vector<InferredBuffer>& buffers, const DeclaredParameter& parameter,
                const Language& language) {
  const bool is_struct_value =
      parameter.kind == DeclaredParameter::Kind::value && !parameter.struct_members.empty();
  if ((parameter.kind != DeclaredParameter::Kind::buffer && !is_struct_value) || parameter.name.empty())
    return;
  const auto existing_buffer = std::ranges::find_if(
      buffers, [&](const InferredBuffer& buffer) { return buffer.parameter.name == parameter.name; });
  if (existing_buffer == buffers.end()) {
    buffers.push_back(infer_buffer(parameter, language));
  } else if (!parameter.is_read_only) {
    existing_buffer->parameter.is_read_only = false;
  }
}

/// Removes the mass that was assumed in the fourth component of a position if the mass is stored elsewhere.
void remove_duplicate_masses(std::vector<InferredBuffer>& buffers) {
  const bool has_mass_buffer = std::ranges::contains(buffers, FieldList{"m"}, &InferredBuffer::fields);
  for (InferredBuffer& buffer : buffers) {
    const auto mass_count = std::ranges::count(buffer.fields, "m");
    if (mass_count > 1 || (mass_count == 1 && has_mass_buffer && buffer.has_field("x"))) {
      *std::ranges::find(buffer.fields, "m") = std::string("_");
    }
  }
}

bool has_output_name(const InferredBuffer& buffer) {
  return is_output_name(buffer.parameter.name) || is_output_name(buffer.parameter.array_name);
}

/// In a kernel that takes time steps, a writable buffer of positions or velocities is swapped with another
/// buffer that has the same fields. If there is none, it is updated in place.
void infer_step_roles(std::vector<InferredBuffer>& buffers) {
  if (std::ranges::none_of(buffers, [](const InferredBuffer& buffer) { return buffer.has_field("vx"); }))
    return;
  for (InferredBuffer& buffer : buffers) {
    if (buffer.parameter.is_read_only || !buffer.has_any_field({"x", "y", "z", "vx", "vy", "vz"})) continue;
    const auto counterpart = std::ranges::find_if(buffers, [&](const InferredBuffer& candidate) {
      return &candidate != &buffer && candidate.fields == buffer.fields;
    });
    buffer.is_updated_in_place = counterpart == buffers.end();
    if (buffer.is_updated_in_place || !counterpart->swap_target.empty()) continue;
    const bool follows_input = &*counterpart < &buffer && !has_output_name(*counterpart);
    if (counterpart->parameter.is_read_only || has_output_name(buffer) || follows_input) {
      buffer.swap_target = counterpart->parameter.name;
    }
  }
}

}  // namespace

std::vector<InferredBuffer> infer_buffers(std::span<const DeclaredKernel> kernels, const Language& language) {
  std::vector<InferredBuffer> buffers;
  for (const DeclaredKernel& kernel : kernels) {
    for (const DeclaredParameter& parameter : kernel.parameters) {
      add_buffer(buffers, parameter, language);
      for (const DeclaredParameter& member : parameter.member_parameters)
        add_buffer(buffers, member, language);
    }
  }
  remove_duplicate_masses(buffers);
  infer_step_roles(buffers);
  return buffers;
}

}  // namespace plumbline::workflows
