file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
target_sources(gpssmc_core PRIVATE ${sources})
