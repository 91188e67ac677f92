/* What the single replications show: their histograms, and how the interval narrowed as they came in. */
#include <gsl/gsl_histogram.h>
#include <math.h>

#include "output/html/chart.h"

enum { MOST_METRICS = 6, MOST_SAMPLES = 100000, MOST_BINS = 32, FEWEST_SAMPLES = 10 };

/* The first replications of a few metrics in the page's scenario, as rows for moments_fold. */
typedef struct {
    Catalog *catalog;
    Shape shape;
    int count;
    double *numbers;
    const double **rows;
} Excerpt;

/* One branch of a site is enough, since the other mirrors it. */
static bool is_worth_drawing(const Page *page, const bool *wanted, int c) {
    const Heading *heading = catalog_heading(page->summary->catalog, c);
    bool is_mirror = heading->statistic == STAT_ROUTING_FREQUENCY && wanted[c - 1] &&
                     catalog_heading(page->summary->catalog, c - 1)->block == heading->block;
    return page->summary->chosen[c] && !wanted[c] && !is_mirror &&
           page_figure(page, FIELD_REPLICATION_STD_ERROR, c) > 0;
}

/* The first chosen metric that varies of each statistic, then the second of each, and so on. */
static int choose_metrics(const Page *page, bool *wanted) {
    const Summary *summary = page->summary;
    int count = 0;
    for (int round = 0; round < MOST_METRICS; round++) {
        for (int c = 0, end; c < summary->width && count < MOST_METRICS; c = end) {
            end = statistic_end(summary->catalog, c);
            while (c < end && !is_worth_drawing(page, wanted, c)) c++;
            if (c == end) continue;
            wanted[c] = true;
            count++;
        }
    }
    return count;
}

static bool read_excerpt(const Page *page, Excerpt *excerpt, GError **error) {
    const Summary *summary = page->summary;
    size_t stride = excerpt->shape.stride, count = (size_t)excerpt->count,
           length = panel_length(excerpt->catalog, summary->scenario_count);
    excerpt->numbers = g_new0(double, 2 * stride * count);
    excerpt->rows = g_new(const double *, count);
    for (size_t done = 0; done < count; done += length) {
        g_auto(Panel) panel = panel_new(excerpt->catalog, summary->scenario_count,
                                        summary->total.first + done, MIN(length, count - done));
        if (!samples_read(page->result->samples, &panel, error)) return false;
        for (size_t r = 0; r < panel.count; r++) {
            double *row = excerpt->numbers + 2 * stride * (done + r);
            excerpt->rows[done + r] = row;
            for (int c = 0; c < catalog_width(excerpt->catalog); c++) {
                size_t at = panel_index(&panel, summary->scenarios[page->scenario].slot, r, c);
                if (isnan(panel.values[at])) continue;
                row[c] = panel.values[at] * panel.weights[at];
                row[stride + (size_t)c] = panel.weights[at];
            }
        }
    }
    return true;
}

static double sample_at(const Excerpt *excerpt, int r, int c) {
    return excerpt->rows[r][c] / excerpt->rows[r][excerpt->shape.stride + (size_t)c];
}

/* NULL if the samples are all alike. Whole numbers get bins of a whole width, or the bars would alternate. */
static gsl_histogram *count_samples(const Excerpt *excerpt, int c) {
    double low = INFINITY, high = -INFINITY;
    bool is_whole = true;
    for (int r = 0; r < excerpt->count; r++) {
        double sample = sample_at(excerpt, r, c);
        if (!isfinite(sample)) continue;
        low = fmin(low, sample);
        high = fmax(high, sample);
        is_whole &= sample == floor(sample);
    }
    if (!isfinite(high - low) || high - low <= 1e-9 * fabs(high)) return NULL;
    double bins = fmin(ceil(sqrt(excerpt->count)), MOST_BINS), width = (high - low) / bins * (1 + 1e-6);
    if (is_whole) {
        width = ceil((high - low + 1) / bins);
        bins = ceil((high - low + 1) / width);
        low -= 0.5;
    }
    gsl_histogram *histogram = gsl_histogram_calloc_uniform((size_t)bins, low, low + bins * width);
    for (int r = 0; r < excerpt->count; r++)
        if (isfinite(sample_at(excerpt, r, c))) gsl_histogram_increment(histogram, sample_at(excerpt, r, c));
    return histogram;
}

