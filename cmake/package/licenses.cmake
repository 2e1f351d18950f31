# install_licenses(<group> <file names>)
# Runs at install time. Installs the copyright file of the Debian package that provides each third-party file, and
# the index <group>.txt, which has one line "FILE: COPYRIGHT_FILE" for each.
function(install_licenses group file_names)
  set(destination share/doc/plumbline/licenses)
  set(index "")
  foreach(name IN LISTS file_names)
    execute_process(COMMAND dpkg-query --search "*/${name}" OUTPUT_VARIABLE matches ERROR_QUIET)
    # Multilib packages, such as lib32stdc++6, provide files with the same names.
    string(REGEX REPLACE "(^|\n)libx?32[^\n]*" "" matches "${matches}")
    string(REGEX MATCH "[a-z0-9][a-z0-9.+-]*" package "${matches}")
    if(NOT package OR NOT EXISTS "/usr/share/doc/${package}/copyright")
      message(WARNING "No copyright file was found for ${name}. Add its license before distributing this tree.")
      string(APPEND index "${name}: unknown\n")
      continue()
    endif()
    install_resolved_file("/usr/share/doc/${package}/copyright" "${destination}/${package}")
    string(APPEND index "${name}: ${package}/copyright\n")
  endforeach()

  # Debian's copyright files refer to these for the full texts.
  file(GLOB common_licenses /usr/share/common-licenses/*)
  foreach(license IN LISTS common_licenses)
    install_resolved_file("${license}" "${destination}/common-licenses")
  endforeach()
  file(WRITE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${destination}/${group}.txt" "${index}")
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_PREFIX}/${destination}/${group}.txt")
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()
