/* Automatic warm-up: MSER on series averaged over the first replications. Each step of a series is a time
 * average, and stands for MSER-5's batch of five observations. */
#include <math.h>

#include "result/words.h"
#include "runner/job.h"
#include "stats/mser.h"

/* The first is under a block, so that its rows stay single. Neither depends on the study's size, so that a
 * study that is extended has the warm-up of one that was not. */
enum { TIMED_REPLICATIONS = 16, PILOT_REPLICATIONS = 1000, FEWEST_STEPS = 10 };

/* NULL if it failed or was stopped. */
static Ledger *run_pilot(Job *job, uint64_t replications, double probe_interval) {
    Catalog *catalog = catalog_new();
    Course course = {.pass = {.probe_interval = probe_interval},
                     .ledger = ledger_new(catalog, job->result->ledger->points, 0),
                     .last = replications};
    catalog_unref(catalog);
    if (lead(job, &course)) return course.ledger;
    ledger_free(course.ledger);
    return NULL;
}

static double shortest_run(const Ledger *ledger) {
    int column = catalog_find(ledger->catalog, STAT_RUN_DURATION, "CLOCK");
    double least = INFINITY;
    for (guint i = 0; column != NO_COLUMN && i < ledger->tail->len; i++) {
        const Row *row = ledger->tail->pdata[i];
        if (row->values[COLUMN_REPORTED] != 0) least = fmin(least, row->values[column]);
    }
    return least;
}

typedef struct {
    const Catalog *catalog;
    Node total;
    int points, steps;
} Curves;

static double own_sum(const Curves *curves, int slot, int column) {
    return series_moment(total_series(&curves->total, curves->catalog, slot, column), SUM_K);
}

/* Those that every replication lasted for. */
static int whole_steps(const Curves *curves) {
    for (int slot = 0; slot < curves->total.slots; slot++)
        if (own_sum(curves, slot, COLUMN_REPORTED) + own_sum(curves, slot % curves->points, COLUMN_FAILED) <
            (double)curves->total.count)
            return slot / curves->points;
    return curves->total.slots / curves->points;
}

static char *series_name(const Curves *curves, const Settings *settings, int point, int column) {
    const Heading *heading = catalog_heading(curves->catalog, column);
    g_autofree char *path = statistic_path(heading->statistic),
                    *scenario = settings_point_name(settings, point);
    return g_strconcat(path, "/", heading->entity, *scenario ? " in " : "", scenario, NULL);
}

/* Returns the largest cut so far. */
static int examine(Result *result, const Curves *curves, int point, int column, int largest) {
    double means[PROBES], std_errors[PROBES];
    for (int step = 0; step < curves->steps; step++) {
        Estimate estimate = pooled_estimate(
            total_series(&curves->total, curves->catalog, step * curves->points + point, column));
        means[step] = estimate.value;
        std_errors[step] = estimate.std_error;
    }
    Transient transient = find_transient(means, std_errors, curves->steps);
    Warmup *warmup = &result->warmup;
    int statistic = catalog_heading(curves->catalog, column)->statistic;
    bool is_line = statistic == STAT_QUEUE_MEAN_LENGTH || statistic == STAT_USERCHAIN_MEAN_LENGTH;
    if (transient.is_growing && is_line && !warmup->growing)
        warmup->growing = series_name(curves, result->settings, point, column);
    if (transient.is_drifting && !warmup->drifting)
        warmup->drifting = series_name(curves, result->settings, point, column);
    if (transient.cut <= largest) return largest;
    g_free(warmup->slowest);
    warmup->slowest = series_name(curves, result->settings, point, column);
    g_array_append_vals(g_array_set_size(warmup->curve, 0), means, (guint)curves->steps);
    return transient.cut;
}

static bool read_curves(Result *result, const Ledger *ledger, double interval) {
    int slots, cut = 0;
    Ledger *sorted = ledger_sorted(ledger, &slots);
    Curves curves = {sorted->catalog, ledger_total(sorted, slots), sorted->points, 0};
    curves.steps = whole_steps(&curves);
    for (int point = 0; curves.steps >= FEWEST_STEPS && point < curves.points; point++)
        for (int c = OWN_COLUMNS; c < catalog_width(curves.catalog); c++)
            cut = examine(result, &curves, point, c, cut);
    /* MSER leaves a bias about the size of the pilot's noise, which a larger study would see; hence twice. */
    cut = MIN(2 * cut, curves.steps / 2);
    result->warmup.replications = curves.total.count;
    result->warmup.cut = g_ascii_strtod(rounded(cut * interval, interval / 10).text, NULL);
    result->warmup.horizon = curves.steps * interval;
    g_free(curves.total.moments);
    ledger_free(sorted);
    return curves.steps >= FEWEST_STEPS;
}

bool find_warmup(Job *job) {
    job->progress.is_pilot = true;
    double horizon = job->result->settings->run.until;
    if (horizon == 0) {
        Ledger *timed = run_pilot(job, TIMED_REPLICATIONS, 0);
        if (!timed) return false;
        horizon = shortest_run(timed);
        ledger_free(timed);
    }
    bool is_found = false;
    if (horizon > 0 && isfinite(horizon)) {
        /* A hair short, so that the last probe comes before the end. */
        double interval = horizon / PROBES * (1 - 1e-9);
        Ledger *probed = run_pilot(job, PILOT_REPLICATIONS, interval);
        if (!probed) return false;
        is_found = read_curves(job->result, probed, interval);
        ledger_free(probed);
    }
    job->progress.is_pilot = false;
    if (!is_found)
        job->status =
            messages_fail(job->messages, GPSSMC_ERROR,
                          "--warmup auto: some replications end almost at once, so no one warm-up fits "
                          "them all; give them one length with --until");
    return is_found;
}
