target_sources(gpssmc_core PRIVATE interval.c moments.c mser.c regression.c selection.c validation.c)
# Lets loops that compare doubles become vector code. No result changes.
set_source_files_properties(moments.c TARGET_DIRECTORY gpssmc_core PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
