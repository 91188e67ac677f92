#include <math.h>
#include <string.h>

#include "result/summary.h"
#include "result/words.h"

enum { MOST_NAMED = 3 };

#define REMARK(...) g_ptr_array_add(remarks, g_strdup_printf(__VA_ARGS__))

static int clock_column(const Summary *summary, int statistic) {
    return catalog_find(summary->catalog, statistic, "CLOCK");
}

static double sum_over_scenarios(const Summary *summary, int column) {
    double sum = 0;
    for (int s = 0; s < summary->scenario_count; s++) sum += summary_sum(summary, s, column);
    return sum;
}

/* A clock's mean at one report, over the points of the sweep, and whether it was always the same. */
static double mean_clock(const Summary *summary, int stage, int statistic, bool *is_constant) {
    int column = clock_column(summary, statistic), stages = summary->scenario_count / summary->ledger->points;
    double total = 0, count = 0;
    for (int s = stage; s < summary->scenario_count; s += stages) {
        total += summary_sum(summary, s, column);
        count += summary->scenarios[s].replications;
    }
    for (int s = stage; column != NO_COLUMN && s < summary->scenario_count; s += stages) {
        Estimate estimate = pooled_estimate(summary_series(summary, s, column));
        if (estimate.std_error > 0 || fabs(estimate.value * count - total) > 1e-9 * total)
            *is_constant = false;
    }
    return total / count;
}

static bool has_statistic(const Summary *summary, int statistic) {
    for (int c = 0; c < summary->width; c++)
        if (summary_statistic(summary, c) == statistic) return true;
    return false;
}

static void remark_on_window(GPtrArray *remarks, const Result *result) {
    const Summary *summary = result->summary;
    int stages = summary->scenario_count / summary->ledger->points;
    for (int stage = 0; stage < MIN(stages, MOST_NAMED); stage++) {
        bool is_constant = true;
        double start = mean_clock(summary, stage, STAT_RUN_WINDOW_START, &is_constant);
        double end = start + mean_clock(summary, stage, STAT_RUN_DURATION, &is_constant);
        const char *name = summary->scenarios[stage].name, *comma = strrchr(name, ',');
        if (isnan(end)) continue;
        REMARK("%s%s %s, clock %s to %s%s.",
               stages == 1 ? "Measured"
               : comma     ? comma + 1
                           : name,
               stages == 1 ? "" : " is measured", start > 0 ? "after a warm-up" : "from empty",
               rounded(start, 0).text, rounded(end, 0).text, is_constant ? "" : " on average");
    }
    if (stages > MOST_NAMED)
        REMARK("The metric run/duration/CLOCK has the length of each later report's window.");
    bool has_warmup = sum_over_scenarios(summary, clock_column(summary, STAT_RUN_WINDOW_START)) > 0;
    if (has_warmup &&
        (has_statistic(summary, STAT_SAVEVALUE_VALUE) || has_statistic(summary, STAT_MATRIX_VALUE)))
        REMARK("Savevalues and matrices include the warm-up.");
    if (has_warmup && result->settings->ratios->len > 0)
        REMARK("%s", result->outline.resets
                         ? "In a --ratio, RESET has restarted the counts and C1, but not AC1."
                         : "The SNAs of a --ratio include the warm-up.");
    double ran_out = sum_over_scenarios(summary, clock_column(summary, STAT_RUN_COUNT_RAN_OUT));
    if (ran_out > 0)
        REMARK("The model's own termination count ran out before --until in %s run%s, which went on past it.",
               grouped((uint64_t)ran_out).text, plural((uint64_t)ran_out));
}

static void remark_on_warmup(GPtrArray *remarks, const Warmup *warmup) {
    if (warmup->replications == 0) return;
    if (warmup->slowest)
        REMARK("The warm-up is the first %s%% of the run: in a pilot of %s replications, %s settled last.",
               rounded(100 * warmup->cut / warmup->horizon, 10).text, grouped(warmup->replications).text,
               warmup->slowest);
    else
        REMARK("A pilot of %s replications found no warm-up to cut.", grouped(warmup->replications).text);
}

static int unfinished_of(int statistic) {
    switch (statistic) {
    case STAT_STORAGE_MEAN_TIME: return STAT_STORAGE_UNFINISHED;
    case STAT_FACILITY_MEAN_TIME: return STAT_FACILITY_UNFINISHED;
    case STAT_QUEUE_MEAN_WAIT: return STAT_QUEUE_UNFINISHED;
    case STAT_USERCHAIN_MEAN_TIME: return STAT_USERCHAIN_UNFINISHED;
    default: return -1;
    }
}

