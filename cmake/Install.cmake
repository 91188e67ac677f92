# What `cmake --install` lays out. No installed file names the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

set(generated ${PROJECT_BINARY_DIR}/generated)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gpssmc)
set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/gpssmc)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)

# Libraries from outside the system's folders, as on a cluster, are still found after installing.
set_target_properties(gpssmc gpssmc_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS gpssmc gpssmc_program EXPORT gpssmc INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/gpssmc TYPE INCLUDE)
if(TARGET gpssmc_mpi)
    set_target_properties(gpssmc_mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS gpssmc_mpi LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/gpssmc COMPONENT mpi)
endif()

set_target_properties(gpssmc_program PROPERTIES EXPORT_NAME program)
add_executable(gpssmc::program ALIAS gpssmc_program)
install(EXPORT gpssmc NAMESPACE gpssmc:: FILE gpssmcConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(${generated}/gpssmcConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/gpssmcConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/gpssmc.pc.in ${generated}/gpssmc.pc @ONLY)
install(FILES ${generated}/gpssmc.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The program prints both from its option table.
add_custom_command(OUTPUT ${generated}/gpssmc.1 ${generated}/gpssmc.bash
    COMMAND gpssmc_program help man > ${generated}/gpssmc.1
    COMMAND gpssmc_program help bash > ${generated}/gpssmc.bash
    DEPENDS gpssmc_program
    VERBATIM)
add_custom_target(gpssmc_manual ALL DEPENDS ${generated}/gpssmc.1 ${generated}/gpssmc.bash)
install(FILES ${generated}/gpssmc.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/gpssmc.bash RENAME gpssmc
        DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions)

install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${doc_folder})
install(DIRECTORY docs DESTINATION ${doc_folder})
install(DIRECTORY configs examples scripts/slurm DESTINATION ${CMAKE_INSTALL_DATADIR}/gpssmc
        PATTERN "*.h5" EXCLUDE)

if(PROJECT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
    include(cmake/Package.cmake)
endif()
