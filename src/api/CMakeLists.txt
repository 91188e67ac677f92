target_sources(gpssmc_core PRIVATE basics.c models.c results.c)

add_library(gpssmc SHARED $<TARGET_OBJECTS:gpssmc_core>)
add_library(gpssmc::gpssmc ALIAS gpssmc)
set_target_properties(gpssmc PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINKER_LANGUAGE C
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(gpssmc INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(gpssmc PRIVATE gpssmc_dependencies gpssmc_shared_hdf5)
target_link_options(gpssmc PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
