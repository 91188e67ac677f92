/* A chart, as a script for gnuplot. gnuplot would run a `command` in a label, so it never sees a user's
 * words: it places stand-ins, which are replaced in the picture. */
#pragma once

#include "output/html/page.h"
#include "result/words.h"

/* Line types 1 to CHART_COLOURS tell curves apart, as the style sheet's .series-N do. */
enum { CHART_COLOURS = 6, SMALL_WIDTH = 340, SMALL_HEIGHT = 210 };

typedef struct {
    GString *script;
    GPtrArray *labels;
} Chart;

/* The size is in pixels. */
Chart chart_new(int width, int height);

/* Appends a line of the script. */
void chart_say(Chart *chart, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The quoted stand-in for `text`. */
Word chart_label(Chart *chart, const char *text);

/* Allows at most seven ticks on an x axis of this length, where gnuplot's own choice may crowd them. */
void chart_space_ticks(Chart *chart, double span);

/* Plots data block $curveN, whose columns are x, estimate, low and high, for each N from 1 to `count`. */
void chart_plot_curves(Chart *chart, int count, bool has_points);

/* Draws the chart as a figure, and frees it. `caption` may be NULL. */
void chart_finish(Chart *chart, Page *page, const char *caption);
