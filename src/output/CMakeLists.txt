target_sources(gpssmc_core PRIVATE csv.c formats.c grid.c json.c standard_report.c table.c)
add_subdirectory(html)
