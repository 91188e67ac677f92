target_sources(gpssmc_core PRIVATE hdf.c read.c sheets.c target.c write.c)