static void add_histogram(Page *page, const Excerpt *excerpt, int c, int column) {
    gsl_histogram *histogram = count_samples(excerpt, c);
    if (!histogram) return;
    Chart chart = chart_new(SMALL_WIDTH, SMALL_HEIGHT);
    chart_say(&chart, "$bins << END");
    for (size_t i = 0; i < histogram->n; i++)
        chart_say(&chart, "%.17g %.17g %.0f", histogram->range[i], histogram->range[i + 1],
                  histogram->bin[i]);
    chart_say(&chart, "END");
    chart_space_ticks(&chart, gsl_histogram_max(histogram) - gsl_histogram_min(histogram));
    double estimate = page_figure(page, FIELD_ESTIMATE, column);
    chart_say(&chart,
              "set yrange [0:*]\nset rmargin 3\nset style fill solid 0.6 border rgb 'white'\n"
              "set arrow from %.17g, graph 0 to %.17g, graph 1 nohead front linetype 2 linewidth 1.8\n"
              "plot $bins using 1:3:1:2:(0):3 with boxxyerror linetype 1",
              estimate, estimate);
    chart_finish(&chart, page, page->summary->metrics[column]);
    gsl_histogram_free(histogram);
}

static void add_narrowing(Page *page, const Excerpt *excerpt, int c, int column) {
    Chart chart = chart_new(SMALL_WIDTH, SMALL_HEIGHT);
    chart_say(&chart, "$curve1 << END");
    for (int size = FEWEST_SAMPLES / 2; size < excerpt->count;) {
        size = MIN(size + (size + 1) / 2, excerpt->count);
        if ((uint64_t)size == page->summary->total.count) break;
        g_autofree double *moments = g_new0(double, moments_size(excerpt->shape));
        moments_fold(moments, excerpt->shape, (Batch){excerpt->rows, size});
        Node first = {.count = (uint64_t)size, .width = catalog_width(excerpt->catalog), .moments = moments};
        Series series = total_series(&first, excerpt->catalog, 0, c);
        Interval interval = plain_interval(series, summary_statistic(page->summary, column),
                                           page_figure(page, FIELD_CONFIDENCE, column));
        chart_say(&chart, "%d %.17g %.17g %.17g", size, pooled_estimate(series).value, interval.low,
                  interval.high);
    }
    chart_say(&chart, "%.17g %.17g %.17g %.17g\nEND", (double)page->summary->total.count,
              page_figure(page, FIELD_PLAIN_ESTIMATE, column), page_figure(page, FIELD_PLAIN_CI_LOW, column),
              page_figure(page, FIELD_PLAIN_CI_HIGH, column));
    chart_say(&chart, "set logscale x\nset autoscale xfix\nset format x '%%.0s%%c'\nset rmargin 3");
    chart_plot_curves(&chart, 1, false);
    chart_finish(&chart, page, page->summary->metrics[column]);
}

static void add_gallery(Page *page, const Excerpt *excerpt, const bool *wanted,
                        void (*add_chart)(Page *page, const Excerpt *excerpt, int c, int column)) {
    page_add(page, "</p>\n<div class=\"gallery\">");
    g_autofree int *sources = catalog_sources(excerpt->catalog, page->summary->catalog);
    for (int c = 0; c < catalog_width(excerpt->catalog); c++)
        if (wanted[sources[c]]) add_chart(page, excerpt, c, sources[c]);
    page_add(page, "</div></section>\n");
}

static void add_sections(Page *page, const Excerpt *excerpt, const bool *wanted) {
    bool is_all = (uint64_t)excerpt->count == page->summary->total.count;
    page_add(page, "<section id=\"histograms\"><h2>From run to run</h2><p>How %s %s replications spread",
             is_all ? "the" : "the first", grouped((uint64_t)excerpt->count).text);
    page_end_with_scenario(page);
    page_add(page, " The line marks the estimate.");
    add_gallery(page, excerpt, wanted, add_histogram);

    page_add(page,
             "<section id=\"narrowing\"><h2>Convergence</h2><p>The estimate and its interval against "
             "the number of replications%s",
             page->result->settings->run.controls ? ", without control variates" : "");
    page_end_with_scenario(page);
    if (!is_all)
        page_add(page, " A straight line joins replication %s to the last.",
                 grouped((uint64_t)excerpt->count).text);
    add_gallery(page, excerpt, wanted, add_narrowing);
}

void add_samples(Page *page) {
    const Summary *summary = page->summary;
    g_autofree bool *wanted = g_new0(bool, summary->width);
    if (summary->kept < FEWEST_SAMPLES || choose_metrics(page, wanted) == 0) return;
    Excerpt excerpt = {.catalog = catalog_sorted(summary->catalog, wanted),
                       .count = (int)MIN(summary->kept, MOST_SAMPLES)};
    excerpt.shape = catalog_shape(excerpt.catalog, catalog_width(excerpt.catalog));
    g_autoptr(GError) error = NULL;
    if (read_excerpt(page, &excerpt, &error))
        add_sections(page, &excerpt, wanted);
    else
        messages_warn(page->messages, "the page lacks its histograms: %s", error->message);
    catalog_unref(excerpt.catalog);
    g_free(excerpt.numbers);
    g_free(excerpt.rows);
}