static void add_name(GString *names, int *count, const char *name, const char *figure) {
    if (++*count <= MOST_NAMED)
        g_string_append_printf(names, "%s%s %s", *count > 1 ? ", " : "", name, figure);
    if (*count == MOST_NAMED + 1) g_string_append(names, " and others");
}

static void remark_on_columns(GPtrArray *remarks, const Summary *summary, const Settings *settings) {
    g_autoptr(GString) cut = g_string_new(NULL), negative = g_string_new(NULL);
    int cut_count = 0, negative_count = 0;
    for (int c = 0; c < summary->width; c++) {
        const Heading *heading = catalog_heading(summary->catalog, c);
        if (heading->statistic == STAT_RUN_NEGATIVE_DELAYS) {
            g_autofree char *where = g_strconcat("at block ", heading->entity, NULL);
            add_name(negative, &negative_count, grouped((uint64_t)sum_over_scenarios(summary, c)).text,
                     where);
        }
        int unfinished = catalog_find(summary->catalog, unfinished_of(heading->statistic), heading->entity);
        double share = 0;
        for (int s = 0; summary->chosen[c] && unfinished != NO_COLUMN && s < summary->scenario_count; s++)
            share = fmax(share, pooled_estimate(summary_series(summary, s, unfinished)).value);
        g_autofree char *figure = g_strdup_printf("%.1f%%", 100 * share);
        if (share > 0.01) add_name(cut, &cut_count, heading->entity, figure);
    }
    if (cut_count > 0)
        REMARK("Mean times count short the stays that the end cut off: %s%s.",
               summary->scenario_count > 1 ? "at most " : "", cut->str);
    if (negative_count > 0)
        REMARK("Negative delays %s: %s.",
               settings->run.negative_delay == NEGATIVE_DELAY_ZERO ? "set to zero" : "drawn again",
               negative->str);
}

static void remark_on_sites(GPtrArray *remarks, const Result *result) {
    const Summary *summary = result->summary;
    g_autoptr(GString) places = g_string_new(NULL);
    for (int c = 0, last = 0; c < summary->width && places->len < 400; c++) {
        const Heading *heading = catalog_heading(summary->catalog, c);
        if (heading->statistic != STAT_ROUTING_FREQUENCY || !summary->chosen[c] || heading->block == last ||
            heading->block == 0)
            continue;
        last = heading->block;
        const BlockOutline *site = &result->outline.blocks[last - 1];
        if (!g_ascii_isdigit(*site->name)) continue;
        g_string_append_printf(places, "%s%s is the %s on line %d", places->len ? ", " : "", site->name,
                               site->verb, site->place.line);
        if (site->place.file > 0)
            g_string_append_printf(places, " of %s", result->outline.sources[site->place.file].path);
    }
    if (places->len > 0) REMARK("Blocks without a label go by number: %s.", places->str);
}

static void remark_on_methods(GPtrArray *remarks, const Summary *summary, const Settings *settings) {
    int controls = 0;
    for (int s = 0; s < summary->scenario_count; s++)
        controls = MAX(controls, summary->scenarios[s].controls);
    if (controls > 0)
        REMARK("Estimates are adjusted by %d control variate%s; routing frequencies%s are not.", controls,
               plural((uint64_t)controls), summary->scenario_count > 1 ? " and differences" : "");
    else if (settings->run.controls)
        REMARK(
            "No control variate applies: each needs a draw with a known mean, 30 draws and 20 replications.");
    if (summary->joint > 0)
        REMARK("The %s intervals of the chosen metrics hold jointly.",
               grouped((uint64_t)summary->joint).text);
}

static void remark_on_constants(GPtrArray *remarks, const Result *result) {
    const Summary *summary = result->summary;
    for (int c = 0; c < summary->width; c++) {
        for (int s = 0; summary_is_judged(summary, result->settings, c) && s < summary->scenario_count; s++) {
            if (*summary_figure(summary, FIELD_STD_ERROR, s, c) != 0) continue;
            REMARK("%s never varied, so it counts as exact; an event rarer than 1 run in %s may have been "
                   "missed.",
                   summary->metrics[c], grouped((uint64_t)summary->scenarios[s].replications / 3).text);
            return;
        }
    }
}

