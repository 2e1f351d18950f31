plumbline_add_library(USES oracle)

# Through this link, the program in a build tree reads the checkout's files and `golden regen` writes them.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/data ${PLUMBLINE_DATA_DIR}/golden SYMBOLIC)
