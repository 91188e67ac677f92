target_sources(gpssmc_core PRIVATE
    catalog.c description.c ledger.c messages.c option_table.c options.c precision.c remarks.c result.c routing.c
    row.c samples.c settings.c study_file.c summary.c words.c)
