plumbline_add_library()

# These headers are compiled together with the user's source, so they are part of the installed tree.
foreach(header plumbline_bridge.cuh plumbline_bridge_types.hpp)
  configure_file(${header} ${PLUMBLINE_DATA_DIR}/cuda/bridge/${header} COPYONLY)
endforeach()
