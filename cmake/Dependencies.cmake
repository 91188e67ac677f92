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
find_package(HDF5 1.10.7 QUIET COMPONENTS C)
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
    OpenMP::OpenMP_C Threads::Threads ${CMAKE_DL_LIBS} m)

add_library(gpssmc_shared_hdf5 INTERFACE)
target_link_libraries(gpssmc_shared_hdf5 INTERFACE ${HDF5_C_LIBRARIES})

# A shared HDF5 may load thirty libraries for its network drivers, which takes longer than a small study.
add_library(gpssmc_program_hdf5 INTERFACE)
list(GET HDF5_C_LIBRARIES 0 hdf5_library)
string(REGEX REPLACE "\\.so$" ".a" hdf5_archive "${hdf5_library}")
if(GPSSMC_STATIC_HDF5 AND NOT hdf5_archive STREQUAL hdf5_library AND EXISTS "${hdf5_archive}")
    target_link_libraries(gpssmc_program_hdf5 INTERFACE ${hdf5_archive})
    target_link_options(gpssmc_program_hdf5 INTERFACE LINKER:--as-needed)
endif()
target_link_libraries(gpssmc_program_hdf5 INTERFACE ${HDF5_C_LIBRARIES})
