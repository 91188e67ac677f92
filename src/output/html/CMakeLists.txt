target_sources(gpssmc_core PRIVATE chart.c estimates.c flow.c flow_graph.c page.c samples.c sweep.c tools.c warmup.c)

# The style sheet becomes a list of character constants, which page.c includes.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS style.css)
file(READ style.css style HEX)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," style "${style}")
file(CONFIGURE OUTPUT style.inc CONTENT "${style}\n")
target_include_directories(gpssmc_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
