# The library's objects are linked in, which starts faster than loading it. Only its public header is in reach.
add_executable(gpssmc_program commands.c help.c main.c terminal.c $<TARGET_OBJECTS:gpssmc_core>)
set_target_properties(gpssmc_program PROPERTIES
    OUTPUT_NAME gpssmc RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINKER_LANGUAGE C)
target_include_directories(gpssmc_program PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(gpssmc_program PRIVATE _GNU_SOURCE)
target_link_libraries(gpssmc_program PRIVATE gpssmc_dependencies gpssmc_program_hdf5)
