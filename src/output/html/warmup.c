/* The curve by which --warmup auto chose its cut. */
#include "output/html/chart.h"

void add_warmup(Page *page) {
    const Warmup *warmup = &page->result->warmup;
    if (!warmup->slowest || warmup->curve->len == 0) return;
    page_add(
        page,
        "<section id=\"warmup\"><h2>Warm-up</h2><p>The series that settled last, as the mean of %s pilot "
        "replications. The shaded part, up to clock %s, is not measured.</p>\n<article>",
        grouped(warmup->replications).text, shortest(warmup->cut).text);
    Chart chart = chart_new(3 * SMALL_WIDTH, SMALL_HEIGHT);
    chart_say(&chart, "$means << END");
    for (guint step = 0; step < warmup->curve->len; step++)
        chart_say(&chart, "%.17g %.17g", (step + 0.5) * warmup->horizon / warmup->curve->len,
                  g_array_index(warmup->curve, double, step));
    chart_say(&chart,
              "END\nset xrange [0:%.17g]\nset xlabel 'clock'\n"
              "set object rectangle from graph 0, 0 to first %.17g, graph 1 behind fillcolor linetype 2 "
              "fillstyle transparent solid 0.12 noborder\n"
              "plot $means with lines linetype 1 linewidth 1.8",
              warmup->horizon, warmup->cut);
    chart_finish(&chart, page, warmup->slowest);
    page_add(page, "</article></section>\n");
}
