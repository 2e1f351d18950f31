# The lists are read when a source does not compile, so they are part of the installed tree.
foreach(list_name headers identifiers members)
  configure_file(${list_name}.txt ${PLUMBLINE_DATA_DIR}/cuda/toolkit-names/${list_name}.txt COPYONLY)
endforeach()
