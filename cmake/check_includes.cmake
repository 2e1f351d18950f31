# cmake -Droot=PATH -Ddirectory=RELATIVE_PATH -Dvisible_directories=LIST -P check_includes.cmake
# Fails if a source in `directory` includes a header of the project from outside `visible_directories`.
cmake_minimum_required(VERSION 4.4)

file(GLOB files RELATIVE "${root}" "${root}/${directory}/*.cpp" "${root}/${directory}/*.hpp")
foreach(file IN LISTS files)
  file(STRINGS "${root}/${file}" include_lines REGEX "^ *# *include *[\"<]")
  foreach(line IN LISTS include_lines)
    string(REGEX MATCH "[\"<]([^\">]+)" unused "${line}")
    set(header "${CMAKE_MATCH_1}")
    foreach(base "" "${directory}/")
      cmake_path(SET path NORMALIZE "${base}${header}")
      cmake_path(GET path PARENT_PATH header_directory)
      if(header_directory AND EXISTS "${root}/${path}" AND NOT header_directory IN_LIST visible_directories)
        message(SEND_ERROR "${file} includes ${header}, but ${directory}/CMakeLists.txt does not list "
                           "${header_directory} under USES")
      endif()
    endforeach()
  endforeach()
endforeach()
