# This file is read by users' projects, which may use an older CMake than Plumbline's own build.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20...4.4)

# Sets `result` to a generated manifest: the given text, with the file of a library target as its kernel.
function(plumbline_generate_manifest result test target text)
  string(MAKE_C_IDENTIFIER "${test}" stem)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    add_library(plumbline_plugin_${stem} MODULE $<TARGET_OBJECTS:${target}>)
    target_link_libraries(plumbline_plugin_${stem} PRIVATE ${target})
    set(target plumbline_plugin_${stem})
  elseif(NOT type MATCHES "^(SHARED|MODULE)_LIBRARY$")
    message(FATAL_ERROR "plumbline_add_check: ${target} is not a library that can export plumbline_forces")
  endif()

  # The build's own settings replace those of the manifest.
  set(key "(library|sources?|includes|defines|flags|libraries)")
  string(REGEX REPLACE "\n[ \t]*${key}[ \t]*=[ \t]*(\\[[^]]*\\])?[^\n]*" "" text "\n${text}")
  set(manifest "${CMAKE_CURRENT_BINARY_DIR}/plumbline-manifests/$<CONFIG>/${stem}.toml")
  file(GENERATE OUTPUT "${manifest}" CONTENT "library = '''$<TARGET_FILE:${target}>'''${text}")
  set(${result} "${manifest}" PARENT_SCOPE)
endfunction()

# plumbline_add_check(NAME <test> [MANIFEST <file>] [TARGET <library>] [CONTRACT <line>...]
#                     [BASELINE <file>] [GPU] [LABELS <label>...] [ARGS <argument>...])
# Adds a test that runs `plumbline check`; docs/package.md describes the arguments.
function(plumbline_add_check)
  cmake_parse_arguments(PARSE_ARGV 0 arg "GPU" "NAME;MANIFEST;TARGET;BASELINE" "CONTRACT;LABELS;ARGS")
  if(TARGET "${arg_MANIFEST}" AND NOT arg_TARGET)
    set(arg_TARGET ${arg_MANIFEST})
    set(arg_MANIFEST "")
  endif()
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "plumbline_add_check: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT arg_NAME OR (arg_MANIFEST AND arg_CONTRACT) OR NOT (arg_MANIFEST OR (arg_TARGET AND arg_CONTRACT)))
    message(FATAL_ERROR "plumbline_add_check needs NAME, and either MANIFEST or both TARGET and CONTRACT")
  endif()

  get_filename_component(manifest "${arg_MANIFEST}" ABSOLUTE)
  if(arg_TARGET AND arg_MANIFEST)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${manifest}")
    file(READ "${manifest}" text)
    string(ASCII 239 187 191 byte_order_mark) # It is valid only at the start of a file.
    string(REGEX REPLACE "^${byte_order_mark}" "" text "${text}")
    plumbline_generate_manifest(manifest ${arg_NAME} ${arg_TARGET} "${text}")
  elseif(arg_TARGET)
    list(JOIN arg_CONTRACT "\n" contract)
    plumbline_generate_manifest(manifest ${arg_NAME} ${arg_TARGET}
                                  "name = '${arg_NAME}'\nkind = 'plugin'\n[contract]\n${contract}\n")
  endif()
  if(arg_BASELINE)
    get_filename_component(baseline "${arg_BASELINE}" ABSOLUTE)
    list(APPEND arg_ARGS --baseline "${baseline}")
  endif()

  add_test(NAME ${arg_NAME} COMMAND Plumbline::plumbline check "${manifest}" --require-verdict ${arg_ARGS})
  set_tests_properties(${arg_NAME} PROPERTIES SKIP_RETURN_CODE 77 LABELS "plumbline;${arg_LABELS}")
  if(arg_GPU)
    set_property(TEST ${arg_NAME} APPEND PROPERTY LABELS gpu)
    set_property(TEST ${arg_NAME} PROPERTY RESOURCE_GROUPS gpus:1)
  else()
    set_property(TEST ${arg_NAME} PROPERTY ENVIRONMENT PLUMBLINE_REQUIRE=)
  endif()
endfunction()

cmake_policy(POP)
