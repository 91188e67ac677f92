#include "output/html/chart.h"

#include <math.h>
#include <stdlib.h>

/* The colours are Okabe and Ito's, which stay apart for colour-blind readers. */
static const char LOOK[] = "set linetype 1 linecolor rgb '#0072b2'\n"
                           "set linetype 2 linecolor rgb '#d55e00'\n"
                           "set linetype 3 linecolor rgb '#009e73'\n"
                           "set linetype 4 linecolor rgb '#cc79a7'\n"
                           "set linetype 5 linecolor rgb '#e69f00'\n"
                           "set linetype 6 linecolor rgb '#56b4e9'\n"
                           "unset key\n"
                           "set border 1 linecolor rgb '#9aa5b1'\n"
                           "set tics nomirror out scale 0.4,0 textcolor rgb '#52606d'\n"
                           "set xtics offset 0,0.4\n"
                           "set ytics scale 0\n"
                           "set format '%.8g'\n"
                           "set xlabel textcolor rgb '#52606d' offset 0,0.8\n"
                           "set grid ytics linetype 1 linecolor rgb '#e4e7eb'\n"
                           "set style fill transparent solid 0.2 noborder\n";

Chart chart_new(int width, int height) {
    Chart chart = {g_string_new(NULL), g_ptr_array_new_with_free_func(g_free)};
    chart_say(&chart, "set terminal svg size %d,%d font 'sans-serif,11' noenhanced\n%s", width, height, LOOK);
    return chart;
}

void chart_say(Chart *chart, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(chart->script, format, arguments);
    va_end(arguments);
    g_string_append_c(chart->script, '\n');
}

Word chart_label(Chart *chart, const char *text) {
    Word word;
    g_snprintf(word.text, sizeof word.text, "\"[label-%u]\"", chart->labels->len);
    g_ptr_array_add(chart->labels, g_markup_escape_text(text, -1));
    return word;
}

void chart_space_ticks(Chart *chart, double span) {
    if (!isnormal(span)) return;
    double least = span / 5, unit = pow(10, floor(log10(least)));
    chart_say(chart, "set xtics %.17g",
              unit * (least <= unit       ? 1
                      : least <= 2 * unit ? 2
                      : least <= 5 * unit ? 5
                                          : 10));
}

void chart_plot_curves(Chart *chart, int count, bool has_points) {
    chart_say(chart,
              "plot for [i=1:%d] '$curve'.i using 1:3:4 with filledcurves linetype i, "
              "for [i=1:%d] '$curve'.i using 1:2 with %s linetype i linewidth 1.8",
              count, count, has_points ? "linespoints pointtype 7 pointsize 0.5" : "lines");
}

static gboolean put_label(const GMatchInfo *match, GString *picture, gpointer labels) {
    g_autofree char *number = g_match_info_fetch(match, 1);
    g_string_append(picture, ((GPtrArray *)labels)->pdata[strtoul(number, NULL, 10)]);
    return FALSE;
}

void chart_finish(Chart *chart, Page *page, const char *caption) {
    page_add(page, "<figure>");
    if (caption) page_add(page, "<figcaption>%s</figcaption>", caption);
    g_autofree char *drawn = page_draw(page, TOOL_GNUPLOT, chart->script->str);
    if (drawn) {
        g_autoptr(GRegex) stand_in = g_regex_new("\\[label-(\\d+)\\]", G_REGEX_RAW, 0, NULL);
        g_autofree char *picture =
            g_regex_replace_eval(stand_in, drawn, -1, 0, 0, put_label, chart->labels, NULL);
        g_string_append(page->text, picture);
    }
    page_add(page, "</figure>\n");
    g_string_free(chart->script, TRUE);
    g_ptr_array_unref(chart->labels);
}
