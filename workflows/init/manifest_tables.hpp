#pragma once

#include <string>

#include "backends/manifest/backend_kind.hpp"
#include "workflows/init/declarations.hpp"

// The parts of a generated manifest after `name`, `kind` and the path of the source.
namespace plumbline::workflows {

std::string format_plugin_tables(const TokenSequence& tokens);

/// `declarations` must have at least one kernel. Each kernel becomes a pass.
std::string format_device_tables(const TokenSequence& tokens, const SourceDeclarations& declarations,
                                 const backends::Language& language);

}  // namespace plumbline::workflows
