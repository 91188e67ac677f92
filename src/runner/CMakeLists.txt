target_sources(gpssmc_core PRIVATE
    board.c collect.c contest.c crew.c fit.c follow.c job.c lead.c merge.c parcel.c pilot.c ranks.c
    recorder.c replay.c resources.c study.c)
file(RELATIVE_PATH module_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/gpssmc)
set_source_files_properties(ranks.c TARGET_DIRECTORY gpssmc_core
    PROPERTIES COMPILE_DEFINITIONS GPSSMC_MODULE_FOLDER="${module_folder}")

if(GPSSMC_MPI)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI COMPONENTS C)
endif()
if(GPSSMC_MPI AND MPI_C_FOUND)
    add_library(gpssmc_mpi MODULE transport_mpi.c)
    set_target_properties(gpssmc_mpi PROPERTIES
        PREFIX "" OUTPUT_NAME gpssmc-mpi LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_include_directories(gpssmc_mpi PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(gpssmc_mpi PRIVATE MPI::MPI_C PkgConfig::GLIB)
endif()
