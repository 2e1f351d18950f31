find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

plumbline_add_library(USES properties/results PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml PROFILE cold)
foreach(template page.html plot.html)
  configure_file(${template} ${PLUMBLINE_DATA_DIR}/report/${template} COPYONLY)
endforeach()
