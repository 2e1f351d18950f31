# One library per source directory. A directory can use only directories that were added before it, and can
# include headers only from those that it uses. So the dependency graph has no cycle.

# Sets `result` to the library targets of the given directories, which are relative to the project root.
function(plumbline_get_library_targets result)
  set(targets "")
  foreach(directory IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER plumbline_${directory} target)
    if(NOT TARGET ${target})
      message(FATAL_ERROR "${directory} has no library yet; a directory can use only those added before it")
    endif()
    list(APPEND targets ${target})
  endforeach()
  set(${result} ${targets} PARENT_SCOPE)
endfunction()

# plumbline_add_library([USES <directory>...] [PUBLIC <target>...] [PRIVATE <target>...] [PROFILE <name>])
# Builds the current directory's sources, except main.cpp, as plumbline_<directory>, with `/` replaced by `_`.
# USES is transitive. PUBLIC and PRIVATE are third-party libraries. PROFILE selects a precompiled header and its
# optimization level from precompiled_headers.cmake.
function(plumbline_add_library)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "PROFILE" "USES;PUBLIC;PRIVATE")
  if(NOT arg_PROFILE)
    set(arg_PROFILE default)
  endif()
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE directory)
  string(MAKE_C_IDENTIFIER plumbline_${directory} target)
  plumbline_get_library_targets(used_targets ${arg_USES})

  set(visible_directories ${directory})
  foreach(used_target IN LISTS used_targets)
    get_target_property(inherited_directories ${used_target} PLUMBLINE_VISIBLE_DIRECTORIES)
    list(APPEND visible_directories ${inherited_directories})
  endforeach()
  list(REMOVE_DUPLICATES visible_directories)

  file(GLOB files CONFIGURE_DEPENDS *.cpp *.hpp)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_includes.cmake)
  add_custom_command(
    OUTPUT includes.checked DEPENDS ${files} ${script} DEPENDS_EXPLICIT_ONLY
    COMMENT "Checking the includes of ${directory}" VERBATIM
    COMMAND ${CMAKE_COMMAND} -Droot=${PROJECT_SOURCE_DIR} -Ddirectory=${directory}
            "-Dvisible_directories=${visible_directories}" -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch includes.checked)

  list(FILTER files EXCLUDE REGEX "/main\\.cpp$")
  add_library(${target} STATIC ${files} includes.checked)
  set_target_properties(${target} PROPERTIES PLUMBLINE_VISIBLE_DIRECTORIES "${visible_directories}"
                                             LINKER_LANGUAGE CXX)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${target} PUBLIC ${used_targets} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  plumbline_use_precompiled_header(${target} ${arg_PROFILE})
endfunction()

# Adds every subdirectory that has a CMakeLists.txt, for directories whose order does not matter.
function(plumbline_add_subdirectories)
  file(GLOB list_files CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list_file IN LISTS list_files)
    cmake_path(GET list_file PARENT_PATH directory)
    add_subdirectory(${directory})
  endforeach()
endfunction()
