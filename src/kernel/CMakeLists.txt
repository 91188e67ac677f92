file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
target_sources(gpssmc_core PRIVATE ${sources})

# Pairing two stores in a vector slows the loads that follow, and `rep stos` is slow to start on small structs.
include(CheckCCompilerFlag)
set(tuning -fno-tree-slp-vectorize -fno-math-errno)
check_c_compiler_flag("-Werror -mstringop-strategy=libcall" GPSSMC_HAS_STRINGOP_STRATEGY)
if(GPSSMC_HAS_STRINGOP_STRATEGY)
    list(APPEND tuning -mstringop-strategy=libcall)
endif()
set_source_files_properties(${sources} TARGET_DIRECTORY gpssmc_core PROPERTIES COMPILE_OPTIONS "${tuning}")
