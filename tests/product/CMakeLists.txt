# These see only what a user of the library sees.
function(gpssmc_library_user name source)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE gpssmc::gpssmc ${ARGN})
endfunction()

gpssmc_library_user(size_shop ${PROJECT_SOURCE_DIR}/examples/library/size_shop.c)
gpssmc_library_user(bench_library ${PROJECT_SOURCE_DIR}/bench/library.c PkgConfig::GLIB m)
gpssmc_library_user(test_api test_api.c PkgConfig::CMOCKA PkgConfig::GLIB m)
target_compile_definitions(test_api PRIVATE _GNU_SOURCE LOCALE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")

# Turkish has both a decimal comma and an "i" whose capital is not "I".
add_test(NAME make_locale COMMAND localedef -i tr_TR -f UTF-8 ${CMAKE_CURRENT_BINARY_DIR}/tr_TR.UTF-8)
add_test(NAME test_api COMMAND test_api)
set_tests_properties(make_locale PROPERTIES FIXTURES_SETUP locale)
set_tests_properties(test_api PROPERTIES FIXTURES_REQUIRED locale
    ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")

foreach(subject docs examples html)
    gpssmc_python_test(test_${subject}.py)
endforeach()
# A sanitized library is not one to install: a plain program cannot load it.
if(NOT GPSSMC_SANITIZE)
    gpssmc_python_test(test_install.py)
endif()