static void remark_on_precision(GPtrArray *remarks, const Result *result) {
    const Summary *summary = result->summary;
    g_autoptr(GArray) laggards = summary_laggards(summary, result, NULL);
    if (laggards->len == 0 && result->is_complete) {
        REMARK("The precision of %s is reached.", options_get(result->options, "precision"));
        remark_on_constants(remarks, result);
    }
    for (guint i = 0; i < MIN(laggards->len, MOST_NAMED); i++) {
        const Laggard *laggard = &g_array_index(laggards, Laggard, i);
        g_autofree char *reason =
            laggard->reason == LAG_UNEVENTFUL
                ? g_strdup("it has never varied, which may only mean a rare event")
            : laggard->reason == LAG_SKEWED
                ? g_strdup("its values are too skewed to trust the interval yet")
                : g_strdup_printf("its half-width is %s, not %s",
                                  rounded(laggard->half_width, laggard->half_width).text,
                                  rounded(laggard->wanted, laggard->wanted).text);
        bool is_named = summary->scenario_count > 1;
        double more = fmin(laggard->needed - (double)summary->total.count, 1e18);
        REMARK("%s%s%s holds back the precision: %s. It needs about %s more replications.",
               summary->metrics[laggard->column], is_named ? " in " : "",
               is_named ? summary->scenarios[laggard->scenario].name : "", reason,
               grouped((uint64_t)fmax(more, 1)).text);
    }
    if (laggards->len > MOST_NAMED) REMARK("So do %u more.", laggards->len - MOST_NAMED);
}

/* A run is one replication at one point of the sweep. */
static uint64_t runs_made(const Result *result) {
    uint64_t runs = 0;
    for (int point = 0; point < result->ledger->points; point++)
        runs += result->dropped[point] ? result->dropped[point] : result_replications(result);
    return runs;
}

static void remark_on_selection(GPtrArray *remarks, const Result *result) {
    const Summary *summary = result->summary;
    int best = result_best(result), contenders = 0;
    for (int point = 0; point < summary->ledger->points; point++) contenders += !result->dropped[point];
    if (best < 0) {
        REMARK("No best scenario yet: %d are still in contention.", contenders);
        return;
    }
    REMARK("Best: %s, within %s of the true best with %s%% confidence. It took %s runs, and running every "
           "scenario as long would take %s.",
           summary->scenarios[best].name, shortest(result->settings->delta).text,
           rounded(100 * result->settings->confidence, 0).text, grouped(runs_made(result)).text,
           grouped(summary->total.count * (uint64_t)summary->ledger->points).text);
}

static void remark_on_ending(GPtrArray *remarks, const Result *result) {
    g_autofree char *command = result_command(result);
    if (result->stop->len > 0) {
        const Failure *stop = &g_array_index(result->stop, Failure, 0);
        REMARK("Replication %s ended in an error stop on line %d: %s.",
               grouped(stop->task / (uint64_t)result->ledger->points + 1).text, stop->line, stop->reason);
    }
    REMARK("The study is not complete. To go on, add --resume %s-o FILE to: %s",
           result->stop->len > 0 ? "--keep-going " : "", command);
}

GPtrArray *result_cautions(const Result *result) {
    GPtrArray *remarks = g_ptr_array_new_with_free_func(g_free);
    const Summary *summary = result->summary;
    const Warmup *warmup = &result->warmup;
    if (summary->failed > 0)
        REMARK("%s of %s runs ended in an error stop and %s left out; the survivors are a biased sample.",
               grouped(summary->failed).text, grouped(runs_made(result)).text,
               summary->failed == 1 ? "is" : "are");
    if (warmup->growing)
        REMARK("%s never settles: it is still rising at the end of the run, so its figures depend on the "
               "run's length.",
               warmup->growing);
    else if (warmup->drifting)
        REMARK("The run is too short for %s to settle, so the figures keep some of the empty start; lengthen "
               "it with --until.",
               warmup->drifting);
    for (int s = 0; s < summary->scenario_count; s++) {
        for (int c = 0; c < summary->width; c++) {
            if (*summary_figure(summary, FIELD_VERDICT, s, c) != VERDICT_FAIL) continue;
            REMARK(
                "The draws at %s do not follow the declared fractions. Chance does that in 1 study in 1,000; "
                "if another --seed does too, gpssmc is at fault.",
                summary->metrics[c]);
            return remarks;
        }
    }
    return remarks;
}

GPtrArray *result_remarks(const Result *result) {
    GPtrArray *remarks = g_ptr_array_new_with_free_func(g_free);
    const Settings *settings = result->settings;
    remark_on_window(remarks, result);
    remark_on_warmup(remarks, &result->warmup);
    remark_on_columns(remarks, result->summary, settings);
    remark_on_sites(remarks, result);
    remark_on_methods(remarks, result->summary, settings);
    if (settings->precision > 0) remark_on_precision(remarks, result);
    if (settings->best != BEST_NONE) remark_on_selection(remarks, result);
    if (settings->shards > 0)
        REMARK("This is shard %s of %s; `gpssmc merge` joins them.", grouped(settings->shard).text,
               grouped(settings->shards).text);
    if (!result->is_complete) remark_on_ending(remarks, result);
    g_ptr_array_extend_and_steal(remarks, result_cautions(result));
    return remarks;
}
