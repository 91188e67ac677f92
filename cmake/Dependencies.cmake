# Finds every library, and names all the missing ones in one message.
add_library(gpssmc_dependencies INTERFACE)
set(missing "")

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

macro(gpssmc_require found description)
    if(NOT ${found})
        string(APPEND missing "\n  ${description}")
    endif()
endmacro()

macro(gpssmc_require_module prefix module description)
    pkg_check_modules(${prefix} QUIET IMPORTED_TARGET ${module})
    gpssmc_require(${prefix}_FOUND "${description}")
endmacro()

gpssmc_require_module(GLIB glib-2.0>=2.68 "GLib 2.68 or later (libglib2.0-dev)")
gpssmc_require_module(GSL gsl>=2.5 "GSL 2.5 or later (libgsl-dev)")
gpssmc_require_module(JANSSON jansson "Jansson (libjansson-dev)")
gpssmc_require_module(UCHARDET uchardet "uchardet (libuchardet-dev)")
if(GPSSMC_TESTS)
    gpssmc_require_module(CMOCKA cmocka "cmocka (libcmocka-dev)")
endif()

find_package(OpenMP QUIET COMPONENTS C)
gpssmc_require(OpenMP_C_FOUND "OpenMP (part of gcc; libomp-dev for clang)")
find_package(HDF5 1.10.7 QUIET COMPONENTS C HL)
gpssmc_require(HDF5_FOUND "HDF5 1.10.7 or later (libhdf5-dev)")
find_path(PCG_INCLUDE_DIR pcg_random.hpp)
gpssmc_require(PCG_INCLUDE_DIR "the PCG C++ headers (libpcg-cpp-dev)")
find_path(INIH_INCLUDE_DIR ini.h)
find_library(INIH_LIBRARY inih)
gpssmc_require(INIH_LIBRARY "inih (libinih-dev)")

if(missing)
    message(FATAL_ERROR "Not found, with the Debian package of each:${missing}\n"
                        "Install them, or add their prefixes to CMAKE_PREFIX_PATH.")
endif()

target_include_directories(gpssmc_dependencies SYSTEM INTERFACE
    ${HDF5_C_INCLUDE_DIRS} ${PCG_INCLUDE_DIR} ${INIH_INCLUDE_DIR})
target_link_libraries(gpssmc_dependencies INTERFACE
    PkgConfig::GLIB PkgConfig::GSL PkgConfig::JANSSON PkgConfig::UCHARDET ${INIH_LIBRARY}
    ${HDF5_HL_LIBRARIES} ${HDF5_LIBRARIES} OpenMP::OpenMP_C Threads::Threads ${CMAKE_DL_LIBS} m)
