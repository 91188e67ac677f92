set(sources ${PROJECT_SOURCE_DIR}/src)
set(kernel_text ${CMAKE_CURRENT_BINARY_DIR}/kernel_text.h)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${sources}/kernel/*.h ${sources}/model/*.h ${sources}/random/*.h)

# The program carries the kernel's headers, so compiling a model needs no installed file.
add_custom_command(OUTPUT ${kernel_text}
    COMMAND ${CMAKE_COMMAND} -DSOURCES=${sources} -DOUTPUT=${kernel_text} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_kernel.cmake
    DEPENDS ${headers} embed_kernel.cmake
    VERBATIM)
add_custom_target(gpssmc_kernel_text DEPENDS ${kernel_text})
add_dependencies(gpssmc_core gpssmc_kernel_text)
target_include_directories(gpssmc_core SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_sources(gpssmc_core PRIVATE cache.c compiler.c native.c race.c source.c)
