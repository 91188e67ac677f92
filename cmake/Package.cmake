# `cpack` makes gpssmc_*.deb. The MPI module is a package of its own, so that nobody else has to install MPI.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The gpssmc project")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_MAIN_PACKAGE_NAME gpssmc)
set(CPACK_DEBIAN_MAIN_DESCRIPTION "Runs a GPSS World model thousands of times and says how sure each figure is.
With a C compiler it runs long studies faster. gnuplot and Graphviz draw the
pictures of its HTML report. The package has the C library too.")
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS "gcc | c-compiler, libc6-dev | libc-dev, gnuplot-nox | gnuplot, graphviz")
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS gpssmc-mpi)

set(CPACK_DEBIAN_MPI_DESCRIPTION "This module lets mpirun and srun spread one study over several machines.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "gpssmc (= ${PROJECT_VERSION})")
include(CPack)
