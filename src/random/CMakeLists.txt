target_sources(gpssmc_core PRIVATE distributions.c lehmer.c pcg.cpp stream.c)
