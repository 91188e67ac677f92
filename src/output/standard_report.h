/* GPSS World's standard report. */
#pragma once

#include <glib.h>

#include "kernel/replication.h"

/* Appends the report of the simulation as it stands. Call it from Observer.report. `ordinal` is the
 * Record's; with the model's file name it makes the title. Numbers follow the thread's locale. */
void standard_report_append(GString *text, Simulation *sim, int ordinal);
