# Several Pythons may be installed, and the first on PATH need not have the readers that the tests use.
if(NOT GPSSMC_PYTHON)
    string(REPLACE ":" ";" folders "$ENV{PATH}")
    foreach(folder ${folders})
        execute_process(COMMAND ${folder}/python3 -c "import h5py, netCDF4, pytest, scipy, xarray"
                        RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
        if(NOT failed)
            set(GPSSMC_PYTHON ${folder}/python3 CACHE FILEPATH "The Python that runs the tests")
            break()
        endif()
    endforeach()
endif()
if(NOT GPSSMC_PYTHON)
    message(FATAL_ERROR "The tests need a python3 with h5py, netCDF4, pytest, scipy and xarray.")
endif()

function(gpssmc_unit_test name source)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE gpssmc_core PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND ${name})
endfunction()

function(gpssmc_python_test file)
    get_filename_component(name ${file} NAME_WE)
    add_test(NAME ${name}
             COMMAND ${GPSSMC_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "GPSSMC=${PROJECT_BINARY_DIR}/gpssmc")
endfunction()

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/language/CMakeLists.txt)
    add_subdirectory(language)
endif()
add_subdirectory(kernel)
