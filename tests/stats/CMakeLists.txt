add_executable(formulas formulas.c)
target_link_libraries(formulas PRIVATE gpssmc_core)
gpssmc_python_test(test_formulas.py)

add_executable(coverage coverage.c)
target_link_libraries(coverage PRIVATE gpssmc PkgConfig::GLIB OpenMP::OpenMP_C m)
add_test(NAME coverage COMMAND coverage --short)
set_tests_properties(coverage PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
