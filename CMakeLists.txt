cmake_minimum_required(VERSION 3.18)
project(gpssmc VERSION 0.1.0 DESCRIPTION "Parallel Monte Carlo replications of GPSS World models" LANGUAGES C CXX)

option(GPSSMC_WERROR "Treat compiler warnings as errors" OFF)
option(GPSSMC_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(GPSSMC_MPI "Use MPI where it is found" ON)
option(GPSSMC_STATIC_HDF5 "Link HDF5 into the program where its archive is installed" ON)
option(GPSSMC_TESTS "Build the tests" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    if(PROJECT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    else()
        # The build type is the parent project's to choose, but an unoptimised kernel is of no use to it.
        add_compile_options(-O2 -DNDEBUG)
    endif()
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 14)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)

add_compile_options(-Wall -Wextra -Wshadow $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes>)
if(GPSSMC_WERROR)
    add_compile_options(-Werror)
endif()
if(GPSSMC_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

# Every folder adds its files to this one library, so that unit tests reach what the public API hides.
add_library(gpssmc_core OBJECT)
set_target_properties(gpssmc_core PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
target_include_directories(gpssmc_core PUBLIC src include)
target_compile_definitions(gpssmc_core PUBLIC _GNU_SOURCE GPSSMC_VERSION="${PROJECT_VERSION}")
# A fused multiply-add rounds differently, and results must not depend on the CPU.
target_compile_options(gpssmc_core PUBLIC -ffp-contract=off)
target_link_libraries(gpssmc_core PUBLIC gpssmc_dependencies gpssmc_shared_hdf5)

foreach(folder random model lang kernel native stats result store runner output api cli)
    add_subdirectory(src/${folder})
endforeach()
include(cmake/Install.cmake)

if(GPSSMC_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
