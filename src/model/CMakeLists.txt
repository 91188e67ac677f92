target_sources(gpssmc_core PRIVATE model.c statistics.c value.c vocabulary.c)
