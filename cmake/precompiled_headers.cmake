# Precompiled headers. Parsing the standard library takes a third of the time to compile a typical source.

set(PLUMBLINE_COMMON_HEADERS <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory> <numeric> <optional>
                             <random> <ranges> <set> <span> <string> <vector> <fmt/format.h>)

# plumbline_add_precompiled_header(<name> [HEADERS <header>...] [OPTIONS <option>...] [LINKS <target>...])
# A precompiled header is valid only at the optimization level that it was compiled with, so each has its OPTIONS.
function(plumbline_add_precompiled_header name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;OPTIONS;LINKS")
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
  add_library(plumbline_pch_${name} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/empty.cpp)
  target_precompile_headers(plumbline_pch_${name} PRIVATE ${PLUMBLINE_COMMON_HEADERS} ${arg_HEADERS})
  target_compile_options(plumbline_pch_${name} PRIVATE ${arg_OPTIONS})
  target_link_libraries(plumbline_pch_${name} PRIVATE fmt::fmt ${arg_LINKS})
  set_target_properties(plumbline_pch_${name} PROPERTIES PLUMBLINE_OPTIONS "${arg_OPTIONS}")
endfunction()

# Compiles `target` with the named precompiled header and its options.
function(plumbline_use_precompiled_header target name)
  get_target_property(options plumbline_pch_${name} PLUMBLINE_OPTIONS)
  target_compile_options(${target} PRIVATE ${options})
  target_precompile_headers(${target} REUSE_FROM plumbline_pch_${name})
endfunction()

# A source with incompatible options of its own silently parses the headers instead.
set(CMAKE_PCH_WARN_INVALID OFF)

find_package(fmt REQUIRED)
plumbline_add_precompiled_header(default)
# For code whose run time does not depend on the body count. -Og compiles it in 70% of the time of -O2.
plumbline_add_precompiled_header(cold OPTIONS -Og)
